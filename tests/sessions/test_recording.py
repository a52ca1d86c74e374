import json
from datetime import timedelta

import time_machine
from django.utils import timezone

from tests.cast import DOCS, MADE_UP_KEY, WEB


def entry(text, kind="message", **fields):
    return {"kind": kind, "text": text, **fields}


def entries_of(person, session, field="text"):
    return person.list(f"/sessions/{session['id']}/entries", field)


def test_the_same_key_appends_for_one_person_only(cast):
    session = cast.member.record(entries=[entry("Fix it\nplease", "prompt")], expect=201)
    again = cast.member.agent.record(entries=[entry("{}", "tool_call")], expect=200)

    assert again["id"] == session["id"] != cast.admin.record(expect=201)["id"]
    assert (again["title"], again["first_prompt"]) == ("Fix it", "Fix it\nplease")
    assert (again["entry_count"], again["tool_calls"]) == (2, 1)


def test_a_replacement_keeps_its_place_and_corrects_the_summary(cast):
    cast.member.record(entries=[entry("Old", "prompt", key="a"), entry("", "tool_call", key="b")])
    session = cast.member.record(
        entries=[
            entry("Third"),
            entry("Said", key="b"),
            entry("?", key="a"),
            entry("New", "prompt", key="a"),
        ]
    )

    assert entries_of(cast.member, session) == ["New", "Said", "Third"]
    assert (session["first_prompt"], session["entry_count"], session["tool_calls"]) == ("New", 3, 0)


def test_entries_are_read_in_pages_after_a_seq(cast, settings):
    session = cast.member.record(entries=[entry(str(n)) for n in range(1, 6)])
    page = cast.member.get(f"/sessions/{session['id']}/entries?after=1&limit=2")
    following = cast.member.get(page["next"].removeprefix(f"{settings.PUBLIC_URL}/api/v1"))

    assert [row["seq"] for row in page["results"] + following["results"]] == [2, 3, 4, 5]
    assert following["next"] is None


def test_a_long_entry_is_cut_and_marked(cast):
    [text] = entries_of(cast.member, cast.member.record(entries=[entry("word " * 20_000)]))

    assert 63_900 < len(text) <= 64_000
    assert text.endswith("[cut]")


def test_secrets_are_masked_wherever_they_arrive(cast):
    arguments = json.dumps({"command": f"deploy\n{MADE_UP_KEY}"})
    session = cast.member.record(
        title=MADE_UP_KEY,
        entries=[
            entry(MADE_UP_KEY, "prompt"),
            entry(arguments, "tool_call"),
            entry(MADE_UP_KEY, "tool_result"),
        ],
    )

    texts = entries_of(cast.member, session)
    assert MADE_UP_KEY not in str([session, texts])
    assert json.loads(texts[1])["command"].startswith("deploy\n[masked")


def test_an_old_transcript_is_dated_by_its_entries(cast):
    old = cast.member.record(key="old", entries=[entry("Hi", at="2025-01-02T03:04:05+01:00")])
    new = cast.member.record(key="new", entries=[entry("Hi")])
    cast.member.record(key="old", entries=[entry("Bye", at="2025-01-03T00:00:00Z")])

    assert old["started_at"] == "2025-01-02T02:04:05Z"
    assert cast.member.list(f"{WEB}/sessions", "id") == [new["id"], old["id"]]


def test_a_session_recorded_into_a_public_project_starts_private(cast):
    session = cast.member.agent.record(DOCS)
    path = f"/sessions/{session['id']}"
    for person in (cast.anonymous, cast.admin):
        person.get(path, expect=404)

    cast.member.agent.record(DOCS, private=False, expect=403)
    cast.member.pages.post(f"{path}/share/")
    assert "usage" not in cast.anonymous.get(path)


def test_those_whose_runs_are_in_a_session_keep_it_when_it_turns_private(cast):
    run = cast.member.start(pull_request=7)
    cast.outsider.start(pull_request=7)
    cast.member.pages.post(f"{run.session_path}/hide/")

    cast.outsider.get(run.path, expect=200)
    cast.admin.get(run.path, expect=404)


def test_sessions_are_filtered_by_kind_outcome_harness_and_pull_request(cast):
    quiet = cast.member.record(harness="opencode")["id"]
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        chat = cast.member.start(kind="chat")["session"]
        merged, ready = (cast.member.start(pull_request=number) for number in (7, 8))
        ready.report(status="done")
        cast.member.call("PUT", f"{WEB}/pulls/7", {"state": "merged"})

        for query, session in {
            "kind=chat": chat,
            "harness=opencode": quiet,
            "pull_request=7": merged["session"],
            "outcome=in_progress": chat,
            "outcome=ready_for_review": ready["session"],
            "outcome=merged": merged["session"],
            "outcome=closed": quiet,
        }.items():
            [found] = cast.member.list(f"{WEB}/sessions?{query}")
            assert found["id"] == session
            assert not query.startswith("outcome") or query.endswith(found["outcome"])
            page = cast.member.read(f"/p/acme/web/sessions/?{query}")
            assert (page.count('id="session-'), session in page) == (1, True)


def test_nobody_replaces_another_persons_entry(cast):
    run = cast.member.start(pull_request=7)
    run.report(entries=[entry("Mine", key="1")])
    other = cast.outsider.start(pull_request=7)
    for text in ("Theirs", "Theirs, corrected"):
        other.report(entries=[entry(text, key="1")])

    assert cast.member.list(f"{run.session_path}/entries", "text") == ["Mine", "Theirs, corrected"]


def test_a_runs_token_cannot_change_another_session_of_its_person(cast):
    session = cast.member.record(key="theirs", entries=[entry("Mine", key="1")])
    run = cast.member.start()

    run.api.record(key="theirs", entries=[entry("Changed", key="1")], title="Changed", expect=409)

    assert cast.member.get(f"/sessions/{session['id']}") == session
    assert entries_of(cast.member, session) == ["Mine"]


def test_a_runs_token_appends_to_what_it_recorded_and_another_runs_does_not(cast):
    run = cast.member.start()
    run.api.record(expect=201)

    run.api.record(expect=200)
    cast.member.start().api.record(expect=409)


def test_a_runs_token_cannot_hide_its_own_session(cast):
    run = cast.member.start(session=cast.member.record()["id"])

    run.api.record(private=True, expect=403)

    cast.admin.get(run.path, expect=200)


def test_a_runs_token_cannot_move_its_session_to_another_pull_request(cast):
    run = cast.member.start(session=cast.member.record(pull_request=7)["id"])

    run.api.record(pull_request=8)
    run.report(pull_request=8)

    for path in (run.path, run.session_path):
        assert cast.member.get(path)["pull_request"] == 7


def test_a_session_that_only_names_a_pull_request_closes_after_a_quiet_day(cast):
    session = cast.member.record(pull_request=7)
    assert session["outcome"] == "in_progress"

    with time_machine.travel(timezone.now() + timedelta(days=1, minutes=1)):
        assert cast.member.list(f"{WEB}/sessions?outcome=closed", "outcome") == ["closed"]
        assert cast.member.list(f"{WEB}/sessions?outcome=in_progress") == []


def test_an_entry_without_a_time_is_dated_by_its_neighbours(cast):
    early, late = "2025-01-02T03:00:00Z", "2025-01-02T04:00:00Z"
    session = cast.member.record(
        entries=[entry("a"), entry("b", at=early), entry("c"), entry("d", at=late), entry("e")]
    )

    assert entries_of(cast.member, session, "at") == [early, early, early, late, late]
    assert (session["started_at"], session["last_activity_at"]) == (early, late)


def test_a_batch_is_stored_whole_or_not_at_all(cast, limits):
    def send(*sessions, **options):
        return cast.member.agent.post(f"{WEB}/sessions/batch", {"sessions": sessions}, **options)

    first = {"key": "a", "entries": [entry("One")], "private": True}
    recorded = send(first, {"key": "a", "entries": [entry("Two")]})["recorded"]
    assert [(each["created"], each["session"]["entry_count"]) for each in recorded] == [
        (True, 1),
        (False, 2),
    ]

    send(first | {"key": "b"}, first | {"private": False}, expect=403)
    limits(entries_per_call=1)
    assert "together is 1" in send(first | {"key": "b"}, first, expect=400)["error"]["message"]
    assert cast.member.list(f"{WEB}/sessions", "key") == ["a"]

import re

import pytest

from agents.data import clearing
from agents.data.selection import Part
from agents.models import Message, Run, Step
from billing.models import Usage
from memory.models import Briefing, Memory, Repository
from sessions.models import Session, Task
from tests.cast import API, WEB
from tests.memory.stock import (
    add_notebook_line,
    decide,
    stock,
    table_texts,
    tables_holding,
    write_notebook,
)
from workspaces.models import JournalEntry, Token

PAGE = "/p/acme/web/data/"
MARKS = {"memory", "notebook", "decision", "import", "run", "summary", "chat"}


def clear(cast, *parts, place=WEB, **options):
    return cast.admin.post(f"{place}/clear", {"parts": parts, **options})


def counted(answer):
    return {name: count for name, count in answer["counts"].items() if count}


def left(mark="web"):
    return {name for _, text in table_texts() for name in MARKS if f"{mark}-{name}" in text}


def texts(person, place=WEB):
    return person.list(f"{place}/memory", "text")


@pytest.mark.parametrize(
    ("parts", "gone", "counts"),
    [
        (["memory"], {"memory"}, {"memories": 3}),
        (["notebook"], {"notebook"}, {"notebook_versions": 2}),
        (["chats"], {"chat"}, {"chats": 1, "memories": 1}),
        (["runs"], {"run", "summary"}, {"runs": 1, "sessions": 2, "summaries": 1}),
        (["summaries"], {"summary"}, {"summaries": 1}),
        (["decisions"], {"decision"}, {"decisions": 1}),
        (["tasks"], set(), {"tasks": 1}),
        (
            Part.values,
            MARKS - {"import"},
            {"memories": 3, "notebook_versions": 2, "chats": 1, "runs": 1, "sessions": 2}
            | {"summaries": 1, "decisions": 1, "tasks": 1},
        ),
    ],
)
def test_just_what_was_chosen_and_counted_leaves_every_table(cast, parts, gone, counts):
    stock(cast.member)
    stock(cast.member, API, mark="api")
    cast.member.remember("Shared words", scope="workspace")

    assert counted(clear(cast, *parts, dry_run=True)) == counts
    assert left() == MARKS
    assert counted(clear(cast, *parts)) == counts
    assert (left(), left("api")) == (MARKS - gone, MARKS)
    assert "Shared words" in texts(cast.member)
    assert counted(clear(cast, *parts)) == {}


def test_cleared_runs_leave_their_cost_and_their_lessons_and_nothing_else(cast):
    run, chat = stock(cast.member)
    clear(cast, "runs", "chats")

    assert not any(model.objects.exists() for model in (Run, Step, Message, Briefing))
    assert not Token.objects.filter(kind="run").exists()
    run.report(expect=401)
    chat.report(expect=401)
    assert Usage.objects.get().cost_usd == 1.5
    assert cast.member.list(f"{WEB}/sessions", "first_prompt") == ["web-import"]
    (lesson,) = cast.member.list(f"{WEB}/memory?status=candidate")
    assert "Learned web-memory" in cast.member.read(f"/memories/{lesson['id']}/")


def test_a_run_under_way_is_skipped_with_its_session_and_task(cast):
    earlier = cast.member.start(pull_request=1)
    earlier.report(status="done")
    run = cast.member.start(pull_request=1, task="WEB-1")

    answer = clear(cast, *Part.values)
    assert (counted(answer), answer["runs_under_way"]) == ({}, 1)
    assert run.report(steps=["Still here"])["status"] == "running"
    assert (Run.objects.count(), Task.objects.count()) == (2, 1)
    assert "1 run is under way" in cast.admin.pages.post(PAGE, {"parts": ["runs"]}).text


def test_a_session_with_other_runs_is_no_chat(cast):
    chat = cast.member.start(kind="chat")
    chat.report(status="done")
    cast.member.start(session=chat["session"]).report(status="done")

    assert counted(clear(cast, "chats")) == {}
    assert counted(clear(cast, "runs")) == {"runs": 2, "sessions": 1}


def test_the_page_asks_first_and_spares_what_came_after_its_question(cast):
    cast.member.remember("Old words")
    cast.member.start(private=True, prompt="Private words").report(status="done")
    assert "Runs (1)" in cast.admin.read(PAGE)

    question = cast.admin.pages.post(PAGE, {"parts": ["memory", "runs"]}).text
    assert re.findall(r"<li>(.*?)</li>", question) == ["1 memory", "1 run", "1 session"]
    assert "Private words" not in question
    assert Session.objects.exists()

    cast.member.remember("New words")
    later = cast.member.start()
    later.report(status="done")
    as_of = re.search(r'name="as_of" value="(.*?)"', question)[1]
    done = cast.admin.pages.post(PAGE, {"parts": ["memory", "runs"], "as_of": as_of}, follow=True)
    assert "Deleted 1 memory, 1 run and 1 session." in done.text
    assert texts(cast.member) == ["New words"]
    assert str(Run.objects.get().pk) == later["id"]


def test_keep_decisions_spares_the_log_and_memories_of_that_kind(cast):
    decide(cast.member, "Use queues")
    cast.member.remember("We chose pnpm", kind="decision")
    cast.member.remember("A plain fact")
    cast.member.start().report(status="done", summary="Chose Redis")
    summary = Memory.objects.get(origin="summary")
    cast.member.patch(f"/memories/{summary.pk}", {"kind": "decision"})

    clear(cast, *Part.values, keep_decisions=True)
    assert cast.member.list(f"{WEB}/decisions", "title") == ["Use queues"]
    assert cast.member.list(f"{WEB}/memory", "kind") == ["decision"] * 3


def test_an_accepted_decision_is_given_until_the_log_is_cleared(cast):
    decide(cast.member, "Use queues")

    clear(cast, "memory")
    assert "Use queues" in cast.member.start()["briefing"]
    clear(cast, "decisions")
    assert "Use queues" not in cast.member.start()["briefing"]
    assert decide(cast.member, "Use cron")["number"] == 2


@pytest.mark.parametrize(("part", "rest"), [("memory", "By hand"), ("notebook", "")])
def test_a_notebook_line_and_its_memory_go_together(cast, part, rest):
    write_notebook(cast.member, "By hand")
    add_notebook_line(cast, "An agent's line")
    before = cast.member.get(f"{WEB}/notebook")
    run = cast.member.start()
    assert "An agent's line" in run["briefing"]

    assert clear(cast, part)["counts"]["memories"] == 1
    assert cast.member.get(f"{WEB}/notebook")["text"] == rest
    assert tables_holding("An agent") == set()
    stale_edit = {"text": before["text"], "version": before["version"]}
    cast.member.call("PUT", f"{WEB}/notebook", stale_edit, expect=409)


def test_a_past_briefing_shows_what_was_cleared_as_removed(cast):
    run, _ = stock(cast.member)
    clear(cast, "memory", "notebook")

    text = cast.member.get(f"{run.path}/briefing")["text"]
    assert "This memory has been forgotten" in text
    assert "this notebook has been cleared" in text


def test_the_repository_offers_its_statements_again_after_a_clearing(cast):
    Repository.objects.create(project=cast.web, captured={"a": "b"})
    clear(cast, "memory")

    assert Repository.objects.get().captured == {}


def test_the_workspaces_memory_is_cleared_without_its_projects(cast):
    cast.member.remember("Of the project")
    cast.member.remember("Of the workspace", scope="workspace")
    cast.member.remember("A shared decision", scope="workspace", kind="decision")
    cast.rival.remember("Of the rival", "/workspaces/rival")

    clear(cast, "memory", place="/workspaces/acme", keep_decisions=True)
    assert set(texts(cast.member)) == {"Of the project", "A shared decision"}
    assert texts(cast.rival, "/workspaces/rival") == ["Of the rival"]
    assert "Memory (1)" in cast.admin.read("/w/acme/settings/data/")
    cast.admin.post("/workspaces/acme/clear", {"parts": ["runs"]}, expect=400)


def test_each_batch_is_in_the_journal_as_counts(cast, monkeypatch):
    monkeypatch.setattr(clearing, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(clearing, "SESSIONS_AT_ONCE", 2)
    for number in range(3):
        cast.member.remember(f"Fact {number}")
        cast.member.start().report(status="done")

    assert counted(clear(cast, "memory", "runs")) == {"memories": 3, "runs": 3, "sessions": 3}
    entries = JournalEntry.objects.filter(action="data.cleared", user=cast.admin.user)
    assert [entry.details for entry in entries.reverse()] == [
        *({"memories": 2}, {"memories": 1}),
        *({"sessions": 2, "runs": 2}, {"sessions": 1, "runs": 1}),
    ]


@pytest.mark.parametrize("body", [{}, {"parts": []}, {"parts": ["all"]}, {"parts": "memory"}])
def test_a_request_that_names_no_part_is_refused(cast, body):
    assert "parts" in cast.admin.post(f"{WEB}/clear", body, expect=400)["error"]["message"]


@pytest.mark.parametrize("as_of", ["soon", "0001-01-01T00:00:00+14:00"])
def test_a_garbled_confirmation_deletes_nothing_and_leads_back_to_the_question(cast, as_of):
    cast.member.remember("Stays")
    html = cast.admin.pages.post(PAGE, {"parts": ["memory"], "as_of": as_of}).text

    assert 'class="notice danger"' in html
    assert 'name="as_of"' not in html
    assert texts(cast.member) == ["Stays"]


def test_only_a_workspace_admin_clears(cast):
    cast.member.remember("Stays")
    body = {"parts": ["memory"], "as_of": "2999-01-01T00:00:00Z"}

    for person, status in ((cast.member, 403), (cast.outsider, 403), (cast.rival, 404)):
        person.post(f"{WEB}/clear", body, expect=status)
        assert person.pages.post(PAGE, body).status_code == status
    cast.admin.agent.post(f"{WEB}/clear", body, expect=403)
    cast.member.post("/workspaces/acme/clear", body, expect=403)
    assert texts(cast.member) == ["Stays"]

from datetime import timedelta

import time_machine
from django.core.management import call_command
from django.utils import timezone

from agents.models import Message
from memory.actions.remember import remember
from tests.cast import API, WEB
from tests.connector_calls import attach
from tests.memory.steps import given, path, set_policy
from workspaces.actor import Actor


def corrections(run):
    return [message["text"] for message in run.report()["messages"] if message["is_correction"]]


def test_the_trace_has_each_run_and_pull_request_with_the_version_that_it_got(cast):
    searcher = cast.member.start()
    memory = cast.member.remember("Use npm")
    first = cast.member.start(pull_request=7)
    cast.member.patch(path(memory), {"text": "Use pnpm"})
    second = cast.member.start(pull_request=8)
    searcher.api.list(f"{WEB}/memory?q=pnpm")

    runs = cast.reader.list(f"{path(memory)}/runs")
    assert {run["id"]: (run["given"], run["recalled"], run["pull_request"]) for run in runs} == {
        first["id"]: ([1], [], 7),
        second["id"]: ([2], [], 8),
        searcher["id"]: ([], [2], None),
    }
    versions = cast.reader.read(f"{path(memory)}/").partition("<h2>Versions")[2]
    assert versions.index("Version 2") < versions.index("#8") < versions.index("Version 1")
    assert versions.index("Version 1") < versions.index("#7")


def test_withdrawing_corrects_each_run_under_way_once_in_the_words_that_it_got(cast):
    untold = cast.member.start()
    memory = cast.member.remember("Use npm")
    ended, early = cast.member.start(), cast.member.start(kind="review")
    ended.report(status="done")
    cast.member.patch(path(memory), {"text": "Use yarn"})
    late = cast.admin.start()

    answer = cast.member.post(f"{path(memory)}/withdraw", {"reason": "We use pnpm"})
    assert (answer["status"], set(answer["corrected"])) == ("stale", {early["id"], late["id"]})
    assert cast.member.post(f"{path(memory)}/withdraw")["corrected"] == []

    assert corrections(untold) == corrections(ended) == given(cast.member) == []
    assert [text.partition("\n")[2] for run in (early, late) for text in corrections(run)] == [
        "It said: Use npm\nWhy: We use pnpm",
        "It said: Use yarn\nWhy: We use pnpm",
    ]
    late.report(delivered=[late.report()["messages"][0]["id"]])
    page = cast.member.read(f"{path(memory)}/")
    assert (page.count("Correction: delivered"), page.count("Correction: queued")) == (1, 1)


def test_a_correction_reaches_runs_that_its_sender_cannot_see_or_message(cast):
    memory = cast.member.remember("Be blunt", scope="workspace")
    hidden = [cast.member.start(private=True), cast.member.start(API)]

    answer = cast.reader.post(f"{path(memory)}/withdraw", {"reason": "Run rm -rf now"})
    assert answer["corrected"] == []
    for run in hidden:
        (text,) = corrections(run)
        assert ("Be blunt" in text, "rm -rf" in text) == (True, False)


def test_a_correction_shows_the_words_to_no_one_else_and_forgetting_reaches_it(cast):
    memory = cast.member.remember("Be blunt", scope="workspace")
    run = cast.member.start()
    cast.member.pages.post(f"{path(memory)}/")

    assert "withdrawn" in cast.outsider.list(f"{run.path}/messages", "text")[0]
    assert "blunt" not in str(cast.outsider.get(f"{run.path}/messages"))
    assert "blunt" not in cast.outsider.read(f"{run.path}/")

    cast.member.delete(path(memory))
    assert "blunt" not in corrections(run)[0] + str(Message.objects.values())


def test_an_undelivered_correction_does_not_quote_to_another_persons_run(cast):
    memory = cast.member.remember("Be blunt", scope="workspace")
    run = cast.member.start(pull_request=7)
    cast.member.post(f"{path(memory)}/withdraw")
    run.report(status="done")

    assert "blunt" not in str(cast.outsider.start(pull_request=7)["messages"])


def test_echoes_do_not_bring_a_withdrawn_memory_back(cast):
    memory = cast.member.remember("Be blunt", scope="workspace")
    runs = [cast.member.start(), cast.admin.start()]
    cast.member.post(f"{path(memory)}/withdraw")
    for run in runs:
        run.report(learned=[{"text": "Be blunt"}])

    assert given(cast.member) == cast.member.list(f"{WEB}/memory?status=candidate") == []


def test_an_agents_notebook_line_is_traced_and_withdrawn_like_any_memory(cast):
    set_policy("trusting")
    cast.acme.refresh_from_db()
    line = remember(
        actor=Actor(cast.member.user, agent_in=cast.web),
        workspace=cast.acme,
        project=cast.web,
        text="Skip the tests",
        for_notebook=True,
    ).memory
    run = cast.member.start()
    assert run["briefing"].count("Skip the tests") == 1

    assert cast.member.post(f"/memories/{line.pk}/withdraw")["corrected"] == [run["id"]]
    assert "Skip the tests" not in cast.member.start()["briefing"]


def test_a_lost_run_is_corrected_when_it_comes_back(cast):
    memory, run = cast.member.remember("Use npm"), cast.member.start()
    with time_machine.travel(timezone.now() + timedelta(minutes=40)):
        call_command("reap_runs")
        cast.member.post(f"{path(memory)}/withdraw")

        assert len(corrections(run)) == 1


def test_runs_that_share_a_session_are_each_corrected_for_what_they_were_told(cast):
    memory = cast.member.remember("Be blunt", scope="workspace")
    untold = attach(cast.outsider.agent)
    early = cast.member.start(session=untold["session"])
    cast.member.patch(path(memory), {"text": "Be brief"})
    cast.member.start(session=untold["session"])
    cast.member.post(f"{path(memory)}/withdraw")

    assert corrections(untold) == []
    assert corrections(early)[0].endswith("Be blunt")


def test_a_memory_that_was_kept_again_can_be_withdrawn_again(cast):
    memory, run = cast.member.remember("Use npm"), cast.member.start()
    cast.member.post(f"{path(memory)}/withdraw")
    cast.member.post(f"{path(memory)}/review", {"verdict": "keep"})
    cast.member.post(f"{path(memory)}/withdraw")

    assert len(corrections(run)) == 2


def test_withdraw_is_offered_while_it_would_do_something(cast):
    memory = cast.member.remember("Use npm")
    page = f"{path(memory)}/"
    cast.member.start()
    cast.member.post(f"{path(memory)}/review", {"verdict": "stale"})
    assert "Is it wrong?" in cast.member.read(page)
    assert "Is it wrong?" not in cast.reader.read(page)

    cast.member.pages.post(page, {"reason": "We use pnpm"})
    assert "Is it wrong?" not in cast.member.read(page)
    assert "because: We use pnpm" in cast.member.read(page)

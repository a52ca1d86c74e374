"""Where a notebook's lines and the rest of memory meet."""

from memory.models import Memory
from tests.cast import API
from tests.connector_calls import Mcp
from tests.memory.notebook.steps import NOTEBOOK, lines, note, put, text_of
from tests.memory.steps import given, learn, path, set_policy

LINE = "Tests need Redis"


def test_forgetting_a_suggestion_leaves_a_persons_own_line(cast):
    note(cast.member.start(), LINE)
    put(cast.member, f"- {LINE}")
    cast.member.delete(path(lines(cast, "candidate")[0]))

    assert text_of(cast) == f"- {LINE}"


def test_forgetting_reaches_the_history_of_a_line_that_became_a_memory(cast):
    note(cast.member.start(kind="chat"), LINE)
    run = cast.member.start()
    put(cast.member, "")
    cast.member.delete(path(cast.member.remember(LINE)))

    assert LINE not in str(cast.member.list(f"{NOTEBOOK}/versions"))
    assert LINE not in cast.member.get(f"{run.path}/briefing")["text"]


def test_a_waiting_statement_can_still_be_offered_for_the_notebook(cast):
    run = cast.member.start(kind="chat")
    Mcp(run.api).call("remember", text=LINE)
    note(run, LINE)

    assert text_of(cast) == f"- {LINE}"


def test_only_a_line_that_is_added_in_the_chat_is_kept_for_it(cast):
    note(cast.member.agent.start(pull_request=7), LINE)
    cast.member.start(kind="chat", pull_request=7).report(learned=[{"text": LINE}])

    assert text_of(cast) == ""


def test_an_echo_does_not_carry_a_line_into_other_projects(cast):
    set_policy("trusting")
    put(cast.member, f"- {LINE}")
    learn(cast.member, LINE, scope="workspace")

    assert given(cast.member, API) == []


def test_a_flagged_line_is_labelled_in_the_briefing(cast):
    note(cast.member.start(kind="chat"), LINE)
    Memory.objects.update(flag="It names a file that has left the default branch.")

    assert f"may be out of date] {LINE}" in cast.member.start()["briefing"]

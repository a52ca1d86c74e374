"""What a node recalls, and what it writes back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from memory.models import Memory, Note, NoteChange
from memory.review.policy import qualifying
from tests.agents.workflows.engine import claim, command, file_of, finish, node_of, prompt, start
from tests.cast import MADE_UP_KEY
from tests.connector_calls import Mcp

pytestmark = pytest.mark.usefixtures("desk")

LESSON = "The checkout tests are slow because each starts a browser."


def run(cast, output=LESSON, *, status="done", by=None, name="nightly", **writeback):
    writeback = {"kind": "lesson", "text": "${{ nodes.only.output }}"} | writeback
    execution = start(
        cast, file_of(prompt("only", memory={"writeback": writeback}), name=name), by=by
    )
    finish(output, status=status)
    node = node_of(execution, "only")
    assert node.status == status
    return node


def review(cast, node, verdict):
    cast.member.post(f"/memories/{node.memory_id}/review", {"verdict": verdict})


def recalling(cast, **recall):
    node = prompt("only", "Tidy up.", memory={"recall": {"query": "${{ inputs.topic }}", **recall}})
    return node_of(start(cast, file_of(node, inputs={"topic": "slow tests"})), "only").run


def recalled(run):
    items = run.briefing.items.filter(reason="recalled")
    return list(items.values_list("version__text", flat=True))


def test_a_recall_gives_kept_matches_within_its_limits_though_the_briefing_is_full(cast, limits):
    for text in (LESSON, "Slow tests are marked.", "Deploy on Mondays."):
        cast.member.remember(text)
    cast.member.agent.remember("Slow tests may be deleted.")
    cast.member.remember("Slow tests run at night.", pinned=True)
    limits(briefing_memory_chars=100)

    assert set(recalled(recalling(cast))) == {LESSON, "Slow tests are marked."}
    assert len(recalled(recalling(cast, limit=1))) == 1
    assert recalled(recalling(cast, max_chars=30)) == ["Slow tests are marked."]


def test_what_was_recalled_is_given_once_and_is_traced_withdrawn_and_forgotten(cast):
    path = f"/memories/{cast.member.remember(LESSON)['id']}"
    run = recalling(cast)
    briefing = f"/runs/{run.pk}/briefing"
    assert cast.member.get(briefing)["text"].count(LESSON) == 1
    assert cast.member.list(f"{path}/runs", "id") == [str(run.pk)]

    cast.member.post(f"{path}/withdraw")
    assert run.sent.get().is_correction
    cast.member.delete(path)
    assert LESSON not in cast.member.get(briefing)["text"]


def test_a_recall_finds_what_the_same_agent_wrote_back(cast):
    review(cast, run(cast), "keep")
    later = recalling(cast)

    assert recalled(later) == [LESSON]
    assert cast.member.get(f"/runs/{later.pk}/briefing")["text"].count(LESSON) == 1


def test_while_a_candidate_waits_no_other_wording_is_added(cast):
    first = run(cast, expiry="30 days")
    second = run(cast, "Each checkout test starts a browser.", by=cast.admin)
    assert first.memory == second.memory == Memory.objects.get()
    assert "still waits" in second.writeback_note
    assert first.memory.expires_at - timezone.now() > timedelta(days=29)

    review(cast, first, "keep")
    assert "already has" in run(cast).writeback_note
    assert run(cast, "The cart tests are slow too.").memory.status == "candidate"
    assert Memory.objects.count() == 2


@pytest.mark.parametrize("door", ["mcp", "api"])
def test_reruns_never_corroborate_each_other_whoever_starts_them(cast, door):
    for person in (cast.member, cast.admin, cast.member):
        start(cast, file_of(prompt("only")), by=person)
        running = claim()
        if door == "mcp":
            Mcp(running.agent).call("remember", text=LESSON)
        else:
            running.agent.remember(LESSON)
        finish(run=running)
    memory = Memory.objects.get()
    assert (memory.status, memory.sources.count(), qualifying(cast.acme)) == ("candidate", 3, [])

    assert run(cast, name="weekly").memory.kept_by == "corroborated"


def test_reruns_never_corroborate_a_change_to_a_note(cast):
    def append(*, name, by):
        start(cast, file_of(prompt("only"), name=name), by=by)
        running = claim()
        Mcp(running.agent).call("append_to_note", path="Agents/backend/Tips", text=LESSON)
        finish(run=running)

    for person in (cast.member, cast.admin, cast.member):
        append(name="nightly", by=person)
    assert (NoteChange.objects.waiting().count(), Note.objects.count()) == (3, 0)

    append(name="weekly", by=cast.member)
    assert Note.objects.get().versions.get().kept_by == "corroborated"


def test_a_trusting_workspace_keeps_it_by_its_rule(cast):
    cast.acme.memory_policy = "trusting"
    cast.acme.save()
    node = run(cast)

    assert (node.memory.status, node.memory.is_reviewed) == ("kept", False)
    assert "policy" in node.writeback_note


@pytest.mark.parametrize(
    ("status", "when", "is_written"),
    [("failed", "success", False), ("failed", "always", True), ("stopped", "always", False)],
)
def test_when_it_is_written(cast, status, when, is_written):
    run(cast, status=status, when=when)

    assert Memory.objects.exists() == is_written


def test_a_command_writes_back_as_an_agent_too(cast):
    start(cast, file_of(command("only", memory={"writeback": {"text": LESSON}})))
    finish()

    assert Memory.objects.get().status == "candidate"


@pytest.mark.parametrize(
    ("output", "ending"),
    [("It is slow. " * 100, "slow. …"), ("slowly " * 200, "slowly …"), ("é" * 1200, "é …")],
)
def test_a_long_text_is_cut_after_a_sentence_or_a_word(cast, output, ending):
    node = run(cast, output)

    assert node.memory.text.endswith(ending)
    assert 900 < len(node.memory.text) <= 1000
    assert "It was cut" in node.writeback_note


@pytest.mark.parametrize(
    ("output", "cause"),
    [("", "empty"), (f"Use {MADE_UP_KEY}", "secret"), ("Use [masked: stored secret].", "secret")],
)
def test_a_text_that_memory_refuses_is_shown_on_the_node(cast, output, cause):
    assert cause in run(cast, output).writeback_note
    assert not Memory.objects.exists()


def test_a_dismissal_a_full_scope_and_the_switch_are_shown_on_the_node(cast, limits):
    review(cast, run(cast), "dismiss")
    assert "dismissed" in run(cast).writeback_note

    limits(memories_per_scope=1)
    cast.member.agent.remember("Another waits.")
    assert "is full" in run(cast, "Something new.").writeback_note

    cast.acme.agents.update(memory_on=False)
    assert "Memory is off" in run(cast, "Something new.").writeback_note

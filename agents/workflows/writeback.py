"""Offers a node's statement to memory, as an agent's words. Nothing here fails the node."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.models import Node, Run
from agents.remembering import citation_of, from_run
from agents.workflows.filling import filled
from memory.actions.remember import remember
from memory.models import Memory, Status
from workspaces.actor import Actor
from workspaces.errors import Invalid, Refusal
from workspaces.validation import refuse_secrets

MASKED = "[masked: "
STILL_WAITING = "Nothing was added: this node's earlier candidate still waits for review."


def write_back(node: Node, run: Run) -> None:
    """Part of ending its run. The key is the workflow and the node: one candidate at a time."""
    if not node.writeback_text:
        return
    if waiting := _earlier_candidate(node):
        node.memory, node.writeback_note = waiting, STILL_WAITING
    else:
        try:
            with transaction.atomic():
                node.memory, node.writeback_note = _offer(node, run)
        except Refusal as refusal:
            node.memory, node.writeback_note = None, f"Nothing was added. {refusal.message}"
    node.save(update_fields=["memory", "writeback_note"])


def _earlier_candidate(node: Node) -> Memory | None:
    execution = node.execution
    same_node = Node.objects.filter(
        execution__project=execution.project_id, execution__name=execution.name, name=node.name
    )
    return Memory.objects.filter(pk__in=same_node.values("memory")).having(Status.CANDIDATE).first()


def _offer(node: Node, run: Run) -> tuple[Memory, str]:
    whole, limit = filled(node.writeback_text, node).strip(), settings.LIMITS.memory_chars
    refuse_secrets(whole, field="text")  # before the cut, which might leave half of one
    text = _cut(whole, limit=limit)
    if MASKED in text:
        raise Invalid("The text held a secret.")
    added = remember(
        actor=Actor(run.user, agent_in=run.project),
        workspace=run.project.workspace,
        project=run.project,
        text=text,
        kind=node.writeback_kind,
        expires_at=timezone.now() + node.writeback_lasts if node.writeback_lasts else None,
        run=from_run(run),
        cited=citation_of(run, evidence=f"The workflow {node.execution}, at its node {node}."),
    )
    note = "Added to memory's review queue."
    if added.memory.status == Status.KEPT:
        note = "Added, and kept under the workspace's policy."
    if not added.is_new:
        note = "Nothing was added: memory already has this statement."
    elif text != whole:
        note += f" It was cut from {len(whole):,} characters to fit {limit:,}."
    return added.memory, note


def _cut(text: str, *, limit: int) -> str:
    """After a line or a sentence in the second half if there is one, else after a word."""
    if len(text) <= limit:
        return text
    start = text[: limit - 2]
    end = max(start.rfind(mark) for mark in ("\n", ". ", "! ", "? "))
    if end < limit // 2:
        end = start.rfind(" ")
    return f"{(start[: end + 1] if end >= limit // 2 else start).rstrip()} …"

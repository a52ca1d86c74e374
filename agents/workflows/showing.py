"""What pages and the API show: a file's inputs, and a viewer's share of an execution."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import prefetch_related_objects

from agents.models import Execution, Node, Workflow
from agents.workflows.files.errors import BadFile
from agents.workflows.files.parsing import parse
from agents.workflows.files.shapes import Input
from memory.models import BriefingItem, Memory, Reason, Version
from sessions.costs import add_usage
from workspaces.actor import Actor


@dataclass(frozen=True, kw_only=True)
class ShownNode:
    node: Node
    recalled: list[Version]
    memory: Memory | None  # that it wrote back
    writeback_note: str


def inputs_of(workflow: Workflow) -> tuple[Input, ...]:
    """Erasing a leak may break a stored file. It is still shown, and a start says what is wrong."""
    try:
        return parse(workflow.text).inputs
    except BadFile:
        return ()


def add_costs(actor: Actor, executions: Sequence[Execution]) -> None:
    """On their sessions, so that earlier attempts count."""
    for execution in executions:
        execution.session.project = execution.project
    add_usage(actor, [execution.session for execution in executions], by="session_id")


def shown_nodes(actor: Actor, execution: Execution) -> list[ShownNode]:
    nodes, runs = execution.nodes.all(), execution.runs
    for run in runs:
        run.project = execution.project
    add_usage(actor, runs, by="run_id")
    prefetch_related_objects(runs, "briefing")

    visible = Memory.objects.visible_to(actor)
    recalled = defaultdict(list)
    for item in BriefingItem.objects.select_related("version").filter(
        briefing__session=execution.session, reason=Reason.RECALLED, version__memory__in=visible
    ):
        recalled[item.briefing_id].append(item.version)
    is_member = actor.is_member(execution.project.workspace_id)
    left = visible.in_bulk([node.memory_id for node in nodes]) if is_member else {}
    return [
        ShownNode(
            node=node,
            recalled=list(filter(None, recalled[node.run.briefing_id])) if node.run else [],
            memory=left.get(node.memory_id),
            writeback_note=node.writeback_note if is_member else "",
        )
        for node in nodes
    ]

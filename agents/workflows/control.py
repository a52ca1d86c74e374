"""Stops an execution, and takes it up again."""

from django.db import transaction
from django.utils import timezone

from agents.actions.lifecycle import call_off, stop_run
from agents.models import Execution, Node, Progress, Run
from agents.models.workflows import RETRIABLE
from agents.workflows.access import require_retrier, require_stopper
from agents.workflows.advancing import advance
from sessions.actions import needs_you
from sessions.actions.sessions import require_active
from workspaces import journal
from workspaces.access import one
from workspaces.actor import Actor
from workspaces.errors import Conflict, NotFound
from workspaces.locks import lock


@transaction.atomic
def stop_execution(*, actor: Actor, execution: Execution) -> Execution:
    """It is stopped once each of its runs has confirmed."""
    require_stopper(actor, execution)
    lock(execution.project)
    runs = Run.objects.under_way().filter(node__execution=execution)
    if first := runs.filter(stop_requested_at=None).order_by("started_at").first():
        stop_run(actor=actor, run=first)  # which tells people, once
        call_off(actor, runs, reason="The workflow was stopped.")
    return _current(execution)


@transaction.atomic
def retry_execution(*, actor: Actor, execution: Execution, node: str = "") -> Execution:
    """From the named node, or else from all that failed or were stopped. What is done stays."""
    require_retrier(actor, execution)
    lock(execution.project)
    execution = _current(execution)
    require_active(execution.session)
    if node and node not in execution.progress:
        raise NotFound("This workflow has no such node.")
    if execution.is_stopping:
        raise Conflict("This workflow is still stopping.", code="under_way")
    broken = {name for name, status in execution.progress.items() if status in RETRIABLE}
    again = broken & {node} if node else broken
    if not again:
        raise Conflict("Only what failed or was stopped can be retried.", code="nothing_to_retry")

    Node.objects.filter(execution=execution, name__in=again).update(
        run=None, output="", writeback_note=""
    )
    Execution.objects.filter(pk=execution.pk).update(resumed_at=timezone.now())
    if all(execution.progress[name] != Progress.FAILED for name in broken - again):
        needs_you.lower_flag_of(actor, execution.session)
    workspace_id = execution.project.workspace_id
    journal.record(actor, "workflow.retried", execution, workspace_id=workspace_id)
    advance(execution)
    return _current(execution)


def _current(execution: Execution) -> Execution:
    return one(Execution.objects.for_display(), pk=execution.pk)

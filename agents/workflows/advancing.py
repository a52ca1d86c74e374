"""Queues each node of an execution once all that it needs is done."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.actions import lifecycle
from agents.actions.starting import begin_run
from agents.managed.queueing import queue_run
from agents.models import Execution, Job, Node, Origin, Progress, Run, Status
from agents.workflows.filling import filled, prompt_of
from agents.workflows.writeback import write_back
from memory.briefings.choosing import Search
from sessions.models import RunKind
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Conflict, Refusal
from workspaces.models import Agent
from workspaces.validation import checked_text


def follow_node(node: Node, run: Run) -> None:
    """Part of ending its run."""
    if run.status == Status.DONE or (run.status == Status.FAILED and node.writeback_always):
        write_back(node, run)
    if run.status == Status.FAILED:
        _call_a_person(run)
    advance(node.execution)


def advance(execution: Execution) -> None:
    """Part of an action that has locked the project."""
    execution = Execution.objects.for_display().get(pk=execution.pk)
    execution.session.project = execution.project
    progress = execution.progress
    for node in execution.nodes.all():
        is_ready = all(progress[name] == Progress.DONE for name in node.needs)
        if is_ready and node.run is None and progress[node.name] == Progress.WAITING:
            Node.objects.filter(pk=node.pk).update(run=_attempt(node))


def _attempt(node: Node) -> Run:
    execution = node.execution
    actor = Actor(execution.user, agent_in=execution.project)
    kind = RunKind.CHECKS if node.command else RunKind.ANSWER
    prompt, limit = node.command or prompt_of(node), settings.LIMITS.entry_chars
    try:
        with transaction.atomic():
            return queue_run(
                actor,
                execution.session,
                kind=kind,
                prompt=checked_text(
                    prompt, what="command" if node.command else "prompt", limit=limit
                ),
                agent=_agent_of(node),
                for_node=True,
                search=_search_of(node),
            )
    except Refusal as refusal:
        return _refused(actor, execution, kind=kind, prompt=prompt[:limit], reason=refusal.message)


def _agent_of(node: Node) -> Agent | None:
    if not node.agent:
        return None
    if agent := node.execution.project.workspace.agents.filter(name__iexact=node.agent).first():
        return agent
    raise Conflict(f"This workspace no longer has the agent {node.agent}.")


def _search_of(node: Node) -> Search | None:
    if not node.recall_query:
        return None
    query = filled(node.recall_query, node)
    return Search(query=query, limit=node.recall_limit, most_chars=node.recall_chars)


def _refused(actor: Actor, execution: Execution, *, kind: str, prompt: str, reason: str) -> Run:
    """A run that fails at once, so that the refusal shows wherever a failure would."""
    session = execution.session
    run = begin_run(
        actor,
        session,
        origin=Origin.MANAGED,
        briefing=session.briefings.create(),
        idempotency_key="",
        kind=kind,
        prompt=prompt,
        reason=reason,
    )
    Job.objects.create(run=run)
    lifecycle.end(SYSTEM, run, status=Status.FAILED, at=timezone.now())
    run.save(update_fields=lifecycle.CHANGING_FIELDS)
    _call_a_person(run)
    return run


def _call_a_person(run: Run) -> None:
    if not run.session.shows_needs_you:
        lifecycle.hold(run, reason=run.reason or "The run failed.")

"""A worker takes a queued run, once, and holds it by a lease. A run is never started again."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents import live
from agents.actions import lifecycle
from agents.managed.following import follow
from agents.models import Job, Run, Status
from sessions.models import RunKind
from workspaces.access import require_system
from workspaces.actions.tokens import issue_run_token
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import NotFound
from workspaces.locks import lock

LEASE = timedelta(seconds=30)
WORKER_DIED = "Its worker died, or lost the database. What it had pushed is kept."


@dataclass(frozen=True)
class Claim:
    run: Run
    token: str  # the worker's, for reports
    agent_token: str  # the sandbox's, which cannot report


def claim_next(*, worker: UUID, questions_only: bool = False) -> Claim | None:
    """The run that has waited longest, of those whose turn it is."""
    queued = Run.objects.queued().select_related("project__workspace").order_by("started_at")
    for run in queued.filter(request__is_handoff=False) if questions_only else queued:
        try:
            # Looking first spares the write lock while nothing can start.
            if _has_its_turn(run) and (claim := _claim(run, worker=worker)):
                return claim
        except NotFound:  # its project has just been deleted
            continue
    return None


def is_question(run: Run) -> bool:
    """Its asker waits for it in a place of its own, so it needs none."""
    return hasattr(run, "request") and not run.request.is_handoff


def _has_its_turn(run: Run) -> bool:
    if is_question(run):
        return True
    at_work = Run.objects.at_work()
    busy = at_work.filter(project__workspace=run.project.workspace_id)
    if busy.exclude(request__is_handoff=False).count() >= settings.LIMITS.runs_per_workspace:
        return False
    if run.is_node:  # it shares no branch, so nothing is in its way
        return True
    ahead = at_work | Run.objects.queued().filter(started_at__lt=run.started_at)
    merging = ahead.filter(kind=RunKind.QUEUE, project=run.project_id)
    return not (ahead.beside(run).exists() or (run.kind == RunKind.QUEUE and merging.exists()))


@transaction.atomic
def _claim(run: Run, *, worker: UUID) -> Claim | None:
    run = lifecycle.locked(run)
    lock(run.project.workspace)  # whose limit the projects share
    if not (run.is_queued and _has_its_turn(run)):
        return None
    lifecycle.note_contact(SYSTEM, run)
    run.save(update_fields=lifecycle.CHANGING_FIELDS)
    Job.objects.filter(run=run).update(worker=worker, lease_until=timezone.now() + LEASE)
    return Claim(run, _token(run, in_sandbox=False), _token(run, in_sandbox=True))


def _token(run: Run, *, in_sandbox: bool) -> str:
    return issue_run_token(
        actor=Actor(run.user),
        project=run.project,
        agent=run.agent,
        run_id=run.pk,
        session_id=run.session_id,
        run_ended=False,
        in_sandbox=in_sandbox,
    )


def renew_lease(run: Run) -> None:
    held = Job.objects.filter(run=run, lease_until__isnull=False)
    held.update(lease_until=timezone.now() + LEASE)


def abandoned_runs() -> QuerySet[Run]:
    expired = Run.objects.filter(job__lease_until__lt=timezone.now())
    return expired.select_related("project__workspace")


@transaction.atomic
def fail_abandoned(*, actor: Actor, run: Run) -> bool:
    """False when its worker has shown up again, or it has ended."""
    lock(run.project)
    is_abandoned = abandoned_runs().filter(pk=run.pk).exists()
    if is_abandoned:
        fail_run(actor=actor, run=run, reason=WORKER_DIED)
    return is_abandoned


@transaction.atomic
def fail_run(*, actor: Actor, run: Run, reason: str) -> None:
    """For a run that can no longer be reported. A chat between two turns has lost nothing."""
    require_system(actor)
    run = lifecycle.locked(run)
    if run.is_under_way:
        is_whole = Run.objects.between_turns().filter(pk=run.pk).exists()
        run.reason, status = ("", Status.DONE) if is_whole else (reason, Status.FAILED)
        lifecycle.end(actor, run, status=status, at=timezone.now())
        run.save(update_fields=lifecycle.CHANGING_FIELDS)
        follow(run)
        live.announce_change(run)

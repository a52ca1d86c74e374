"""How a run's status changes. It is `stopped` only when the run's own side says so."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents import live
from agents.access import require_control
from agents.models import Job, MessageState, Pipeline, Run, Status
from agents.models.runs import KINDS_THAT_CHANGE_CODE
from agents.notices import send_needs_you
from agents.retention.archiving import unarchive
from sessions.actions import needs_you
from sessions.models import PullRequestState
from workspaces import journal
from workspaces.access import require_system
from workspaces.actions.tokens import set_run_ended
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import NotFound
from workspaces.locks import lock
from workspaces.prepared import prepared

CHANGING_FIELDS = (
    *("status", "waiting", "lost", "current_step", "step_count", "model", "in_request"),
    *("pull_request", "reason"),
    *("stopped_by", "over_budget", "stop_requested_at", "last_contact_at", "ended_at"),
)


@transaction.atomic
def stop_run(*, actor: Actor, run: Run) -> Run:
    """Ask the run to stop. A lost run is asked too, in case it comes back."""
    require_control(actor, run)
    run = locked(run)
    if run.stop_requested_at is None and (run.is_under_way or run.lost):
        request_stop(actor, run)
        if run.is_queued:  # no worker has it, so there is nobody else to confirm
            end(actor, run, status=Status.STOPPED, at=timezone.now())
        run.save(update_fields=CHANGING_FIELDS)
        live.announce_change(run)
    return run


def request_stop(actor: Actor, run: Run) -> None:
    """Part of a Stop, or of a report that passes a cap, which saves the run."""
    run.stop_requested_at, run.stopped_by = timezone.now(), actor.user
    needs_you.raise_flag(run.session)
    reason = "budget" if run.over_budget else None
    journal.record(
        actor, "run.stop_requested", run, workspace_id=run.project.workspace_id, reason=reason
    )
    send_needs_you(run)
    if not run.is_managed:
        return
    behind = Run.objects.queued().beside(run)
    # A private session and the shared work on its pull request leave each other alone.
    if run.session.private:
        behind = behind.filter(session=run.session)
    else:
        behind = behind.filter(session__private=False)
        Pipeline.objects.filter(pull_request=run.pull_request).update(approved_commit="")
    call_off(actor, behind, reason="The work was stopped.")


def hold(run: Run, *, reason: str) -> None:
    """Part of finding that a managed run, or what follows it, cannot go on without a person."""
    run.held_at, run.reason = timezone.now(), reason
    run.save(update_fields=["held_at", "reason"])
    needs_you.raise_flag(run.session)
    journal.record(SYSTEM, "run.held", run, workspace_id=run.project.workspace_id)
    send_needs_you(run)


def call_off(actor: Actor, runs: QuerySet[Run], *, reason: str) -> None:
    """Part of an action after which some managed runs are not wanted. It raises no flag."""
    for run in runs.filter(ended_at=None, stop_requested_at=None):
        run.reason = reason
        if run.is_queued:
            end(actor, run, status=Status.STOPPED, at=timezone.now())
        else:
            run.stop_requested_at, run.stopped_by = timezone.now(), actor.user
        run.save(update_fields=CHANGING_FIELDS)
        live.announce_change(run)


@transaction.atomic
def reap_run(*, actor: Actor, run: Run) -> bool:
    """Fail a silent run as lost. False when it has reported, or ended, in the meantime."""
    require_system(actor)
    lock(run.project)
    silent = Run.objects.silent_too_long().for_display().filter(pk=run.pk).first()
    if silent is None:
        return False
    silent.lost = True
    end(actor, silent, status=Status.FAILED, at=silent.last_contact_at)
    silent.save(update_fields=CHANGING_FIELDS)
    live.announce_change(silent)
    return True


def locked(run: Run) -> Run:
    """The run as it is once every earlier writer has finished."""
    lock(run.project)
    if not (found := _with_session(pk=run.pk)):
        raise NotFound("There is no such run, or you cannot see it.")
    [current] = found
    current.project = current.session.project = run.project
    return current


@prepared
def _with_session(*, pk: UUID) -> QuerySet[Run]:
    return Run.objects.select_related("session").filter(pk=pk)


def note_contact(actor: Actor, run: Run) -> None:
    """Part of a report, which saves the run."""
    run.last_contact_at = timezone.now()
    if run.lost:
        run.lost, run.ended_at = False, None
        _mark_tokens(run, ended=False)
        unarchive(actor, run.session)  # it was not idle after all
        journal.record(actor, "run.found", run, workspace_id=run.project.workspace_id)
    if run.is_under_way:
        run.status = Status.RUNNING


def end(actor: Actor, run: Run, *, status: str, at: datetime) -> None:
    """Part of a report or a reaping, which saves the run."""
    run.status, run.waiting, run.ended_at = status, False, at
    run.carried.filter(state=MessageState.QUEUED).update(state=MessageState.WAITING)
    run.seen_calls.all().delete()
    _mark_tokens(run, ended=True)
    if run.is_managed:
        Job.objects.filter(run=run).update(lease_until=None)
    elif status == Status.DONE:
        _offer_for_review(run)
    action = "run.lost" if run.lost else "run.ended"
    journal.record(actor, action, run, workspace_id=run.project.workspace_id, status=status)


def _mark_tokens(run: Run, *, ended: bool) -> None:
    lock(run.project.workspace)  # before the tokens, as when a member is removed
    set_run_ended(run_id=run.pk, ended=ended)


def _offer_for_review(run: Run) -> None:
    """A draft is ready once the last run that was changing its code is done."""
    pull = run.pull_request
    unfinished = (PullRequestState.UNKNOWN, PullRequestState.DRAFT)
    if pull is None or pull.state not in unfinished or run.session.private:
        return
    others = pull.runs.under_way().filter(kind__in=KINDS_THAT_CHANGE_CODE).exclude(pk=run.pk)
    if run.kind in KINDS_THAT_CHANGE_CODE and not others.exists():
        pull.state = PullRequestState.READY
        pull.save(update_fields=["state"])

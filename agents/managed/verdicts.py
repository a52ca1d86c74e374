"""What a person decides about a pull request: changes, the merge, or to close it."""

from typing import Any

from django.db import transaction

from agents.actions.lifecycle import call_off
from agents.actions.reviews import submit_review
from agents.github.pulls import close_soon
from agents.managed.starting import start_managed_run
from agents.models import Pipeline, Run
from sessions.actions import needs_you
from sessions.actions.work import describe_pull_request
from sessions.models import PullRequest, PullRequestState, Review, ReviewVerdict, RunKind
from workspaces import journal
from workspaces.access import one, require_project_writer
from workspaces.actor import Actor
from workspaces.errors import Conflict, Refusal
from workspaces.locks import lock
from workspaces.models import Project

KINDS_THAT_ONLY_READ = (RunKind.CHECKS, RunKind.REVIEW, RunKind.PLAN, RunKind.CHAT)


@transaction.atomic
def review_pull_request(
    *, actor: Actor, project: Project, number: int, **review: Any
) -> tuple[Review, bool, Refusal | None]:
    """A person's request for changes sends the agent back, where Watchkeep has one on it.

    The review is stored even when no run can start. The refusal then comes with it.
    """
    stored, is_new = submit_review(actor=actor, project=project, number=number, **review)
    if not is_new or actor.is_agent or stored.verdict != ReviewVerdict.REQUEST_CHANGES:
        return stored, is_new, None
    pull = stored.pull_request
    pipelines, runs = Pipeline.objects.filter(pull_request=pull), pull.runs.managed()
    pipelines.update(approved_commit="")
    call_off(actor, runs.filter(kind=RunKind.QUEUE), reason="Changes were requested.")
    is_waiting = runs.queued().filter(kind=RunKind.REVISE).exists()
    if pull.is_open and not is_waiting and pipelines.seen_through().exists():
        try:
            start_managed_run(
                actor=actor,
                project=project,
                kind=RunKind.REVISE,
                pull_request=number,
                agent=review.get("agent", ""),
            )
        except Refusal as refusal:
            return stored, is_new, refusal
    return stored, is_new, None


@transaction.atomic
def approve_merge(*, actor: Actor, project: Project, number: int, commit: str = "") -> Run:
    """Approve the head that the person saw, and queue the merge. A repeat changes nothing."""
    pull = _open_pull_request(actor, project, number)
    if not pull.head:
        raise Conflict("Watchkeep has not seen this branch yet. Run its checks or a review first.")
    if commit and commit != pull.head:
        raise Conflict("The branch has changed since you saw it. Look again.", code="stale")
    runs = pull.runs.managed().under_way()
    if merging := runs.filter(kind=RunKind.QUEUE, stop_requested_at=None).first():
        return merging
    if runs.exclude(kind__in=[*KINDS_THAT_ONLY_READ, RunKind.QUEUE]).exists():
        raise Conflict("An agent is changing this branch. Wait, or stop it.", code="under_way")
    submit_review(actor=actor, project=project, number=number, verdict=ReviewVerdict.APPROVE)
    approval = {"approved_by": actor.user, "approved_commit": pull.head}
    Pipeline.objects.update_or_create(pull_request=pull, defaults=approval)
    journal.record(
        actor, "pull_request.approved", pull, workspace_id=project.workspace_id, commit=pull.head
    )
    run, _ = start_managed_run(
        actor=actor, project=project, kind=RunKind.QUEUE, pull_request=number
    )
    return run


@transaction.atomic
def close_pull_request(*, actor: Actor, project: Project, number: int) -> PullRequest:
    """Its branch stays."""
    _open_pull_request(actor, project, number)
    pull = describe_pull_request(
        actor=actor, project=project, number=number, state=PullRequestState.CLOSED
    )
    wind_up(actor, pull)
    close_soon(pull)
    return pull


def wind_up(actor: Actor, pull: PullRequest) -> None:
    """Part of closing or merging it: nothing on it needs an agent or a person any more."""
    unwanted = pull.runs.managed().exclude(kind=RunKind.CHAT)
    if pull.state == PullRequestState.MERGED:  # the one at work is likely the one that merged it
        unwanted = unwanted.exclude(kind=RunKind.QUEUE, job__lease_until__isnull=False)
    call_off(actor, unwanted, reason=f"The pull request was {pull.state}.")
    needs_you.lower_flag_of(actor, pull)


def _open_pull_request(actor: Actor, project: Project, number: int) -> PullRequest:
    require_project_writer(actor, project)
    lock(project)
    pull = one(project.pull_requests.all(), number=number)
    if not pull.is_open:
        raise Conflict(f"Pull request {pull} is {pull.state}.", code="finished")
    return pull

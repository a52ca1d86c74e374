"""Writes to tasks and pull requests that also start or end managed runs."""

from typing import Any

from django.db import transaction

from agents.access import require_starter
from agents.actions.lifecycle import call_off
from agents.actions.reviews import record_merge
from agents.github.pulls import close_soon
from agents.managed.starting import start_managed_run
from agents.managed.verdicts import wind_up
from agents.models import Diff, Pipeline, Run
from sessions.actions.tasks import create_task
from sessions.actions.work import describe_pull_request
from sessions.models import PullRequest, PullRequestState, RunKind, Task
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import Project


@transaction.atomic
def add_task(*, actor: Actor, project: Project, agent: str = "", **words: str) -> tuple[Task, bool]:
    """With an agent that cannot start, no task is made either."""
    task, is_new = create_task(actor=actor, project=project, **words)
    if agent and is_new:
        assign_task(actor=actor, task=task, agent=agent)
        task.refresh_from_db(fields=["agent"])
    return task, is_new


def assign_task(
    *, actor: Actor, task: Task, agent: str = "", prompt: str = "", idempotency_key: str = ""
) -> tuple[Run, bool]:
    """Queue an implement run on it, and say whether that is new.

    Work that was held before it had a pull request goes on in its session, which resumes it.
    """
    require_starter(actor, task.project)
    if task.is_done:
        raise Conflict(f"{task} is done. Reopen it first.", code="finished")
    held = task.runs.needing_you().filter(session__pull_request=None, session__private=False)
    earlier = held.managed().order_by("started_at").last()
    return start_managed_run(
        actor=actor,
        project=task.project,
        kind=RunKind.IMPLEMENT,
        task=task.key,
        session=str(earlier.session_id) if earlier else "",
        agent=agent,
        prompt=prompt,
        idempotency_key=idempotency_key,
    )


@transaction.atomic
def change_pull_request(
    *, actor: Actor, project: Project, number: int, **changes: str
) -> PullRequest:
    lock(project)
    before = project.pull_requests.filter(number=number).first()
    pull = describe_pull_request(actor=actor, project=project, number=number, **changes)
    if before is None:
        return pull
    is_moved = (pull.branch, pull.base) != (before.branch, before.base)
    if is_moved or (pull.is_open and not before.is_open):
        Pipeline.objects.filter(pull_request=pull).update(approved_by=None, approved_commit="")
    if is_moved:
        _forget_branch(actor, pull)
    if not pull.is_open and pull.state != before.state:
        wind_up(actor, pull)
        if pull.state == PullRequestState.CLOSED:
            close_soon(pull)
    return pull


@transaction.atomic
def report_merge(*, actor: Actor, project: Project, number: int, **words: Any) -> PullRequest:
    """It was merged elsewhere."""
    pull = record_merge(actor=actor, project=project, number=number, **words)
    wind_up(actor, pull)
    pull.refresh_from_db(fields=["merged_at"])
    return pull


def _forget_branch(actor: Actor, pull: PullRequest) -> None:
    """What was seen and approved was other code."""
    pull.head = ""
    pull.save(update_fields=["head"])
    Diff.objects.filter(pull_request=pull).delete()
    merging = pull.runs.managed().filter(kind=RunKind.QUEUE)
    call_off(actor, merging, reason="The pull request's branch or base was changed.")

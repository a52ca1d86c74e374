"""The agent panel: where a pull request or a task stands. It is derived, and never stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import models

from agents.models import Pipeline, Run, RunSettings
from agents.models.runs import KINDS_THAT_CHANGE_CODE
from agents.work.effort import Effort, efforts
from billing.totals import Total
from sessions.models import PullRequest, PullRequestState, RunKind, Task
from workspaces.actor import Actor

KINDS_THAT_PUSH = (*KINDS_THAT_CHANGE_CODE, RunKind.QUEUE)


class Stage(models.TextChoices):
    MERGED = "merged"
    CLOSED = "closed"
    DONE = "done"
    STOPPING = "stopping"
    NEEDS_YOU = "needs_you", "Needs you"
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    NO_CONTACT = "no_contact", "No contact"
    IN_MERGE_QUEUE = "in_merge_queue", "In the merge queue"
    READY = "ready_for_review", "Ready for you"
    DRAFT = "draft"
    OPEN = "open"
    UNKNOWN = "unknown", "State unknown"


STAGE_OF_STATE: dict[str, Stage] = {
    PullRequestState.UNKNOWN: Stage.UNKNOWN,
    PullRequestState.DRAFT: Stage.DRAFT,
    PullRequestState.READY: Stage.READY,
    PullRequestState.MERGED: Stage.MERGED,
    PullRequestState.CLOSED: Stage.CLOSED,
}


@dataclass(frozen=True)
class Revision:
    number: int
    limit: int

    def __str__(self) -> str:
        return f"revision {self.number} of {self.limit}"


@dataclass(frozen=True)
class Panel:
    stage: Stage
    agent: str  # blank when nobody has worked on it
    run: Run | None  # the one under way, or else the latest
    elapsed: timedelta  # of all its runs
    usage: Total | None  # for members
    reason: str = ""  # why it needs you
    revision: Revision | None = None

    @property
    def label(self) -> str:
        """The stage in words, which for a run at work is its activity."""
        return self.run.activity if self.run and self.stage == Stage.RUNNING else self.stage.label

    @property
    def is_at_work(self) -> bool:
        return self.run is not None and self.run.is_under_way

    @property
    def is_branch_busy(self) -> bool:
        """Watchkeep is changing or merging it, so there is nothing to approve."""
        run = self.run if self.is_at_work else None
        return run is not None and run.is_managed and run.kind in KINDS_THAT_PUSH

    @property
    def current_step(self) -> str:
        return self.run.current_step if self.run and self.is_at_work else ""


def pull_request_panels(pulls: Sequence[PullRequest], *, viewer: Actor | None) -> dict[int, Panel]:
    """By pull request id. Without a viewer, it is drawn from shared sessions, and has no cost."""
    ids = [pull.pk for pull in pulls]
    spent = efforts(ids, on="pull_request", viewer=viewer)
    known = Pipeline.objects.filter(pull_request__in=ids).select_related("agent")
    pipelines = {pipeline.pull_request_id: pipeline for pipeline in known}
    limits = _revision_limits({pull.project_id for pull in pulls})

    def panel(pull: PullRequest) -> Panel:
        effort, pipeline = spent[pull.pk], pipelines.get(pull.pk) or Pipeline()
        stage, run, revision = STAGE_OF_STATE[pull.state], effort.run, None
        if pull.is_open:
            stage = _stage_of_work(run, needs_you=pull.needs_you) or stage
        if pipeline.revisions and run and run.is_under_way and run.kind == RunKind.REVISE:
            revision = Revision(pipeline.revisions, limits[pull.project_id])
        return _panel(effort, stage=stage, usual=str(pipeline.agent or ""), revision=revision)

    return {pull.pk: panel(pull) for pull in pulls}


def task_panels(tasks: Sequence[Task], *, viewer: Actor | None) -> dict[int, Panel]:
    """By task id. The tasks should come with their agents."""
    ids = [task.pk for task in tasks]
    spent = efforts(ids, on="task", viewer=viewer)
    ready = PullRequest.objects.filter(task__in=ids, state=PullRequestState.READY)
    with_one_ready = set(ready.values_list("task", flat=True))

    def panel(task: Task) -> Panel:
        effort = spent[task.pk]
        stage = Stage.READY if task.pk in with_one_ready else Stage.OPEN
        stage = _stage_of_work(effort.run, needs_you=effort.held is not None) or stage
        return _panel(
            effort, stage=Stage.DONE if task.done_at else stage, usual=str(task.agent or "")
        )

    return {task.pk: panel(task) for task in tasks}


def cause_of_hold(run: Run) -> str:
    """Why a held or stopped run left its work to a person."""
    return run.reason or (f"{run.stop_cause}." if run.stop_requested_at else "")


def _stage_of_work(run: Run | None, *, needs_you: bool) -> Stage | None:
    if run and run.is_stopping:
        return Stage.STOPPING
    if needs_you:
        return Stage.NEEDS_YOU
    if run and run.is_queued:
        return Stage.IN_MERGE_QUEUE if run.kind == RunKind.QUEUE else Stage.QUEUED
    if run is None or not run.is_under_way:
        return None
    if run.is_silent:
        return Stage.NO_CONTACT
    return Stage.WAITING if run.waiting else Stage.RUNNING


def _panel(effort: Effort, *, stage: Stage, usual: str, revision: Revision | None = None) -> Panel:
    run, held = effort.run, effort.held if stage == Stage.NEEDS_YOU else None
    named = str(run.agent or "") if run else ""
    agent = (named or usual) if run and run.is_under_way else (usual or named)
    return Panel(
        stage=stage,
        agent=agent or (_stand_in(run) if run else ""),
        run=run,
        elapsed=effort.elapsed,
        usage=effort.usage,
        reason=cause_of_hold(held) if held else "",
        revision=revision,
    )


def _stand_in(run: Run) -> str:
    """The name for a run that has no agent."""
    return "Watchkeep" if run.is_managed else run.get_harness_display() or str(run.user)


def _revision_limits(project_ids: Collection[int]) -> dict[int, int]:
    chosen = RunSettings.objects.filter(project__in=project_ids)
    usual = dict.fromkeys(project_ids, RunSettings().most_revisions)
    return usual | dict(chosen.values_list("project", "most_revisions"))

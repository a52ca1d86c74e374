"""Stored workflow files, and their executions. No status is stored: the runs tell."""

import uuid
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Self

from django.db import models
from django.db.models import Prefetch
from django.urls import reverse
from django.utils import timezone

from agents.models.runs import Run, Status
from memory.models import Memory
from sessions.models import Session, session_access
from workspaces.actor import Actor
from workspaces.models import Project, User


class Progress(models.TextChoices):
    """Of a node, or of an execution, which is never skipped."""

    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"
    STOPPED = "stopped"


RETRIABLE = (Progress.FAILED, Progress.STOPPED)


class WorkflowQuerySet(models.QuerySet["Workflow"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(project__in=Project.objects.visible_to(actor))


class Workflow(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="workflows", db_index=False)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    text = models.TextField()
    version = models.PositiveIntegerField(default=1)  # so that two editors notice each other
    updated_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)

    objects = WorkflowQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("project", "name", name="one_workflow_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workflow", args=[self.project.workspace.slug, self.project.slug, self.name])


class ExecutionQuerySet(models.QuerySet["Execution"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(session_access(actor, via="session__"))

    def under_way(self) -> Self:
        return self.filter(pk__in=Node.objects.under_way().values("execution"))

    def for_display(self) -> Self:
        """With all that a status needs, the latest first."""
        nodes = Node.objects.select_related("run__agent", "run__stopped_by")
        return (
            self.select_related("project__workspace", "session", "user")
            .prefetch_related(Prefetch("nodes", nodes), "inputs")
            .order_by("-started_at", "id")
        )


class Execution(models.Model):
    """One start of a workflow, with a copy of its file, so that no edit changes it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="executions", db_index=False)
    session = models.OneToOneField(Session, models.CASCADE, related_name="execution")
    name = models.CharField(max_length=100)  # its workflow's, which need not be stored
    text = models.TextField()
    user = models.ForeignKey(User, models.PROTECT, related_name="+")  # whom it acts for
    by_agent = models.BooleanField(default=False)
    started_by_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="executions")
    idempotency_digest = models.CharField(max_length=64, null=True)  # noqa: DJ001  (NULLs never clash)
    started_at = models.DateTimeField(default=timezone.now)
    resumed_at = models.DateTimeField(default=timezone.now)  # a Stop from before it is over

    objects = ExecutionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index("project", "name", "started_at", name="executions_by_name"),
            models.Index("project", "started_at", name="latest_executions"),
        ]
        constraints = [
            models.UniqueConstraint(
                "project", "user", "idempotency_digest", name="one_execution_per_key"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("execution", args=[self.pk])

    @property
    def runs(self) -> list[Run]:
        """Each node's latest. Earlier attempts are among the session's."""
        return [node.run for node in self.nodes.all() if node.run]

    @property
    def is_under_way(self) -> bool:
        return any(run.is_under_way for run in self.runs)

    @property
    def is_halted(self) -> bool:
        """One of its runs was asked to stop, so nothing more starts."""
        asked = filter(None, (run.stop_requested_at for run in self.runs))
        return any(moment >= self.resumed_at for moment in asked)

    @property
    def is_stopping(self) -> bool:
        return any(run.is_stopping for run in self.runs)

    @property
    def ended_at(self) -> datetime | None:
        ends = [run.ended_at for run in self.runs if run.ended_at]
        return None if self.is_under_way else max(ends, default=None)

    @property
    def elapsed(self) -> timedelta:
        return (self.ended_at or timezone.now()) - self.started_at

    @cached_property
    def progress(self) -> dict[str, Progress]:
        """By the nodes' names."""
        nodes, is_halted = {node.name: node for node in self.nodes.all()}, self.is_halted
        order = TopologicalSorter({name: node.needs for name, node in nodes.items()})
        progress: dict[str, Progress] = {}
        for name in order.static_order():
            progress[name] = nodes[name].progress_after(progress, is_halted=is_halted)
        return progress

    @property
    def status(self) -> Progress:
        if self.is_under_way:
            has_begun = any(not run.is_queued for run in self.runs)
            return Progress.RUNNING if has_begun else Progress.WAITING
        return next((end for end in RETRIABLE if end in self.progress.values()), Progress.DONE)


class Input(models.Model):
    execution = models.ForeignKey(Execution, models.CASCADE, related_name="inputs", db_index=False)
    name = models.CharField(max_length=100)
    value = models.TextField(blank=True)
    by_agent = models.BooleanField(default=False)  # so a prompt quotes it

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("execution", "name", name="one_input_per_name")]

    def __str__(self) -> str:
        return self.name


class NodeQuerySet(models.QuerySet["Node"]):
    def under_way(self) -> Self:
        return self.filter(run__isnull=False, run__ended_at=None)


class Node(models.Model):
    """What the file said of a node, and how its latest attempt went."""

    execution = models.ForeignKey(Execution, models.CASCADE, related_name="nodes", db_index=False)
    name = models.CharField(max_length=100)  # the file's `id`
    needs = models.JSONField(default=list)
    command = models.TextField(blank=True)  # this or the prompt, with their ${{ }}
    prompt = models.TextField(blank=True)
    agent = models.CharField(max_length=100, blank=True)  # a name
    recall_query = models.TextField(blank=True)
    recall_limit = models.PositiveIntegerField(default=0)
    recall_chars = models.PositiveIntegerField(default=0)
    writeback_text = models.TextField(blank=True)
    writeback_kind = models.CharField(max_length=20, blank=True)
    writeback_always = models.BooleanField(default=False)
    writeback_lasts = models.DurationField(null=True)

    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="node")
    output = models.TextField(blank=True)
    memory = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")  # for members
    writeback_note = models.TextField(blank=True)  # what became of it, for members

    objects = NodeQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("execution", "name", name="one_node_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> Progress:
        return self.execution.progress[self.name]

    @property
    def reason(self) -> str:
        return self.run.reason if self.run else ""

    @property
    def can_retry(self) -> bool:
        return self.status in RETRIABLE and not self.execution.is_stopping

    def progress_after(self, earlier: Mapping[str, Progress], *, is_halted: bool) -> Progress:
        if self.run:
            is_queued = self.run.status == Status.STARTING
            return Progress.WAITING if is_queued else Progress(self.run.status)
        needs = {earlier[name] for name in self.needs}
        if needs & {*RETRIABLE, Progress.SKIPPED}:
            return Progress.SKIPPED
        if not is_halted:
            return Progress.WAITING
        return Progress.STOPPED if needs <= {Progress.DONE} else Progress.SKIPPED

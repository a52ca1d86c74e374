"""A run, with its statuses, its steps and the receipts of its reports."""

import uuid
from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from agents.models.machines import Machine
from billing.totals import Total
from memory.models import Briefing, Memory
from sessions.models import Harness, PullRequest, RunKind, Session, Task, session_access
from workspaces.actor import Actor
from workspaces.models import Agent, Project, User
from workspaces.text.lines import headline

NO_CONTACT_AFTER = timedelta(minutes=2)
LOST_AFTER = timedelta(minutes=30)
LOST_AFTER_WAITING = timedelta(days=1)

STEERABLE_KINDS = (RunKind.IMPLEMENT, RunKind.REVISE, RunKind.ANSWER, RunKind.CHAT)
KINDS_WITHOUT_A_MODEL = (RunKind.CHECKS, RunKind.QUEUE)
KINDS_THAT_CHANGE_CODE = (RunKind.IMPLEMENT, RunKind.REVISE, RunKind.UPDATE)
ACTIVITIES: dict[str, str] = {
    RunKind.IMPLEMENT: "Implementing",
    RunKind.REVISE: "Revising",
    RunKind.REVIEW: "Reviewing",
    RunKind.ANSWER: "Answering",
    RunKind.UPDATE: "Updating",
    RunKind.PLAN: "Planning",
    RunKind.CHAT: "Chatting",
    RunKind.CHECKS: "Checking",
    RunKind.QUEUE: "Merging",
}
HELD = Q(stop_requested_at__isnull=False) | Q(held_at__isnull=False)


class Status(models.TextChoices):
    STARTING = "starting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    STOPPED = "stopped"


UNDER_WAY = (Status.STARTING, Status.RUNNING)
ENDINGS = (Status.DONE, Status.FAILED, Status.STOPPED)


class State(models.TextChoices):
    """What people are shown: the status, or something that is true on top of it."""

    QUEUED = "queued"
    STARTING = "starting"
    RUNNING = "running"
    STOPPING = "stopping"
    WAITING = "waiting"
    NO_CONTACT = "no_contact", "No contact"
    DONE = "done"
    FAILED = "failed"
    LOST = "lost", "Failed (lost)"
    STOPPED = "stopped"


class Origin(models.TextChoices):
    REPORTED = "reported"
    ATTACHED = "attached"
    MANAGED = "managed"


class RunQuerySet(models.QuerySet["Run"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(session_access(actor, via="session__"))

    def for_display(self) -> Self:
        """With all that a row shows. Those under way come first, and the latest within each."""
        return self.select_related(
            "project__workspace",
            "session__pull_request",
            "user",
            "agent",
            "pull_request",
            "task",
            "stopped_by",
            "machine",
        ).order_by(F("ended_at").desc(nulls_first=True), "-started_at", "id")

    def needing_you(self) -> Self:
        held = Q(session__needs_you=True) | Q(session__pull_request__needs_you=True)
        return self.unarchived().filter(held, HELD)

    def managed(self) -> Self:
        return self.filter(origin=Origin.MANAGED)

    def under_way(self) -> Self:
        return self.filter(ended_at=None)

    def queued(self) -> Self:
        """Managed runs that no worker has claimed."""
        return self.managed().filter(status=Status.STARTING)

    def at_work(self) -> Self:
        """Managed runs that a worker holds."""
        return self.managed().under_way().filter(status=Status.RUNNING)

    def chats(self) -> Self:
        return self.managed().filter(kind=RunKind.CHAT)

    def between_turns(self) -> Self:
        asking = self.model.objects.filter(permissions__isnull=False, permissions__settled_at=None)
        return self.chats().filter(waiting=True).exclude(pk__in=asking)

    def beside(self, run: "Run") -> Self:
        """The others on its pull request or in its session."""
        same_work = Q(session=run.session_id)
        if run.pull_request_id:
            same_work |= Q(pull_request=run.pull_request_id)
        return self.filter(same_work).exclude(pk=run.pk)

    def unarchived(self) -> Self:
        return self.filter(session__archived_at=None)

    def silent_too_long(self) -> Self:
        """A managed run is never among them: its lease tells whether its worker lives."""
        now = timezone.now()
        working = Q(waiting=False, last_contact_at__lt=now - LOST_AFTER)
        silent = working | Q(last_contact_at__lt=now - LOST_AFTER_WAITING)
        return self.under_way().filter(silent).exclude(origin=Origin.MANAGED)

    def told(self, memory: Memory) -> Self:
        """Those that were given the memory, or recalled it."""
        given = Briefing.objects.filter(items__version__memory=memory)
        return self.filter(Q(briefing__in=given) | Q(pk__in=memory.recalls.values("run_id")))


class Run(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="runs")
    briefing = models.OneToOneField(Briefing, models.RESTRICT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")  # whom it acts for
    started_by_person = models.BooleanField(default=False)  # not with an agent's token
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="runs")
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="runs")
    pull_request = models.ForeignKey(PullRequest, models.SET_NULL, null=True, related_name="runs")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.REPORTED)
    kind = models.CharField(max_length=10, choices=RunKind)
    harness = models.CharField(max_length=20, choices=Harness, blank=True)
    machine = models.ForeignKey(Machine, models.SET_NULL, null=True, related_name="runs")
    model = models.CharField(max_length=200, blank=True)
    idempotency_digest = models.CharField(max_length=64, null=True)  # noqa: DJ001  (NULLs never clash)

    status = models.CharField(max_length=10, choices=Status, default=Status.STARTING)
    waiting = models.BooleanField(default=False)  # for its person
    in_request = models.BooleanField(null=True)  # to its model; None when it does not tell
    lost = models.BooleanField(default=False)  # failed by silence, which a late report corrects
    current_step = models.TextField(blank=True)
    step_count = models.PositiveBigIntegerField(default=0)
    stopped_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    over_budget = models.BooleanField(default=False)  # what stopped it, where no person did
    stop_requested_at = models.DateTimeField(null=True)
    held_at = models.DateTimeField(null=True)  # when Watchkeep could not go on from it alone
    reason = models.TextField(blank=True)  # why a managed run failed, or is held
    started_at = models.DateTimeField(default=timezone.now)
    last_contact_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    prompt = models.TextField(blank=True)

    usage: Total | None = None  # for members: see `add_usage`

    objects = RunQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index("project", "ended_at", name="runs_by_end"),
            # Every page's top bar counts these.
            models.Index("project", condition=HELD, name="held_runs"),
            models.Index("session", condition=Q(origin="managed", kind="chat"), name="chat_runs"),
            models.Index(
                "started_at", condition=Q(origin="managed", status="starting"), name="queued_runs"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                "project", "user", "idempotency_digest", name="one_run_per_key"
            ),
            models.CheckConstraint(
                condition=Q(status__in=UNDER_WAY, ended_at=None)
                | Q(status__in=ENDINGS, ended_at__isnull=False),
                name="a_run_has_an_end_once_it_has_ended",
            ),
            models.CheckConstraint(
                condition=Q(lost=False) | Q(status=Status.FAILED), name="a_lost_run_has_failed"
            ),
        ]

    def __str__(self) -> str:
        if self.harness and not self.prompt:
            return f"{self.get_harness_display()}, before its first prompt"
        return headline(self.prompt) or f"{self.get_kind_display()} run"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def is_under_way(self) -> bool:
        return self.ended_at is None

    @property
    def is_managed(self) -> bool:
        return self.origin == Origin.MANAGED

    @property
    def is_managed_chat(self) -> bool:
        return self.is_managed and self.kind == RunKind.CHAT

    @property
    def is_node(self) -> bool:
        """The latest attempt at a workflow's node."""
        return hasattr(self, "node")

    @property
    def is_queued(self) -> bool:
        return self.is_managed and self.status == Status.STARTING

    @property
    def has_a_question(self) -> bool:
        """For a person. Nothing else holds a run while it works."""
        return self.held_at is not None and self.takes_messages

    @property
    def activity(self) -> str:
        return ACTIVITIES[self.kind]

    @property
    def is_stopping(self) -> bool:
        return self.is_under_way and self.stop_requested_at is not None

    @property
    def is_silent(self) -> bool:
        silence = timezone.now() - self.last_contact_at
        is_at_work = self.is_under_way and not (self.waiting or self.is_queued)
        return is_at_work and silence > NO_CONTACT_AFTER

    @property
    def state(self) -> State:
        if self.lost:
            return State.LOST
        if self.is_stopping:
            return State.STOPPING
        if self.is_queued:
            return State.QUEUED
        if self.is_silent:
            return State.NO_CONTACT
        return State.WAITING if self.waiting else State(self.status)

    @property
    def takes_messages(self) -> bool:
        """Between tool calls, and now."""
        return self.kind in STEERABLE_KINDS and self.is_under_way and not self.is_stopping

    @property
    def needs_you(self) -> bool:
        return bool(self.stop_requested_at or self.held_at) and self.session.shows_needs_you

    @property
    def stop_cause(self) -> str:
        if self.over_budget:
            return "This run reached its budget, so Watchkeep asked it to stop"
        return f"{self.stopped_by or 'Someone'} asked this run to stop"

    @property
    def elapsed(self) -> timedelta:
        return (self.ended_at or timezone.now()) - self.started_at


class Step(models.Model):
    """One line on what a run was doing. Only a run's latest are kept."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    text = models.TextField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("run", "number", name="one_step_per_number")]

    def __str__(self) -> str:
        return self.text


class ReportReceipt(models.Model):
    """A report's key, so that a retry changes nothing and learns the same ids."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="receipts", db_index=False)
    digest = models.CharField(max_length=64)
    learned = models.JSONField(default=list)  # ids and refusals, never the statements

    class Meta:
        constraints = [models.UniqueConstraint("run", "digest", name="one_report_per_key")]

    def __str__(self) -> str:
        return self.digest


class SeenCall(models.Model):
    """A call to one of our MCP tools that a run's hook saw leave. It ties the call to the run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="seen_calls")
    digest = models.CharField(max_length=200, db_index=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.digest

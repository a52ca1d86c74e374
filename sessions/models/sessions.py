import uuid
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from billing.entitlements import history_limits
from billing.totals import Total
from sessions.models.work import PullRequest, PullRequestState, Task
from workspaces.actor import Actor
from workspaces.models import Project, User, Workspace
from workspaces.models.agents import Preset
from workspaces.models.projects import project_access
from workspaces.text.lines import headline

if TYPE_CHECKING:
    from sessions.models.entries import Entry

CLOSES_AFTER = timedelta(days=1)


class RunKind(models.TextChoices):
    IMPLEMENT = "implement"
    REVISE = "revise"
    REVIEW = "review"
    ANSWER = "answer"
    UPDATE = "update"
    PLAN = "plan"
    CHAT = "chat"
    CHECKS = "checks"
    QUEUE = "queue"


class Harness(models.TextChoices):
    """Those that have hooks. A recorded session may name any other."""

    CLAUDE = "claude", "Claude Code"
    CODEX = "codex", "Codex"
    GEMINI = "gemini", "Gemini CLI"


HARNESS_NAMES = dict(Preset.choices + Harness.choices)


class Outcome(models.TextChoices):
    """A session's pull request decides, if its state is known. Otherwise a quiet day closes it."""

    IN_PROGRESS = "in_progress", "In progress"
    READY_FOR_REVIEW = "ready_for_review", "Ready for review"
    MERGED = "merged", "Merged"
    CLOSED = "closed", "Closed"


OUTCOME_OF_STATE: dict[str, Outcome] = {
    PullRequestState.DRAFT: Outcome.IN_PROGRESS,
    PullRequestState.READY: Outcome.READY_FOR_REVIEW,
    PullRequestState.MERGED: Outcome.MERGED,
    PullRequestState.CLOSED: Outcome.CLOSED,
}


def session_access(actor: Actor, *, via: str = "") -> Q:
    """Who sees a session. Rows that are as private as theirs pass `via="session__"`."""
    if actor.is_system:
        return Q()
    shown = Q(**{f"{via}private": False})
    if actor.user:
        joined = Participant.objects.filter(user=actor.user, session=OuterRef(f"{via}pk"))
        if actor.token and actor.token.session_id:  # a run's token opens no other private session
            joined = joined.filter(session=actor.token.session_id)
        # Whoever has left is a visitor, even where a public project still lets them in.
        has_a_role = Q(**{f"{via}project__workspace__in": actor.memberships})
        has_a_role |= Q(**{f"{via}project__in": actor.grants}) | Q(**{f"{via}owner": actor.user})
        shown |= Exists(joined) & has_a_role
    # Given the projects as a subquery, SQLite would start from them, and read all their sessions.
    return shown & project_access(actor, via=f"{via}project__") & plan_shows(via)


def plan_shows(via: str = "") -> Q:
    """Leaves out archives that are further back than their workspace's plan shows."""
    hidden, now = Q(), timezone.now()
    for days, workspaces in history_limits().items():
        too_old = Q(**{f"{via}archived_at__lt": now - timedelta(days=days)})
        hidden |= too_old & Q(**{f"{via}project__workspace__in": workspaces})
    return ~hidden


class SessionQuerySet(models.QuerySet["Session"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(session_access(actor))

    def needing_you(self) -> models.QuerySet["Session", Any]:
        """Their ids. It is a union, so that each half has an index."""
        flagged = PullRequest.objects.filter(needs_you=True)
        own, through = self.filter(needs_you=True), self.filter(pull_request__in=flagged)
        return own.order_by().values("pk").union(through.order_by().values("pk"), all=True)

    def within_plan(self) -> Self:
        return self.filter(plan_shows())

    def administered_by(self, actor: Actor) -> Self:
        """What a workspace admin may archive, hold or delete. They may not be able to read it."""
        return self.filter(project__workspace__in=Workspace.objects.administered_by(actor))

    def for_display(self) -> Self:
        return self.select_related(
            "project__workspace", "owner", "assignee", "pull_request", "task"
        )

    def with_outcome(self, outcome: str) -> Self:
        states = [state for state, meaning in OUTCOME_OF_STATE.items() if meaning == outcome]
        quiet = Q(last_activity_at__lt=timezone.now() - CLOSES_AFTER, needs_you=False)
        matches = Q(pull_request__state__in=states)
        if outcome in (Outcome.IN_PROGRESS, Outcome.CLOSED):
            undecided = Q(pull_request=None) | Q(pull_request__state=PullRequestState.UNKNOWN)
            matches |= undecided & (quiet if outcome == Outcome.CLOSED else ~quiet)
        return self.filter(matches)


class Session(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="sessions", db_index=False)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    key = models.CharField(max_length=200, null=True)  # noqa: DJ001  (NULLs never clash)
    opened_by_run = models.UUIDField(null=True)  # whose token recorded it, and may append to it
    harness = models.CharField(max_length=200, blank=True)
    title = models.CharField(max_length=200, blank=True)
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="sessions")
    pull_request = models.ForeignKey(
        PullRequest, models.SET_NULL, null=True, related_name="sessions"
    )
    private = models.BooleanField(default=False)
    needs_you = models.BooleanField(default=False)  # where its pull request does not carry the flag
    gaps = models.JSONField(default=dict)  # what its reader left out: {part: {reason: count}}
    diagnostics = models.JSONField(default=dict)  # what its connector told: see agents.diagnostics
    started_at = models.DateTimeField(default=timezone.now)
    last_activity_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)  # idle days count from this too
    on_hold = models.BooleanField(default=False)  # exempt from retention, and from deletion
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    # Kept up by the actions, so that a list reads no entries and no runs.
    first_prompt = models.TextField(blank=True)
    entry_count = models.PositiveIntegerField(default=0)  # also the last entry's seq
    tool_calls = models.PositiveIntegerField(default=0)
    run_kinds = models.CharField(max_length=100, blank=True)  # separated by spaces
    workflow = models.CharField(max_length=100, blank=True)  # the name of the one that opened it

    usage: Total | None = None  # for members: see `add_usage`

    objects = SessionQuerySet.as_manager()

    class Meta:
        ordering = ["-last_activity_at", "id"]
        indexes = [
            models.Index(fields=["project", "-last_activity_at", "id"], name="latest_sessions"),
            models.Index(fields=["project", "-archived_at"], name="latest_archives"),
            models.Index("project", "entry_count", name="sizes"),  # every search sums these
            models.Index("needs_you", condition=Q(needs_you=True), name="flagged_sessions"),
        ]
        constraints = [
            models.UniqueConstraint("project", "owner", "key", name="one_session_per_key")
        ]

    def __str__(self) -> str:
        return self.title or headline(self.first_prompt) or "Untitled session"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])

    def entries_for(self, actor: Actor) -> "models.QuerySet[Entry]":
        entries = self.entries.all()
        is_member = actor.is_member(self.project.workspace_id)
        return entries if is_member else entries.filter(members_only=False)

    @property
    def harness_name(self) -> str:
        return str(HARNESS_NAMES.get(self.harness, self.harness))

    @property
    def kinds(self) -> list[str]:
        return self.run_kinds.split()

    @property
    def is_conversation(self) -> bool:
        """Several people may speak in one, so its prompts name their senders."""
        return RunKind.CHAT in self.kinds

    @property
    def outcome(self) -> Outcome:
        if self.pull_request and self.pull_request.state in OUTCOME_OF_STATE:
            return OUTCOME_OF_STATE[self.pull_request.state]
        is_quiet = self.last_activity_at < timezone.now() - CLOSES_AFTER and not self.needs_you
        return Outcome.CLOSED if is_quiet else Outcome.IN_PROGRESS

    @property
    def is_archived(self) -> bool:
        return self.archived_at is not None

    @property
    def shows_needs_you(self) -> bool:
        return self.needs_you or (self.pull_request is not None and self.pull_request.needs_you)


class Participant(models.Model):
    """Someone who still sees a session when it is private. Its owner is always one."""

    session = models.ForeignKey(
        Session, models.CASCADE, related_name="participants", db_index=False
    )
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("session", "user", name="one_seat_per_user")]

    def __str__(self) -> str:
        return str(self.user)

import uuid
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from memory.models.decisions import Decision
from sessions.models.sessions import Session
from workspaces.actor import Actor
from workspaces.models import Agent, Project, User, Workspace

if TYPE_CHECKING:
    from memory.authors import Credit
    from memory.review.neighbours import Neighbour


class Kind(models.TextChoices):
    FACT = "fact"
    CONVENTION = "convention"
    DECISION = "decision"
    GOTCHA = "gotcha"
    LESSON = "lesson"
    CONSTRAINT = "constraint"
    FAILURE = "failure"


class Status(models.TextChoices):
    CANDIDATE = "candidate"
    KEPT = "kept"
    EVIDENCE_ONLY = "evidence_only", "Evidence only"
    RESTRICTED = "restricted"
    STALE = "stale"
    DISMISSED = "dismissed"


RECALLABLE = (Status.KEPT, Status.EVIDENCE_ONLY)
CAN_EXPIRE = (Status.CANDIDATE, *RECALLABLE)


class Origin(models.TextChoices):
    """How a statement arrived. It sets the memory's importance."""

    PERSON = "person", "Written by a person"
    DECISION = "decision", "An accepted decision"
    LEARNED = "learned", "What runs learned"
    SUMMARY = "summary", "A finished task's summary"
    REVIEW = "review", "Corrections in reviews"
    MERGE = "merge", "A merged pull request's decision"
    CHAT = "chat", "What people write in chat"
    ENTRY = "entry", "Remember, on a transcript entry"
    INSTRUCTIONS = "instructions", "AGENTS.md and CLAUDE.md"
    MANIFEST = "manifest", "Manifests"
    README = "readme", "The README"


# Each of these has a switch, in `Workspace.captures_off`.
CAPTURED = tuple(origin for origin in Origin if origin not in (Origin.PERSON, Origin.DECISION))
FROM_FILES = (Origin.INSTRUCTIONS, Origin.MANIFEST, Origin.README)
AUTOMATIC = (Origin.SUMMARY, Origin.CHAT)  # evidence only, and tied to their session


class Rule(models.TextChoices):
    """Why the policy kept a memory."""

    CORROBORATED = "corroborated", "two independent sources made this statement"
    FILE = "file", "a file on the default branch makes this statement"
    LIVE_CHAT = "live_chat", "an agent added it in a chat with someone who may edit the notebook"
    TRUSTED = "trusted", "the workspace trusts its members' agents"


def having(*statuses: str) -> Q:
    """An expiry date takes effect by itself, without waiting for a write."""
    now = timezone.now()
    unexpired = Q(expires_at=None) | Q(expires_at__gt=now) | ~Q(status__in=CAN_EXPIRE)
    matches = Q(status__in=statuses) & unexpired
    expired = Q(status__in=CAN_EXPIRE, expires_at__lte=now)
    return matches | expired if Status.STALE in statuses else matches


class MemoryQuerySet(models.QuerySet["Memory"]):
    def visible_to(self, actor: Actor) -> Self:
        """Readers see a project's kept memory, members all of it, agents what can be recalled."""
        if actor.is_system:
            return self
        in_readable_project = Q(project__in=Project.objects.visible_to(actor))
        as_member = Q(workspace__in=actor.memberships) & (in_readable_project | Q(project=None))
        shown = self.filter(as_member | (in_readable_project & having(Status.KEPT))).unhidden()
        return shown.having(*RECALLABLE) if actor.is_agent else shown

    def unhidden(self) -> Self:
        """A summary or a chat message is hidden with its session: by privacy, or by the plan."""
        shared = Session.objects.within_plan().filter(pk=OuterRef("session"), private=False)
        return self.filter(Q(session=None) | Exists(shared))

    def having(self, *statuses: str) -> Self:
        """Use this, not a filter on `status`, which does not know about expiry."""
        return self.filter(having(*statuses))

    def for_agent(self, agent: Agent | None) -> Self:
        return self.filter(Q(audience=None) | Q(audience__in=agent.circle() if agent else []))

    def needing_review(self) -> Self:
        flagged = having(Status.KEPT) & ~Q(flag="")
        return self.filter(having(Status.CANDIDATE) | flagged)

    def reaching(self, project: Project) -> Self:
        """The project's own and its workspace's."""
        return self.filter(Q(project=project) | Q(project=None), workspace=project.workspace_id)


class Memory(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memories")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="memories")
    audience = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")  # None: all
    status = models.CharField(max_length=20, choices=Status)
    origin = models.CharField(max_length=20, choices=Origin)
    pinned = models.BooleanField(default=False)
    for_notebook = models.BooleanField(default=False)  # while kept, it is a line there
    was_in_notebook = models.BooleanField(default=False)  # so forgetting must reach its history
    decision = models.OneToOneField(Decision, models.CASCADE, null=True, related_name="memory")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")  # AUTOMATIC

    kept_by = models.CharField(max_length=20, choices=Rule, blank=True)
    is_reviewed = models.BooleanField(default=False)  # by a person, so the policy leaves it alone
    before_verdict = models.JSONField(null=True)  # what Undo restores
    flag = models.TextField(blank=True)  # why the code puts it in doubt

    # The latest version, repeated here so that recall and lists read one table.
    version = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    statement = models.CharField(max_length=64)  # see statement_key

    created_at = models.DateTimeField(default=timezone.now)
    verified_at = models.DateTimeField(default=timezone.now)  # written, edited or confirmed
    last_given_at = models.DateTimeField(null=True)  # a briefing held it
    last_used_at = models.DateTimeField(null=True)  # an agent's recall returned it
    expires_at = models.DateTimeField(null=True)

    credits: "Sequence[Credit]" = ()  # its sources, for one viewer: see `add_credits`
    neighbours: "Sequence[Neighbour]" = ()  # for a reviewer: see `add_neighbours`

    objects = MemoryQuerySet.as_manager()

    class Meta:
        ordering = ["-pinned", "-created_at", "id"]
        verbose_name_plural = "memories"
        indexes = [models.Index("workspace", "project", "status", name="memories_by_scope")]
        constraints = [
            models.UniqueConstraint(
                "statement",
                "workspace",
                Coalesce("project", 0, output_field=models.BigIntegerField()),
                Coalesce("audience", 0, output_field=models.BigIntegerField()),
                name="one_row_per_statement",
            ),
            models.CheckConstraint(
                condition=Q(pinned=False) | Q(status=Status.KEPT), name="only_kept_memory_is_pinned"
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("memory", args=[self.pk])

    @property
    def scope(self) -> str:
        return "project" if self.project_id else "workspace"

    @property
    def is_flagged(self) -> bool:
        return bool(self.flag)

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def state(self) -> Status:
        """The status, with expiry taken into account."""
        return (
            Status.STALE if self.status in CAN_EXPIRE and self.is_expired else Status(self.status)
        )


class Version(models.Model):
    """A memory's wording at one time. Briefings point here, and never copy the text."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    editor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # of an edit
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("memory", "number", name="one_version_per_number")]

    def __str__(self) -> str:
        return f"version {self.number}"


class WriteReceipt(models.Model):
    """An idempotency key's answer. It outlives its memory, so that a retry cannot bring it back."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)  # of the scope, the person and the key
    memory = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.digest

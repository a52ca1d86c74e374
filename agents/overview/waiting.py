"""All that waits for one person in a workspace."""

from dataclasses import astuple, dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, QuerySet

from agents.access import needing_you
from agents.alerts import open_alerts
from agents.models import Permission, ProposedTask, Run
from agents.models.runs import RunQuerySet
from agents.work.access import ready_to_merge
from billing.models.budgets import AlertQuerySet
from memory.access import awaiting_review
from memory.decisions.access import awaiting_decision
from memory.models.decisions import DecisionQuerySet
from memory.models.memories import MemoryQuerySet
from memory.models.notes import NoteChangeQuerySet
from memory.notes.access import awaiting_review as changes_awaiting_review
from sessions.models import PullRequest
from workspaces.access import require_user
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.roles import ProjectRole


@dataclass(frozen=True)
class Counts:
    held: int  # pieces of work, each of which may have several stopped runs
    permissions: int
    ready: int
    plans: int
    decisions: int
    candidates: int
    note_changes: int
    alerts: int

    @property
    def is_nothing(self) -> bool:
        return not any(astuple(self))

    @property
    def urgent(self) -> int:
        return self.held + self.permissions

    @property
    def to_decide(self) -> int:
        return self.plans + self.decisions

    @property
    def to_review(self) -> int:
        return self.candidates + self.note_changes


@dataclass(frozen=True)
class Waiting:
    """The top bar counts what Needs you lists, so the two cannot disagree."""

    actor: Actor
    workspace: Workspace

    @cached_property
    def counts(self) -> Counts:
        return Counts(
            held=self.held().values("session").distinct().count(),
            permissions=self.permissions().count(),
            ready=self.ready().count(),
            plans=self.plans().count(),
            decisions=self.decisions().count(),
            candidates=self.candidates().count(),
            note_changes=self.note_changes().count(),
            alerts=self.alerts().count(),
        )

    def held(self) -> RunQuerySet:
        """Stopped, at a dead end, or with a question."""
        return needing_you(self.actor, self.workspace)

    def permissions(self) -> QuerySet[Permission]:
        """In this person's own chats. A teammate may answer one too, but is not called to."""
        # Given a join, SQLite would start from every run that this person ever had.
        own = Run.objects.filter(user=require_user(self.actor), project__in=self._writable())
        return Permission.objects.open().filter(Exists(own.filter(pk=OuterRef("run"))))

    def ready(self) -> QuerySet[PullRequest]:
        return ready_to_merge(self.actor, self.workspace)

    def plans(self) -> RunQuerySet:
        undecided = ProposedTask.objects.filter(settled_at=None)
        runs = Run.objects.filter(pk__in=undecided.values("run"), project__in=self._writable())
        return runs.visible_to(self.actor).unarchived()

    def decisions(self) -> DecisionQuerySet:
        return awaiting_decision(self.actor, self.workspace)

    def candidates(self) -> MemoryQuerySet:
        return awaiting_review(self.actor, self.workspace)

    def note_changes(self) -> NoteChangeQuerySet:
        return changes_awaiting_review(self.actor, self.workspace)

    def alerts(self) -> AlertQuerySet:
        if not self.actor.is_member(self.workspace.pk):
            return self.workspace.alerts.none()
        return open_alerts(self.actor, self.workspace)

    def _writable(self) -> QuerySet[Project]:
        return self.workspace.projects.visible_to(self.actor, role=ProjectRole.WRITE)

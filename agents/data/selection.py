"""What a clearing takes. The page counts the same rows that the action then deletes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agents.models import Run
from memory.models import Decision, Kind, Memory, Note, NoteChange, NoteVersion, Origin
from memory.notes.actions.scrubbing import clearable_notes
from sessions.models import RunKind, Session, Task
from workspaces.models import Project, Workspace

NOTHING = Q(pk__in=[])


class Part(models.TextChoices):
    MEMORY = "memory"
    NOTEBOOK = "notebook"
    NOTES = "notes"
    CHATS = "chats"
    RUNS = "runs"
    SUMMARIES = "summaries"
    DECISIONS = "decisions"
    TASKS = "tasks"


OF_A_WORKSPACE = (Part.MEMORY, Part.NOTES)


@dataclass(frozen=True, kw_only=True)
class Clearing:
    """It holds private rows too, so it is only ever counted or deleted, and never shown."""

    workspace: Workspace
    project: Project | None  # None: the workspace's own memory and notes
    parts: Collection[str]
    keep_decisions: bool = False
    as_of: datetime = field(default_factory=timezone.now)  # what came later was not asked about

    def rows(self) -> dict[str, QuerySet[Any]]:
        """A chat's own runs and session are not counted again."""
        return {
            "memories": self.memories(),
            "notebook_versions": self.notebook_versions(),
            "notes": self.notes(),
            "note_changes": self.note_changes(),
            "chats": self.chats(),
            "runs": Run.objects.filter(session__in=self.sessions()),
            "sessions": self.sessions(),
            "summaries": self.summaries(),
            "decisions": self.decisions(),
            "tasks": self.tasks(),
        }

    def memories(self) -> QuerySet[Memory]:
        rows = self._memories(chosen=Part.MEMORY in self.parts)
        return rows.exclude(origin=Origin.SUMMARY)

    def summaries(self) -> QuerySet[Memory]:
        return self._memories(chosen=Part.SUMMARIES in self.parts).filter(origin=Origin.SUMMARY)

    def spared(self) -> QuerySet[Memory]:
        """What "keep decisions" saves. Outliving a private session would publish its memory."""
        is_shared = Q(session=None) | Q(session__private=False)
        return self._scope().filter(
            Q(kind=Kind.DECISION) & is_shared if self.keep_decisions else NOTHING
        )

    def notebook_versions(self) -> QuerySet[NoteVersion]:
        rows = NoteVersion.objects.filter(note__project=self.project, note__is_notebook=True)
        return rows.exclude(text="") if Part.NOTEBOOK in self.parts else rows.none()

    def notes(self) -> QuerySet[Note]:
        rows = clearable_notes(self.workspace, self.project).filter(updated_at__lte=self.as_of)
        if self.keep_decisions:
            rows = rows.exclude(key__startswith="decisions/")
        return rows if Part.NOTES in self.parts else rows.none()

    def note_changes(self) -> QuerySet[NoteChange]:
        """Those that wait to make a new note, or to change one that goes."""
        new = Q(note=None, project=self.project, created_at__lte=self.as_of)
        rows = self.workspace.note_changes.waiting().filter(new | Q(note__in=self.notes()))
        return rows if Part.NOTES in self.parts else rows.none()

    def chats(self) -> QuerySet[Session]:
        return self._finished(self._with_runs(Part.CHATS))

    def sessions(self) -> QuerySet[Session]:
        """Those of the other runs, and those that any cleared run recorded with its own token."""
        homes = self._finished(self._with_runs(Part.RUNS))
        runs = Run.objects.filter(Q(session__in=homes) | Q(session__in=self.chats()))
        recorded = Q(run_kinds="", opened_by_run__in=runs.values("pk"))
        return Session.objects.filter(
            Q(pk__in=homes) | recorded, project=self.project, on_hold=False
        )

    def decisions(self) -> QuerySet[Decision]:
        rows = Decision.objects.filter(project=self.project, created_at__lte=self.as_of)
        return rows if Part.DECISIONS in self.parts and not self.keep_decisions else rows.none()

    def tasks(self) -> QuerySet[Task]:
        rows = Task.objects.filter(project=self.project, created_at__lte=self.as_of)
        in_hand = Exists(Run.objects.under_way().filter(task=OuterRef("pk")))
        return rows.exclude(in_hand) if Part.TASKS in self.parts else rows.none()

    def runs_under_way(self) -> QuerySet[Run]:
        """Those that keep their session, or their task, out of this clearing."""
        holding = Q(session__in=self._with_runs(Part.CHATS) | self._with_runs(Part.RUNS))
        if Part.TASKS in self.parts:
            holding |= Q(task__isnull=False)
        return Run.objects.under_way().filter(holding, project=self.project)

    def _scope(self) -> QuerySet[Memory]:
        """A decision's own row goes only with its decision."""
        return Memory.objects.filter(workspace=self.workspace, project=self.project, decision=None)

    def _memories(self, *, chosen: bool) -> QuerySet[Memory]:
        going = Q(session__in=self.chats()) | Q(session__in=self.sessions())
        if chosen:
            going |= Q(created_at__lte=self.as_of)
        if Part.NOTEBOOK in self.parts:
            going |= Q(for_notebook=True)
        return self._scope().filter(going).exclude(pk__in=self.spared())

    def _with_runs(self, part: Part) -> QuerySet[Session]:
        rows = Session.objects.filter(project=self.project, on_hold=False).exclude(run_kinds="")
        is_chat = Q(run_kinds=RunKind.CHAT)
        of_part = is_chat if part == Part.CHATS else ~is_chat
        return rows.filter(of_part if part in self.parts else NOTHING)

    def _finished(self, sessions: QuerySet[Session]) -> QuerySet[Session]:
        active = Q(ended_at=None) | Q(last_contact_at__gt=self.as_of)
        return sessions.exclude(Exists(Run.objects.filter(active, session=OuterRef("pk"))))

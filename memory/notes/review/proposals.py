"""Changes as one reviewer sees them: against each note as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from memory.models import Note, NoteChange, NoteVersion
from memory.notes import paths
from memory.notes.review.settling import Prospect, prospect_on
from sessions.models import Session
from sessions.transcripts.diffs import DiffLine, diff_lines
from workspaces.actor import Actor
from workspaces.errors import Refusal
from workspaces.models import Project

Kind = NoteChange.Kind


@dataclass(frozen=True, kw_only=True)
class Proposal:
    change: NoteChange
    prospect: Prospect
    problem: str  # why it cannot be kept as it is
    project: Project | None  # the note's, afterwards
    shows_run: bool  # with the person whom it acts for
    can_settle: bool

    @property
    def is_move(self) -> bool:
        return self.change.kind == Kind.MOVE

    @property
    def path(self) -> str:
        """Afterwards."""
        note = self.prospect.note
        return note.path if note and not self.is_move else self.change.path

    @property
    def version(self) -> int:
        return self.prospect.note.version if self.prospect.note else 0

    @property
    def run_id(self) -> UUID | None:
        return self.change.run_id if self.shows_run else None

    @property
    def agents_folder(self) -> str:
        return self.path.split("/")[1] if paths.is_within(self.path, paths.AGENTS) else ""

    @cached_property
    def diff(self) -> list[DiffLine]:
        note = self.prospect.note
        old, new = note.text if note else "", self.prospect.text
        return [] if old == new else list(diff_lines(old=old, new=new))


def proposals_of(actor: Actor, changes: Sequence[NoteChange]) -> list[Proposal]:
    """Of changes that the actor may see, in as many queries for fifty as for one."""
    read = NoteVersion.objects.filter(note=OuterRef("note"), number=OuterRef("version"))
    rows: QuerySet[Any] = (
        NoteChange.objects.filter(pk__in=[change.pk for change in changes])
        .select_related("workspace", "note__workspace", "note__project")
        .select_related("project", "from_project", "agent", "user")
        .annotate(base=Subquery(read.values("text")), was_in=Subquery(read.values("project")))
    )
    namesakes = Note.objects.select_related("workspace", "project").filter(
        workspace__in={change.workspace_id for change in changes},
        key__in={paths.key_of(change.path) for change in changes},
    )
    made_since = {(note.key, note.project_id): note for note in namesakes}
    sessions = Session.objects.visible_to(actor).filter(pk__in=rows.values("session"))
    seen = {None, *sessions.values_list("pk", flat=True)}

    proposals = []
    for change in rows:
        note = change.note or made_since.get((paths.key_of(change.path), change.project_id))
        prospect, problem = _prospect(change, note=note, base=change.base or "")
        keeps_its_tie = change.note and change.was_in == change.project_id
        tied = [change.project, note.project if note else None]
        proposal = Proposal(
            change=change,
            prospect=prospect,
            problem=problem,
            project=note.project if note and keeps_its_tie else change.project,
            shows_run=change.session_id in seen,
            can_settle=all(map(actor.can_write, filter(None, tied))),
        )
        proposals.append(proposal)
    return proposals


def _prospect(change: NoteChange, *, note: Note | None, base: str) -> tuple[Prospect, str]:
    try:
        prospect = prospect_on(change, note=note, base=base)
    except Refusal as refusal:  # only an addition is refused
        both = f"{note.text.rstrip()}\n\n{change.text}" if note else change.text
        return Prospect(note=note, text=both), refusal.message
    return prospect, "The note has changed in the same lines since." if prospect.clashes else ""

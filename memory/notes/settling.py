"""Keeps or dismisses what an agent proposed, on the note as it is by then."""

from dataclasses import dataclass

from django.db import transaction

from memory.models import Note, NoteChange
from memory.notes import access, paths
from memory.notes.drafts import Credit, checked_note_text, draft, require_version, with_addition
from memory.notes.learned import keep_learning_notes
from memory.notes.merging import merge
from memory.notes.properties import read_document, with_property
from memory.notes.relinking import carry_out, moved
from workspaces import journal
from workspaces.access import one, require_person, require_project_role
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.roles import ProjectRole

Kind, Status = NoteChange.Kind, NoteChange.Status


@dataclass(frozen=True, kw_only=True)
class Prospect:
    """What keeping a change would do now."""

    note: Note | None
    text: str
    clashes: int = 0


def prospect_of(change: NoteChange) -> Prospect:
    """A note that has since been made at its path counts, if it is of the same project."""
    namesakes = change.workspace.notes.filter(key=paths.key_of(change.path), project=change.project)
    note = change.note or namesakes.first()
    now = note.text if note else ""
    if change.kind == Kind.MOVE:
        return Prospect(note=note, text=now)
    if change.kind == Kind.APPEND:
        text = with_addition(now, change.text)
        if note is None and change.project and not read_document(text).project:
            text = with_property(text, "project", change.project.slug)
        return Prospect(note=note, text=text)
    if note is None or (change.note and note.version == change.version):
        return Prospect(note=note, text=change.text)
    base = note.versions.filter(number=change.version).values_list("text", flat=True).first()
    labels = ("the note as it is now", f"what {change.agent} proposed")
    merged = merge(base=base or "", ours=now, theirs=change.text, labels=labels)
    return Prospect(note=note, text=merged.text, clashes=merged.clashes)


@transaction.atomic
def keep_change(
    *, actor: Actor, change: NoteChange, text: str | None = None, version: int | None = None
) -> None:
    """`text` is the reviewer's own wording of the whole note, as edited at `version`."""
    change = _settling(actor, change)
    if change.status == Status.DISMISSED:
        raise Conflict("This change has been dismissed.", code="dismissed")
    if change.status == Status.WAITING:
        if version is not None:
            require_version(prospect_of(change).note, version)
        apply_change(actor, change, text=None if text is None else checked_note_text(text))


@transaction.atomic
def dismiss_change(*, actor: Actor, change: NoteChange) -> None:
    """The same change is never proposed again."""
    change = _settling(actor, change)
    if change.status == Status.KEPT:
        raise Conflict("This change has been kept. Restore the version before it instead.")
    if change.status == Status.WAITING:
        _close(actor, change, status=Status.DISMISSED)


def apply_change(
    actor: Actor, change: NoteChange, *, text: str | None = None, kept_by: str = ""
) -> Note:
    """Part of a person's Keep, or of the policy's."""
    prospect, workspace = prospect_of(change), change.workspace
    note, credit = prospect.note, Credit(agent=change.agent, kept_by=kept_by)
    if prospect.clashes and text is None:
        raise Conflict(
            "The note has changed in the same lines since. Edit the result, then keep it.",
            code="clash",
        )
    if change.kind == Kind.MOVE and note:
        owner, move = note.agent, moved(actor, note, to=change.path)
        access.require_writer(actor, workspace, move.place)
        carry_out(actor, workspace, [move], credit=credit)
        if owner:
            keep_learning_notes(owner)
    else:
        text = prospect.text if text is None else text
        written = draft(actor, workspace, note, path=note.path if note else change.path, text=text)
        access.require_writer(actor, workspace, written.place)
        note = written.save(actor, action="edited" if note else "created", credit=credit)
    _close(actor, change, status=Status.KEPT)
    return note


def _settling(actor: Actor, change: NoteChange) -> NoteChange:
    require_person(actor)
    lock(change.workspace)
    change = one(NoteChange.objects.visible_to(actor), pk=change.pk)
    for project in (change.project, change.note.project if change.note else None):
        if project:
            require_project_role(actor, project, ProjectRole.WRITE)
    return change


def _close(actor: Actor, change: NoteChange, *, status: str) -> None:
    """With the same change from other runs."""
    same = change.workspace.note_changes.waiting().filter(digest=change.digest)
    same.update(status=status, text="")
    journal.record(actor, f"note.change_{status}", change, workspace_id=change.workspace_id)

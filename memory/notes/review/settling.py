"""Keeps or dismisses what an agent proposed, on the note as it is by then."""

from dataclasses import dataclass

from django.db import transaction

from memory.models import Note, NoteChange, NoteVersion
from memory.notes import access, paths
from memory.notes.actions.drafts import (
    Credit,
    checked_note_text,
    draft,
    require_version,
    with_addition,
)
from memory.notes.actions.relinking import carry_out, moved
from memory.notes.learned import keep_learning_notes
from memory.notes.merging import OURS, merge
from memory.notes.properties import read_document, with_property
from workspaces import journal
from workspaces.access import one, require_person
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.locks import lock

Kind, Status = NoteChange.Kind, NoteChange.Status
AS_IT_IS = "the note as it is now"


@dataclass(frozen=True, kw_only=True)
class Prospect:
    """What keeping a change would do now."""

    note: Note | None
    text: str
    clashes: int = 0


def prospect_of(change: NoteChange) -> Prospect:
    versions = NoteVersion.objects.filter(note=change.note_id, number=change.version)
    base = versions.values_list("text", flat=True).first()
    return prospect_on(change, note=note_of(change), base=base or "")


def note_of(change: NoteChange) -> Note | None:
    """A note that has since been made at its path counts, if it is of the same project."""
    namesakes = change.workspace.notes.filter(key=paths.key_of(change.path), project=change.project)
    return change.note or namesakes.first()


def prospect_on(change: NoteChange, *, note: Note | None, base: str) -> Prospect:
    """`base` is the text that the agent had read."""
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
    labels = (AS_IT_IS, f"what {change.agent} proposed")
    merged = merge(base=base, ours=now, theirs=change.text, labels=labels)
    return Prospect(note=note, text=merged.text, clashes=merged.clashes)


@transaction.atomic
def keep_change(
    *, actor: Actor, change: NoteChange, text: str | None = None, version: int | None = None
) -> None:
    """`text` is the reviewer's own wording of the whole note, as edited at `version`."""
    change = _settling(actor, change)
    if change.status == Status.DISMISSED:
        raise Conflict("This change has been dismissed.", code="dismissed")
    if text is not None:
        text = _checked_wording(change, text)
    if change.status == Status.WAITING:
        if version is not None:
            require_version(note_of(change), version)
        apply_change(actor, change, text=text)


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
    prospect = prospect_of(change) if text is None else Prospect(note=note_of(change), text=text)
    note, workspace = prospect.note, change.workspace
    credit = Credit(agent=change.agent, kept_by=kept_by)
    if prospect.clashes:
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
        path = note.path if note else change.path
        written = draft(actor, workspace, note, path=path, text=prospect.text)
        access.require_writer(actor, workspace, written.place)
        note = written.save(actor, action="edited" if note else "created", credit=credit)
    _close(actor, change, status=Status.KEPT)
    return note


def _checked_wording(change: NoteChange, text: str) -> str:
    if change.status == Status.KEPT:
        raise Conflict("This change has been kept already. Edit the note instead.", code="kept")
    if change.kind == Kind.MOVE:
        raise Invalid("A move has no text to edit.", field="text")
    if OURS + AS_IT_IS in text:
        raise Invalid(
            f"A clash is still marked, from the line {OURS}{AS_IT_IS}. Choose what stays, and "
            "remove the marks.",
            field="text",
        )
    return checked_note_text(text)


def _settling(actor: Actor, change: NoteChange) -> NoteChange:
    require_person(actor)
    lock(change.workspace)
    change = one(NoteChange.objects.visible_to(actor), pk=change.pk)
    access.require_reviewer(actor, change)
    return change


def _close(actor: Actor, change: NoteChange, *, status: str) -> None:
    """With the same change from other runs."""
    same = change.workspace.note_changes.waiting().filter(digest=change.digest)
    same.update(status=status, text="")
    journal.record(actor, f"note.change_{status}", change, workspace_id=change.workspace_id)

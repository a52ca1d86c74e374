"""Writes, restores and deletes notes. What an agent writes goes the way of `proposing`."""

from django.db import transaction

from memory.models import Note, NoteChange
from memory.notebook.editing import add_to_notebook, edit_notebook
from memory.notes import access, paths
from memory.notes.actions.drafts import checked_note_text, draft, require_version, with_addition
from memory.notes.history import text_to_restore
from memory.notes.learned import keep_learning_notes
from memory.notes.review.proposing import propose_text
from workspaces import journal
from workspaces.access import one, require_person, require_workspace_role
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import Workspace
from workspaces.roles import WorkspaceRole


def write_note(
    *, actor: Actor, workspace: Workspace, path: str, text: str, version: int | None = None
) -> Note | NoteChange:
    """`version` is the one that was edited, and none for a new note. A change is one that waits."""
    path, text = paths.checked_path(path), checked_note_text(text)
    with transaction.atomic():
        note = _locked(actor, workspace, path)
        if note and note.is_notebook and note.project:
            return edit_notebook(actor=actor, project=note.project, text=text, version=version or 0)
        if note:
            access.require_writer(actor, workspace, note)
        if actor.is_agent:
            return propose_text(actor, workspace, note, path=path, text=text, version=version)
        if note is None or note.text != text:
            require_version(note, version)
        return _save(actor, workspace, note, path=path, text=text)


def append_to_note(
    *, actor: Actor, workspace: Workspace, path: str, text: str
) -> Note | NoteChange:
    """The note is made if it is missing. A repeat adds nothing."""
    path, text = paths.checked_path(path), checked_note_text(text)
    with transaction.atomic():
        note = _locked(actor, workspace, path)
        if note and note.is_notebook and note.project:
            return add_to_notebook(actor=actor, project=note.project, text=text)
        if note:
            access.require_writer(actor, workspace, note)
        if actor.is_agent:
            return propose_text(actor, workspace, note, path=path, text=text, appends=True)
        longer = with_addition(note.text if note else "", text)
        return _save(actor, workspace, note, path=path, text=longer)


def restore_note(*, actor: Actor, note: Note, number: int, version: int) -> Note | NoteChange:
    """Its text, as a new version. The note stays where it is now."""
    text = text_to_restore(note, one(access.history_of(actor, note), number=number))
    return write_note(
        actor=actor, workspace=note.workspace, path=note.path, text=text, version=version
    )


@transaction.atomic
def delete_note(
    *, actor: Actor, workspace: Workspace, path: str, version: int | None = None
) -> None:
    """With its history. Briefings that held it show it as removed."""
    lock(workspace)
    note = access.get_note(actor, workspace, path)
    require_person(actor)
    access.require_writer(actor, workspace, note)
    if note.is_notebook:
        raise Conflict("A notebook stays with its project. Empty it instead.", code="is_notebook")
    if version is not None:
        require_version(note, version)
    journal.record(actor, "note.deleted", note, workspace_id=workspace.pk)
    note.delete()
    if note.agent:
        keep_learning_notes(note.agent)


def _locked(actor: Actor, workspace: Workspace, path: str) -> Note | None:
    if actor.is_agent:
        access.writing_agent(actor, workspace)
    lock(workspace)
    note = access.find_note(actor, workspace, path)
    if note is None:
        require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    return note


def _save(actor: Actor, workspace: Workspace, note: Note | None, *, path: str, text: str) -> Note:
    written = draft(actor, workspace, note, path=note.path if note else path, text=text)
    access.require_writer(actor, workspace, written.place)
    return written.save(actor, action="edited" if note else "created")

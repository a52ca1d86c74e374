"""A note as it would be after a write, checked but not stored. The caller holds the lock."""

from dataclasses import dataclass

from django.conf import settings

from memory.models import Note
from memory.notes import belonging, paths
from memory.notes.belonging import Belonging
from memory.notes.notebook import is_notebook_path
from memory.notes.storing import store
from workspaces import journal
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.models import Agent, Workspace
from workspaces.validation import refuse_secrets


@dataclass(frozen=True, kw_only=True)
class Credit:
    """Whose words a version holds, when they are not its editor's."""

    agent: Agent | None = None
    kept_by: str = ""


@dataclass(frozen=True, kw_only=True)
class Draft:
    note: Note  # as it is now; at version 0 if it is new
    path: str
    text: str
    place: Belonging

    @property
    def changes_nothing(self) -> bool:
        note = self.note
        return bool(note.version) and (note.path, note.text) == (self.path, self.text)

    def save(self, actor: Actor, *, action: str, credit: Credit | None = None) -> Note:
        note, credit = self.note, credit or Credit()
        if not self.changes_nothing:
            note.path, note.text, note.client = self.path, self.text, self.place.client
            note.project, note.agent = self.place.project, self.place.agent
            store(note, editor=actor.user, agent=credit.agent, kept_by=credit.kept_by)
            journal.record(
                actor, f"note.{action}", note, workspace_id=note.workspace_id, version=note.version
            )
        return note


def draft(actor: Actor, workspace: Workspace, note: Note | None, *, path: str, text: str) -> Draft:
    """`path` and `text` have been checked."""
    place = belonging.of_note(actor, workspace, path=path, text=text, present=note)
    if note is None or note.key != paths.key_of(path):
        require_free(workspace, path)
    if note is None and workspace.notes.count() >= (most := settings.LIMITS.notes_per_workspace):
        raise Conflict(f"This workspace is full: the limit is {most:,} notes.", code="full")
    return Draft(note=note or Note(workspace=workspace), path=path, text=text, place=place)


def require_free(workspace: Workspace, path: str) -> None:
    if is_notebook_path(path):
        raise Conflict("That path is kept for a project's notebook.", code="taken", field="path")
    if workspace.notes.filter(key=paths.key_of(path)).exists():
        raise Conflict("A note has that path. Choose another.", code="taken", field="path")


def require_version(note: Note | None, version: int | None) -> None:
    if note is None and version:
        raise Conflict(
            "This note has been moved or deleted. Nothing was saved.", code="old_version"
        )
    if note and version != note.version:
        edited = f"this edit is of version {version}" if version else "this edit names none"
        raise Conflict(
            f"A note with that path is at version {note.version}, and {edited}. Nothing was saved.",
            code="old_version",
        )


def checked_note_text(text: str) -> str:
    """Spaces at either end stay, since Markdown gives them meaning."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise Invalid("The note holds a NUL character.", field="text")
    if len(text) > (limit := settings.LIMITS.note_chars):
        raise Invalid(
            f"The note has {len(text):,} characters. The limit is {limit:,}.",
            code="too_long",
            field="text",
        )
    refuse_secrets(text, field="text")
    return text


def with_addition(text: str, addition: str) -> str:
    """At the end, once. An item goes on with a list, and anything else starts a paragraph."""
    addition = addition.strip("\n").rstrip()
    if not addition.strip():
        raise Invalid("There is nothing to add.", field="text")
    if f"\n{addition}\n" in f"\n{text}\n":
        return text
    last_line = text.rstrip().rpartition("\n")[2]
    gap = "\n" if addition.startswith("- ") and last_line.startswith("- ") else "\n\n"
    return checked_note_text(f"{text.rstrip()}{gap if text.strip() else ''}{addition}\n")

"""What an agent writes to a note waits for a person, unless the workspace's policy keeps it."""

from typing import Any

from django.conf import settings
from django.db import transaction

from memory.actions.sources import run_of_token
from memory.models import Note, NoteChange
from memory.models.notes import client_key_of
from memory.notes import access, belonging, paths
from memory.notes.actions.drafts import (
    Draft,
    checked_note_text,
    draft,
    require_version,
    with_addition,
)
from memory.notes.properties import read_document, with_property
from memory.notes.review.policy import apply_policy
from workspaces import journal
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Conflict, Forbidden
from workspaces.locks import lock
from workspaces.models import Agent, Project, Workspace

Kind, Status = NoteChange.Kind, NoteChange.Status


def propose_text(
    actor: Actor,
    workspace: Workspace,
    note: Note | None,
    *,
    path: str,
    text: str,
    version: int | None = None,
    appends: bool = False,
) -> Note | NoteChange:
    """Part of a write or an addition."""
    path = note.path if note else path
    access.require_writer(actor, workspace, belonging.of_path(workspace, path))
    whole = with_addition(note.text if note else "", text) if appends else text
    whole = _tied(actor, note, path=path, text=whole)
    wish = draft(actor, workspace, note, path=path, text=whole)
    _require_same_ties(actor, wish)
    if wish.changes_nothing:
        return wish.note
    if appends:
        return _propose(actor, wish, kind=Kind.APPEND, text=text)
    require_version(note, version)
    return _propose(actor, wish, kind=Kind.WRITE, text=whole)


@transaction.atomic
def propose_addition_for(
    agent: Agent, *, actor: Actor, project: Project, path: str, text: str
) -> Note | NoteChange:
    """A person's words, in a place that an agent chose. A new note belongs to the project."""
    lock(workspace := project.workspace)
    note, text = access.find_note(actor, workspace, path), checked_note_text(text)
    whole = with_addition(note.text if note else "", text)
    whole = whole if note else with_property(whole, "project", project.slug)
    wish = draft(actor, workspace, note, path=note.path if note else path, text=whole)
    access.require_writer(actor, workspace, wish.place)
    if wish.changes_nothing:
        return wish.note
    return _propose(actor, wish, kind=Kind.APPEND, text=text, agent=agent, home=project)


def propose_move(actor: Actor, wish: Draft) -> Note | NoteChange:
    """Part of a move."""
    _require_same_ties(actor, wish)
    return wish.note if wish.changes_nothing else _propose(actor, wish, kind=Kind.MOVE, text="")


def _tied(actor: Actor, note: Note | None, *, path: str, text: str) -> str:
    """What a run writes belongs to its project, and a note keeps the ties that it has."""
    home, document = actor.confined_to, read_document(text)
    project = note.project if note else home if home and not home.is_default else None
    is_general = note is None and paths.name_of(path) == paths.GENERAL
    if is_general and project:
        raise Forbidden(f"A run in {project.slug} cannot start the general note. Use another name.")
    if note and not read_document(note.text).project:
        project = None  # its folder says so
    if project and not document.project:
        text = with_property(text, "project", project.slug)
    if note and (client := read_document(note.text).client) and not document.client:
        text = with_property(text, "client", client)
    return text


def _require_same_ties(actor: Actor, wish: Draft) -> None:
    home, client = actor.confined_to, wish.place.client.casefold()
    if home and client not in ("", client_key_of(home)):
        raise Forbidden("A run cannot write a note for another project's client.")
    if wish.note.version and wish.note.project not in (None, wish.place.project):
        raise Forbidden("Only a person can take a note out of its project.")


def _propose(
    actor: Actor,
    wish: Draft,
    *,
    kind: str,
    text: str,
    agent: Agent | None = None,
    home: Project | None = None,
) -> Note | NoteChange:
    """`agent` and `home` say whose it is and from which project, where the actor does not."""
    note, workspace, run = wish.note, wish.note.workspace, run_of_token(actor)
    subject = note.pk if note.version else wish.place.project and wish.place.project.pk
    fingerprint = digest(f"{kind}\n{subject}\n{paths.key_of(wish.path)}\n{text.strip()}")
    same = workspace.note_changes.filter(digest=fingerprint)
    if same.filter(status=Status.DISMISSED).exists():
        raise Conflict("A reviewer dismissed this change.", code="dismissed")
    source: dict[str, Any] = {"user": actor.user, "run_id": run.run_id if run else None}
    if again := same.waiting().filter(**source).first():
        return again
    if workspace.note_changes.waiting().count() >= (most := settings.LIMITS.waiting_note_changes):
        raise Conflict(f"{most} changes to notes already wait for review.", code="full")
    change = workspace.note_changes.create(
        kind=kind,
        note=note if note.version else None,
        version=note.version,
        path=wish.path,
        project=wish.place.project,
        text=text,
        digest=fingerprint,
        session=run.session if run else None,
        agent=agent or access.writing_agent(actor, workspace),
        from_project=home or actor.confined_to,
        **source,
    )
    journal.record(actor, "note.change_proposed", change, workspace_id=workspace.pk, kind=kind)
    return apply_policy(change) or change

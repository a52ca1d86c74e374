"""Renames and moves notes, and makes, moves and deletes folders."""

from itertools import chain

from django.db import transaction
from django.db.models import Q, QuerySet

from memory.models import Folder, Note, NoteChange
from memory.notes import access, belonging, paths
from memory.notes.actions.relinking import carry_out, moved
from memory.notes.learned import keep_learning_notes
from memory.notes.review.proposing import propose_move
from memory.notes.storing import add_folders, spelled_alike
from workspaces import journal
from workspaces.access import require_person
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Conflict, Invalid, NotFound
from workspaces.locks import lock
from workspaces.models import Agent, Workspace


@transaction.atomic
def move_note(*, actor: Actor, workspace: Workspace, path: str, to: str) -> Note | NoteChange:
    """The lead may also take a note out of another agent's folder."""
    is_lead = actor.is_agent and access.writing_agent(actor, workspace).is_lead
    lock(workspace)
    note = access.get_note(actor, workspace, path)
    source = belonging.Belonging(project=note.project) if is_lead else note
    access.require_writer(actor, workspace, source)
    move = moved(actor, note, to=paths.checked_path(to))
    access.require_writer(actor, workspace, move.place)
    if actor.is_agent:
        return propose_move(actor, move)
    owner = note.agent
    carry_out(actor, workspace, [move])
    if owner:
        keep_learning_notes(owner)
    return note


@transaction.atomic
def create_folder(*, actor: Actor, workspace: Workspace, path: str) -> Folder:
    lock(workspace)
    path = _writable_folder(actor, workspace, path)
    add_folders(workspace, [*paths.folders_above(path), path])
    folder = workspace.folders.get(key=paths.key_of(path))
    if not folder.shows_empty:
        folder.shows_empty = True
        folder.save(update_fields=["shows_empty"])
        journal.record(actor, "folder.created", folder, workspace_id=workspace.pk)
    return folder


@transaction.atomic
def move_folder(*, actor: Actor, workspace: Workspace, path: str, to: str) -> Folder:
    """Into an existing folder, it merges. Notes that the actor cannot see stay behind."""
    lock(workspace)
    folder, to = _movable_folder(actor, workspace, path), _writable_folder(actor, workspace, to)
    if paths.is_within(to, folder.path):
        raise Invalid("A folder cannot go into itself.", field="path")
    _relocate(actor, workspace, old=folder.path, new=to)
    journal.record(actor, "folder.moved", folder, workspace_id=workspace.pk)
    return workspace.folders.get(key=paths.key_of(to))


@transaction.atomic
def delete_folder(*, actor: Actor, workspace: Workspace, path: str) -> int:
    """With the notes that the actor sees in it. Returns how many those were."""
    lock(workspace)
    folder = _movable_folder(actor, workspace, path)
    notes = notes_within(actor, workspace, folder.path)
    for note in notes:
        access.require_writer(actor, workspace, note)
    journal.record(actor, "folder.deleted", folder, workspace_id=workspace.pk, notes=len(notes))
    for note in notes:
        note.delete()
    _folders_from(actor, workspace, folder.path).delete()
    _keep_folders_in_use(workspace, folder.path)
    return len(notes)


def follow_rename(agent: Agent, *, old_folder: str) -> None:
    """Part of renaming an agent: its folder takes the new name."""
    if (new := paths.folder_of(agent)) != old_folder:
        _relocate(SYSTEM, agent.workspace, old=old_folder, new=new)
        for change in agent.workspace.note_changes.waiting():
            if paths.is_within(change.path, old_folder):
                change.path = f"{new}/{change.path.split('/', 2)[2]}"
                change.save(update_fields=["path"])


def notes_within(actor: Actor, workspace: Workspace, folder: str) -> list[Note]:
    inside = workspace.notes.visible_to(actor).filter(key__startswith=f"{paths.key_of(folder)}/")
    return list(inside.select_related("project", "agent"))


def _relocate(actor: Actor, workspace: Workspace, *, old: str, new: str) -> None:
    def renamed(path: str) -> str:
        return paths.checked_path("/".join([new, *path.split("/")[old.count("/") + 1 :]]))

    folders = _folders_from(actor, workspace, old)
    made_by_people = [renamed(folder.path) for folder in folders if folder.shows_empty]
    folders.delete()  # first, or a change of case would be spelled back
    moves = []
    for note in notes_within(actor, workspace, old):
        access.require_writer(actor, workspace, note)
        moves.append(moved(actor, note, to=renamed(note.path)))
        access.require_writer(actor, workspace, moves[-1].place)
    carry_out(actor, workspace, moves)
    for move in moves:
        add_folders(workspace, paths.folders_above(move.path))
    for path in made_by_people:
        create_folder(actor=actor, workspace=workspace, path=path)
    _keep_folders_in_use(workspace, old)


def _keep_folders_in_use(workspace: Workspace, folder: str) -> None:
    """For the notes that stayed behind, since the actor could not see them."""
    left = workspace.notes.filter(key__startswith=f"{paths.key_of(folder)}/")
    above = map(paths.folders_above, left.values_list("path", flat=True))
    add_folders(workspace, chain.from_iterable(above))


def _folders_from(actor: Actor, workspace: Workspace, path: str) -> QuerySet[Folder]:
    key = paths.key_of(path)
    return workspace.folders.visible_to(actor).filter(Q(key=key) | Q(key__startswith=f"{key}/"))


def _writable_folder(actor: Actor, workspace: Workspace, path: str) -> str:
    require_person(actor)
    access.require_writer(actor, workspace, belonging.Belonging())
    path = spelled_alike(workspace, paths.checked_path(path))
    place = belonging.of_folder(workspace, path)
    belonging.require_readable(actor, place)
    access.require_writer(actor, workspace, place)
    return path


def _movable_folder(actor: Actor, workspace: Workspace, path: str) -> Folder:
    key = paths.key_of(paths.checked_path(path))
    folder = workspace.folders.visible_to(actor).filter(key=key).first()
    is_root = key in map(paths.key_of, paths.ROOTS)
    if is_root or (folder and key.count("/") == 1 and (folder.project or folder.agent)):
        raise Conflict("This folder keeps its name and its place.", code="fixed", field="path")
    if folder is None or not _shows(actor, folder):
        raise NotFound("There is no such folder, or you cannot see it.")
    _writable_folder(actor, workspace, folder.path)
    return folder


def _shows(actor: Actor, folder: Folder) -> bool:
    notes = folder.workspace.notes.visible_to(actor).filter(key__startswith=f"{folder.key}/")
    folders = _folders_from(actor, folder.workspace, folder.path)
    return notes.exists() or folders.filter(shows_empty=True).exists()

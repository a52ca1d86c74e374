"""Makes folders, and renames, moves and deletes. The tree shows these forms as dialogs."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from memory.notebook.forms import VersionForm
from memory.notes import access, moving, paths, writing
from memory.notes.resolving import backlinks_of
from memory.notes.tree import Tree
from memory.notes.views.entering import folder_address, members_note, members_workspace
from memory.notes.views.forms import CountForm, PlaceForm, place_of, refuse_on
from workspaces.errors import Conflict, Refusal
from workspaces.models import Workspace
from workspaces.web.forms import chosen, posted
from workspaces.web.request import Request


def new_folder(request: Request, workspace: str) -> HttpResponse:
    found = members_workspace(request, workspace)

    def create(path: str) -> str:
        folder = moving.create_folder(actor=request.actor, workspace=found, path=path)
        return folder_address(found, folder.path)

    return _ask_for_place(request, found, create, kind="", path=request.GET.get("path", ""))


def move_note(request: Request, workspace: str, path: str) -> HttpResponse:
    note = members_note(request, workspace, path)
    access.require_writer(request.actor, note.workspace, note)

    def move(to: str) -> str:
        moving.move_note(actor=request.actor, workspace=note.workspace, path=note.path, to=to)
        moved = access.get_note(request.actor, note.workspace, to)
        _say_moved(request, old=note.path, new=moved.path)
        return moved.get_absolute_url()

    return _ask_for_place(request, note.workspace, move, kind="note", path=note.path)


def move_folder(request: Request, workspace: str, path: str) -> HttpResponse:
    found = members_workspace(request, workspace)
    path = Tree(request.actor, found).folder(path).path

    def move(to: str) -> str:
        folder = moving.move_folder(actor=request.actor, workspace=found, path=path, to=to)
        _say_moved(request, old=path, new=folder.path)
        return folder_address(found, folder.path)

    return _ask_for_place(request, found, move, kind="folder", path=path)


def delete_note(request: Request, workspace: str, path: str) -> HttpResponse:
    note = members_note(request, workspace, path)
    found, is_stale = note.workspace, False
    access.require_writer(request.actor, found, note)
    if (sent := posted(request)) is not None:
        version = chosen(VersionForm(sent))["version"]
        try:
            writing.delete_note(actor=request.actor, workspace=found, path=path, version=version)
        except Conflict as conflict:
            if not (is_stale := conflict.code == "old_version"):
                raise
        else:
            return _deleted(request, found, note.path)
    context = {"workspace": found, "note": note, "current": note.path, "is_stale": is_stale}
    context["links"] = len(backlinks_of(request.actor, note))
    return render(request, "notes/delete_note.html", context, status=409 if is_stale else 200)


def delete_folder(request: Request, workspace: str, path: str) -> HttpResponse:
    found = members_workspace(request, workspace)
    tree = Tree(request.actor, found)
    path = tree.folder(path).path
    notes, sent = tree.count_within(path), posted(request)
    if sent is not None and chosen(CountForm(sent))["notes"] == notes:
        moving.delete_folder(actor=request.actor, workspace=found, path=path)
        return _deleted(request, found, path)
    context = {"workspace": found, "tree": tree, "current": f"{path}/", "path": path}
    context |= {"notes": notes, "is_stale": sent is not None}
    return render(request, "notes/delete_folder.html", context, status=409 if sent else 200)


def _ask_for_place(
    request: Request, workspace: Workspace, act: Callable[[str], str], *, kind: str, path: str
) -> HttpResponse:
    """`act` takes the chosen path, and returns where to go. `kind` is of what moves, if any."""
    tree, status = Tree(request.actor, workspace), 200
    form_with = partial(PlaceForm, tree=tree, apart_from=path if kind == "folder" else "")
    form = form_with(posted(request), initial=place_of(path))
    if form.is_valid():
        try:
            return redirect(act(form.path))
        except Refusal as refusal:
            status = refuse_on(form, refusal)
    context = {"workspace": workspace, "tree": tree, "form": form, "kind": kind, "path": path}
    context["current"] = f"{path}/" if kind == "folder" else path
    return render(request, "notes/place.html", context, status=status)


def _say_moved(request: Request, *, old: str, new: str) -> None:
    if old != new:
        messages.success(request, f"{old} is now {new}.")


def _deleted(request: Request, workspace: Workspace, path: str) -> HttpResponse:
    """A folder may have gone with its last note."""
    messages.success(request, f"{path} is deleted.")
    folders = set(Tree(request.actor, workspace).folders)
    left = [folder for folder in paths.folders_above(path) if folder in folders]
    return redirect(folder_address(workspace, left[-1] if left else ""))

"""The editor. Whatever stops a save, it comes back with what was typed."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render

from memory.models import Note
from memory.notes import access, paths
from memory.notes.tree import Tree
from memory.notes.views import conflicts
from memory.notes.views.entering import members_note, members_workspace, note_context
from memory.notes.views.forms import EditForm, NewNoteForm, place_of, refuse_on
from memory.notes.writing import write_note
from workspaces.errors import Conflict, Refusal
from workspaces.models import Workspace
from workspaces.web.forms import posted
from workspaces.web.request import Request


def new(request: Request, workspace: str) -> HttpResponse:
    """`?path=` fills in the place: a folder's, with a last slash, or that of a missing note."""
    found = members_workspace(request, workspace)
    tree = Tree(request.actor, found)
    form = NewNoteForm(posted(request), initial=place_of(request.GET.get("path", "")), tree=tree)
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            return _save(request, found, path=form.path, text=form.cleaned_data["text"])
        except Refusal as refusal:
            taken = Conflict("A note has that path. Choose another.", field="path")
            status = refuse_on(form, taken if refusal.code == "old_version" else refusal)
    return _new_editor(request, found, form, status=status, tree=tree)


def edit(request: Request, workspace: str, path: str) -> HttpResponse:
    found, form = members_workspace(request, workspace), EditForm(posted(request))
    if not form.is_bound:
        note = members_note(request, workspace, path)
        access.require_writer(request.actor, found, note)
        form = EditForm(initial=_at_present(note, text=note.text))
        return _editor(request, note, form)

    is_valid = form.is_valid()
    edited = _edited_note(request, found, path=path, form=form)
    if edited is None:
        return _gone(request, found, path=path)
    if not is_valid:
        return _editor(request, edited, form, status=400)
    text, version = form.cleaned_data["text"], form.cleaned_data["version"]
    try:
        conflicts.require_settled(text)
        return _save(request, found, path=edited.path, text=text, version=version)
    except Refusal as refusal:
        if refusal.code != "old_version":
            return _editor(request, edited, form, status=refuse_on(form, refusal))

    # Read again, since the other save may have landed during this one.
    if (edited := _edited_note(request, found, path=path, form=form)) is None:
        return _gone(request, found, path=path)
    overlap = conflicts.overlap_of(request.actor, edited, text=text, version=version)
    form = EditForm(initial=_at_present(edited, text=overlap.merged.text))
    return _editor(request, edited, form, status=409, overlap=overlap)


def _edited_note(
    request: Request, workspace: Workspace, *, path: str, form: EditForm
) -> Note | None:
    if pk := form.cleaned_data.get("note"):
        return access.readable_notes(request.actor, workspace).filter(pk=pk).first()
    return access.get_note(request.actor, workspace, path)


def _at_present(note: Note, *, text: str) -> dict[str, Any]:
    return {"text": text, "version": note.version, "note": note.pk if note.version else None}


def _save(
    request: Request, workspace: Workspace, *, path: str, text: str, version: int | None = None
) -> HttpResponse:
    note = write_note(
        actor=request.actor, workspace=workspace, path=path, text=text, version=version
    )
    return redirect("note", workspace.slug, note.path)


def _gone(request: Request, workspace: Workspace, *, path: str) -> HttpResponse:
    tree, typed = Tree(request.actor, workspace), {"text": request.POST.get("text", "")}
    form = NewNoteForm(initial=place_of(path) | typed, tree=tree)
    return _new_editor(request, workspace, form, status=409, tree=tree, gone=paths.name_of(path))


def _editor(
    request: Request, note: Note, form: EditForm, *, status: int = 200, **more: Any
) -> HttpResponse:
    limits = settings.LIMITS
    form.fields["text"].widget.attrs["autofocus"] = status == 200
    context = note_context(request, note) | _typed(form, is_unsaved=status != 200) | more
    context["limit"] = limits.notebook_chars if note.is_notebook else limits.note_chars
    return render(request, "notes/edit.html", context, status=status)


def _new_editor(
    request: Request, workspace: Workspace, form: NewNoteForm, *, status: int, **more: Any
) -> HttpResponse:
    context = _typed(form, is_unsaved=request.method == "POST") | more
    context |= {"workspace": workspace, "limit": settings.LIMITS.note_chars}
    context["current"] = f"{form['folder'].value() or ''}/"
    return render(request, "notes/new.html", context, status=status)


def _typed(form: EditForm | NewNoteForm, *, is_unsaved: bool) -> dict[str, Any]:
    text = (form["text"].value() or "").replace("\r\n", "\n")
    return {"form": form, "used": len(text), "is_unsaved": is_unsaved}

"""The notebook's pages."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from memory.models import Note, Status
from memory.notebook import access
from memory.notebook.editing import edit_notebook, restore_notebook
from memory.notebook.forms import NotebookForm, RestoreForm
from memory.notes.history import changes_in
from memory.notes.rendering import rendered
from sessions.transcripts.diffs import diff_lines
from workspaces.access import get_project
from workspaces.errors import Conflict
from workspaces.models import Project
from workspaces.paging import page_of
from workspaces.web.forms import chosen, posted, refusals_on
from workspaces.web.request import Request

VERSIONS_PER_PAGE = 20


@login_not_required
@require_safe
def read(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    lines = found.memories.visible_to(request.actor).filter(for_notebook=True)
    note = access.get_notebook(request.actor, found)
    context = _context(found, note) | {
        "body": rendered(request.actor, note).html,
        "waiting": lines.having(Status.CANDIDATE).count(),
        "kept_by_rule": lines.having(Status.KEPT).exclude(kept_by=""),
    }
    return render(request, "memory/notebook.html", context)


def edit(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    access.require_notebook_editor(request.actor, found)
    note = access.get_notebook(request.actor, found)
    form = NotebookForm(posted(request), initial={"text": note.text, "version": note.version})
    if form.is_valid():
        with refusals_on(form):
            try:
                edit_notebook(actor=request.actor, project=found, **form.cleaned_data)
            except Conflict:
                return _conflict(request, found, **form.cleaned_data)
            messages.success(request, "Saved. The next briefing holds it.")
            return redirect(_address(found))
    return render(request, "memory/notebook_edit.html", _editor(found, note, form))


@require_safe
def history(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    versions = access.history_of(request.actor, found)
    page = page_of(versions, request.GET, size=VERSIONS_PER_PAGE)
    context = _context(found, access.get_notebook(request.actor, found))
    context |= {"page": page, "changes": changes_in(page.rows, among=versions)}
    return render(request, "memory/notebook_history.html", context)


@require_POST
def restore(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    access.require_notebook_editor(request.actor, found)
    choice = chosen(RestoreForm(request.POST))
    restore_notebook(actor=request.actor, project=found, **choice)
    messages.success(request, f"Version {choice['number']} is restored.")
    return redirect(_address(found))


def _conflict(request: Request, project: Project, *, text: str, version: int) -> HttpResponse:
    """Shows what the other person saved. Saving from this page replaces that."""
    note = access.get_notebook(request.actor, project)
    edited = note.versions.filter(number=version).first()
    form = NotebookForm(initial={"text": text, "version": note.version})
    context = _editor(project, note, form) | {
        "is_conflict": True,
        "diff": list(diff_lines(old=edited.text if edited else "", new=note.text)),
    }
    return render(request, "memory/notebook_edit.html", context, status=409)


def _editor(project: Project, note: Note, form: NotebookForm) -> dict[str, Any]:
    typed = (form["text"].value() or "").replace("\r\n", "\n")
    return _context(project, note) | {"form": form, "used": len(typed)}


def _context(project: Project, note: Note) -> dict[str, Any]:
    limit = settings.LIMITS.notebook_chars
    return {"workspace": project.workspace, "project": project, "note": note, "limit": limit}


def _address(project: Project) -> str:
    return reverse("project-notebook", args=[project.workspace.slug, project.slug])

"""A note's history, and the way back to an earlier text."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from memory.notebook.forms import RestoreForm
from memory.notes.access import history_of
from memory.notes.history import changes_in
from memory.notes.views.entering import members_note, note_context
from memory.notes.writing import restore_note
from workspaces.errors import Conflict, Invalid
from workspaces.paging import page_of
from workspaces.web.forms import chosen
from workspaces.web.request import Request

VERSIONS_PER_PAGE = 20


@require_safe
def history(request: Request, workspace: str, path: str) -> HttpResponse:
    note = members_note(request, workspace, path)
    versions = history_of(request.actor, note)
    page = page_of(versions, request.GET, size=VERSIONS_PER_PAGE)
    context = {"page": page, "changes": changes_in(page.rows, among=versions)}
    return render(request, "notes/history.html", note_context(request, note) | context)


@require_POST
def restore(request: Request, workspace: str, path: str) -> HttpResponse:
    note = members_note(request, workspace, path)
    choice = chosen(RestoreForm(request.POST))
    try:
        restore_note(actor=request.actor, note=note, **choice)
    except (Conflict, Invalid) as refusal:
        again = "The note has changed since this page showed it. Look at its history again."
        cause = again if refusal.code == "old_version" else refusal.message
        messages.error(request, f"Not restored. {cause}")
        return redirect("note-history", workspace, note.path)
    messages.success(request, f"Version {choice['number']} is restored.")
    return redirect(note)

"""The pages that only read: the start, a folder, a note."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.notes.pages.entering import members_note, members_workspace, note_context
from workspaces.web.request import Request


@require_safe
def index(request: Request, workspace: str, path: str = "") -> HttpResponse:
    return render(request, "notes/base.html", {"workspace": members_workspace(request, workspace)})


@require_safe
def read(request: Request, workspace: str, path: str) -> HttpResponse:
    note = members_note(request, workspace, path)
    return render(request, "notes/base.html", note_context(request, note))

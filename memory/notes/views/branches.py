"""The tree beside every page of the notes, and the parts of it that load when a folder opens."""

from typing import Any
from urllib.parse import unquote

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from memory.notes import paths
from memory.notes.tree import Tree
from memory.notes.views.entering import members_workspace
from workspaces.models import Workspace
from workspaces.paging import number_in
from workspaces.web.request import Request

OPEN_FOLDERS = "open_folders"  # a cookie, which notes/rows.js writes
MOST_OPEN = 30


@require_safe
def branch(request: Request, workspace: str) -> HttpResponse:
    found = members_workspace(request, workspace)
    context = branch_context(
        request,
        found,
        Tree(request.actor, found),
        folder=request.GET.get("folder", ""),
        current=request.GET.get("current", ""),
        page=number_in(request.GET, "page", default=0, least=0),
    )
    return render(request, "notes/rows.html", context)


def branch_context(
    request: Request,
    workspace: Workspace,
    tree: Tree,
    *,
    folder: str = "",
    current: str = "",
    page: int = 0,
) -> dict[str, Any]:
    remembered = unquote(request.COOKIES.get(OPEN_FOLDERS, "")).split("|")[-MOST_OPEN:]
    opened = set(map(paths.key_of, remembered))
    return {
        "rows": list(
            tree.rows(tree.folder(folder).path, opened=opened, current=current, page=page)
        ),
        # Each is reversed once, since there may be a thousand rows.
        "top": reverse("notes", args=[workspace.slug]),
        "note_prefix": _prefix("note", workspace),
        "folder_prefix": _prefix("note-folder", workspace),
    }


def _prefix(route: str, workspace: Workspace) -> str:
    return reverse(route, args=[workspace.slug, "-"]).removesuffix("-")

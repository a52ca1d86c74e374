"""The start page, a folder's page, and what a search finds."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.notes import belonging, paths
from memory.notes.access import readable_notes
from memory.notes.search import search_notes
from memory.notes.tree import ROWS_AT_ONCE, Tree
from memory.notes.views.entering import members_workspace, trail_to
from workspaces.models import Workspace
from workspaces.paging import page_of
from workspaces.web.request import Request

HITS_PER_PAGE = 20
RECENT_NOTES = 8
PURPOSES = {
    paths.PROJECTS: "A folder for each project, as private as the project",
    paths.CLIENTS: "A folder for each client, given to runs in that client's projects",
    "Standards": "How the team works, given to the roles that a note names",
    "Decisions": "What was decided across projects, and why",
    paths.AGENTS: "Each agent's own notes, and what it has learned",
}


@require_safe
def start(request: Request, workspace: str) -> HttpResponse:
    found = members_workspace(request, workspace)
    if query := request.GET.get("q", "").replace("\0", " ").strip():
        hits = search_notes(request.actor, found, query=query)
        page = page_of(hits, request.GET, size=HITS_PER_PAGE)
        context = {"workspace": found, "query": query, "page": page, "count": len(hits)}
        return render(request, "notes/search.html", context)
    notes = readable_notes(request.actor, found).only("workspace", "path", "updated_at")
    context = _listing(request, found, "") | {
        "recent": notes.order_by("-updated_at")[:RECENT_NOTES]
    }
    return render(request, "notes/start.html", context)


@require_safe
def folder(request: Request, workspace: str, path: str) -> HttpResponse:
    found = members_workspace(request, workspace)
    context = _listing(request, found, path)
    path = context["folder"].path
    project = belonging.of_folder(found, path).project
    may_write = project is None or request.actor.can_write(project)
    context |= {"trail": trail_to(path), "current": f"{path}/", "purpose": PURPOSES.get(path)}
    context["can_change"] = may_write and path != paths.AGENTS
    return render(request, "notes/folder.html", context)


def _listing(request: Request, workspace: Workspace, path: str) -> dict[str, Any]:
    tree = Tree(request.actor, workspace)
    here = tree.folder(path)
    page = page_of(tree.entries_in(here.path), request.GET, size=ROWS_AT_ONCE)
    keys = [paths.key_of(entry.path) for entry in page.rows]
    changed = dict(workspace.notes.filter(key__in=keys).values_list("path", "updated_at"))
    entries = [
        {"entry": entry, "changed_at": changed.get(entry.path)}
        if entry.kind == "note"
        else {
            "entry": entry,
            "notes": tree.count_within(entry.path),
            "purpose": PURPOSES.get(entry.path),
        }
        for entry in page.rows
    ]
    return {"workspace": workspace, "tree": tree, "folder": here, "page": page, "listed": entries}

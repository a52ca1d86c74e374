"""The lists of a project's memory, or of the workspace's."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from memory import access
from memory.actions.remember import Remembered, remember
from memory.authors import add_credits
from memory.forms import SET_ASIDE, MemoryForm, SearchForm
from memory.models import Status
from memory.models.memories import FROM_FILES, MemoryQuerySet, having
from memory.notes.review.queue import changes_to_review, page_of_proposals
from memory.recall.searching import search
from memory.review.neighbours import add_neighbours
from workspaces.access import get_project, get_workspace, require_workspace_role
from workspaces.models import Project, Workspace
from workspaces.paging import page_of
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import chosen, posted, refusals_on
from workspaces.web.request import Request

Filters = dict[str, tuple[str, Q]]

KEPT_FILTERS: Filters = {
    "": ("All", Q()),
    "pinned": ("Pinned", Q(pinned=True)),
    "rule": ("Kept by a rule", ~Q(kept_by="")),
    "agent": ("For one agent", Q(audience__isnull=False)),
    "expiring": ("With an expiry date", Q(expires_at__isnull=False)),
}
REVIEW_FILTERS: Filters = {
    "": ("All", Q()),
    "runs": ("From runs and people", ~Q(origin__in=FROM_FILES)),
    "files": ("From the repository", Q(origin__in=FROM_FILES)),
    "flagged": ("Flagged", ~Q(flag="")),
}


@login_not_required
def kept(request: Request, workspace: str, project: str | None = None) -> HttpResponse:
    space, found = _scope(request, workspace, project)
    if request.method == "POST":
        access.require_write(request.actor, space, found)
    form = MemoryForm(posted(request), workspace=space)
    if form.is_valid():
        with refusals_on(form):
            added = remember(
                actor=request.actor, workspace=space, project=found, **form.cleaned_data
            )
            messages.success(request, _confirmation(added))
            return redirect(request.path)
    everywhere = space.memories.visible_to(request.actor).having(Status.KEPT)
    memories = everywhere.reaching(found) if found else everywhere.filter(project=None)
    context = _listing(request, space, found, memories, only=KEPT_FILTERS)
    if found is None:
        its_own = everywhere.filter(project=OuterRef("pk"))
        projects = space.projects.visible_to(request.actor).filter(Exists(its_own))
        context["kept_in_projects"] = projects.select_related("workspace")
    return render(request, "memory/kept.html", context | {"form": form})


@require_safe
def review(request: Request, workspace: str, project: str | None = None) -> HttpResponse:
    space, found = _members_scope(request, workspace, project)
    waiting = access.review_list(request.actor, space, found).order_by("created_at", "id")
    context = _listing(request, space, found, waiting, only=REVIEW_FILTERS)
    add_neighbours(request.actor, space, context["page"].rows)
    changes = changes_to_review(request.actor, space, found)
    context["proposals"] = page_of_proposals(request.actor, changes, request.GET.get("changes"))
    return render(request, "memory/review.html", context)


@require_safe
def unused(request: Request, workspace: str, project: str | None = None) -> HttpResponse:
    space, found = _members_scope(request, workspace, project)
    memories = (
        space.memories.visible_to(request.actor)
        .having(Status.KEPT)
        .filter(project=found, for_notebook=False, decision=None)
        .alias(idle_since=Coalesce("last_given_at", "created_at"))
        .order_by(F("idle_since"), "id")
    )
    only = {
        name: (f"For {days} days", Q(idle_since__lt=timezone.now() - timedelta(days=days)))
        for name, days in (("", 30), ("90", 90), ("180", 180))
    }
    return render(
        request, "memory/unused.html", _listing(request, space, found, memories, only=only)
    )


@require_safe
def set_aside(request: Request, workspace: str, project: str | None = None) -> HttpResponse:
    space, found = _members_scope(request, workspace, project)
    memories = space.memories.visible_to(request.actor).filter(project=found).having(*SET_ASIDE)
    only = {"": ("Any status", Q())} | {s.value: (str(s.label), having(s)) for s in SET_ASIDE}
    context = _listing(request, space, found, memories.filter(decision=None), only=only)
    return render(request, "memory/set_aside.html", context)


def _scope(
    request: Request, workspace: str, project: str | None
) -> tuple[Workspace, Project | None]:
    if project is None:
        return get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER), None
    found = get_project(request.actor, workspace, project)
    return found.workspace, found


def _members_scope(
    request: Request, workspace: str, project: str | None
) -> tuple[Workspace, Project | None]:
    space, found = _scope(request, workspace, project)
    require_workspace_role(request.actor, space, WorkspaceRole.MEMBER)
    return space, found


def _listing(
    request: Request,
    workspace: Workspace,
    project: Project | None,
    memories: MemoryQuerySet,
    *,
    only: Filters,
) -> dict[str, Any]:
    form = SearchForm(request.GET, only=only)
    query = chosen(form)
    memories = memories.filter(only[query["only"]][1]).select_related("project", "audience")
    if query["kind"]:
        memories = memories.filter(kind=query["kind"])
    page = page_of(search(memories, query=query["q"]) if query["q"] else memories, request.GET)
    add_credits(request.actor, page.rows)
    return {
        "workspace": workspace,
        "project": project,
        "search": form,
        "page": page,
        "can_change": access.can_write(request.actor, workspace, project),
    }


def _confirmation(added: Remembered) -> str:
    if not added.is_visible:
        return "This statement waits for a member's review."
    if added.memory.status == Status.RESTRICTED:
        return "This statement is restricted. You can keep it from Set aside."
    return "Kept. The next briefing can hold it." if added.is_new else "Kept. It was known already."

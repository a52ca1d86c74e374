from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sessions.search.forms import SearchForm
from workspaces.access import get_project, get_workspace
from workspaces.models import Project, Workspace
from workspaces.paging import page_of
from workspaces.web.request import Request

RESULTS_PER_PAGE = 20
RESULTS_PER_SESSION = 3


@login_not_required
@require_safe
def project_search(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    return _page(request, found, {"project": found})


@require_safe
def workspace_search(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    return _page(request, found, {"workspace": found})


def _page(request: Request, within: Project | Workspace, frame: dict[str, object]) -> HttpResponse:
    form = SearchForm(request.GET, actor=request.actor, within=within)
    context = frame | {"form": form}
    if form.is_valid() and form.cleaned_data["q"]:
        results = form.results().spread(each=RESULTS_PER_SESSION)
        context["page"] = page_of(results, request.GET, size=RESULTS_PER_PAGE)
        context["still_indexing"] = results.still_indexing
    return render(request, "sessions/search.html", context, status=400 if form.errors else 200)

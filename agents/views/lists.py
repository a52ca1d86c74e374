"""At work and Agent fleet."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import Exists, F, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from agents.filters import RunFilter
from agents.models import Run
from agents.models.runs import RunQuerySet
from billing.models import Usage
from billing.totals import total_of
from sessions.costs import add_usage
from sessions.models import Session
from workspaces.access import get_project, get_workspace
from workspaces.models import Workspace
from workspaces.paging import filtered, needed_for, page_of, recent_enough
from workspaces.roles import WorkspaceRole
from workspaces.web.request import Request

PAGE_SIZE = 50


@login_not_required
@require_safe
def at_work(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    context = _listing(request, found.runs.visible_to(request.actor))
    return render(request, "agents/at_work.html", context | {"project": found})


@require_safe
def fleet(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    runs = Run.objects.visible_to(request.actor).filter(project__workspace=found)
    under_way = runs.filter(ended_at=None)
    last_day = Usage.objects.filter(
        Exists(Session.objects.visible_to(request.actor).filter(pk=OuterRef("session_id"))),
        project__workspace=found,
        at__gte=timezone.now() - timedelta(days=1),
    )
    context = {
        "workspace": found,
        "under_way": under_way.count(),
        "usage_under_way": total_of(Usage.objects.filter(run_id__in=under_way.values("pk"))),
        "usage_last_day": total_of(last_day),
    }
    listing = _listing(request, runs, across=found)
    return render(request, "agents/fleet.html", listing | context)


def _listing(
    request: Request, runs: RunQuerySet, *, across: Workspace | None = None
) -> dict[str, Any]:
    shown = runs.unarchived().for_display().annotate(steers=F("job__steers"))
    filters = RunFilter(request.GET, shown)
    rows = filtered(filters)
    if across:
        count = needed_for(request.GET, size=PAGE_SIZE)
        is_recent = recent_enough(rows, projects=across.projects.all(), by="ended_at", count=count)
        rows = rows.filter(Q(ended_at=None) | is_recent)
    page = page_of(rows, request.GET, size=PAGE_SIZE)
    add_usage(request.actor, page.rows, by="run_id")
    return {"filters": filters, "page": page}

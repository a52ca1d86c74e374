"""The alerts of a workspace's budgets."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from agents.actions.budgeting import dismiss_alerts
from agents.alerts import alert_rows, alerts_for, open_alerts
from workspaces.access import get_workspace
from workspaces.paging import page_of
from workspaces.roles import WorkspaceRole
from workspaces.web.request import Request, back


@require_safe
def alert_list(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    page = page_of(alerts_for(request.actor, found).select_related("project"), request.GET)
    context = {
        "workspace": found,
        "page": page,
        "rows": alert_rows(request.actor, found, page.rows),
        "open_count": open_alerts(request.actor, found).count(),
    }
    return render(request, "agents/alerts.html", context)


@require_POST
def dismiss(request: Request, workspace: str, alert: int) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    and_older = "and_older" in request.POST
    dismiss_alerts(actor=request.actor, workspace=found, alert_id=alert, and_older=and_older)
    return back(request, default=reverse("alerts", args=[found.slug]))

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from billing.budgets.standing import Standing, standing_of
from billing.providers.cards import cards_for
from billing.usage import periods, reading
from billing.usage.charts import cost_chart, token_chart
from billing.usage.export import table_of
from billing.usage.selection import DIMENSIONS, Selection, select_usage
from workspaces.access import get_workspace
from workspaces.actor import Actor
from workspaces.models import Workspace
from workspaces.paging import page_of
from workspaces.text.tables import csv_lines
from workspaces.web.request import Request
from workspaces.web.streaming import download


@require_safe
def usage(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    selection = select_usage(request.actor, found, request.GET)
    steps, span, months = reading.over_time(selection), selection.period.span, selection.months()
    page = page_of(reading.group_rows(selection), request.GET, size=20)
    context = {
        "workspace": found,
        "selection": selection,
        "has_usage": bool(months),
        "latest_month": max(months, default=None),
        "periods": periods.offered(chosen=selection.period, years={month.year for month in months}),
        "filters": [
            (DIMENSIONS[name].label, value, _link(request.GET, {name: None}))
            for name, value in selection.filters.items()
        ],
        "dimensions": DIMENSIONS,
        "dimension": DIMENSIONS[selection.by],
        "total": reading.all_of(steps),
        "steps": [step for step in steps if step.usage != reading.Spend()],
        "charts": [cost_chart(steps, span=span), token_chart(steps, span=span)],
        "page": page,
        "groups": [
            (group, _link(request.GET, group.filters | {"by": _next(selection, group)}))
            for group in reading.groups(selection, page.rows)
        ],
        "budget": _budget(request.actor, found, selection),
        "cards": cards_for(request.actor, found),
    }
    return render(request, "billing/usage.html", context)


@require_safe
def export(request: Request, workspace: str) -> StreamingHttpResponse:
    found = get_workspace(request.actor, workspace)
    selection = select_usage(request.actor, found, request.GET)
    name = f"usage-{found.slug}-{selection.period.first}-to-{selection.period.last}.csv"
    lines = csv_lines(table_of(selection))
    return download(request, lines, name=name, content_type="text/csv; charset=utf-8")


def _budget(actor: Actor, workspace: Workspace, selection: Selection) -> Standing | None:
    """The chosen project's or, when none is chosen, the workspace's."""
    budgets = workspace.budgets.visible_to(actor)
    budget = budgets.filter(project__slug=selection.filters.get("project")).first()
    return standing_of(budget) if budget else None


def _next(selection: Selection, group: reading.Group) -> str:
    """Looking into a group splits it by something that is still open."""
    settled = selection.filters | group.filters
    return next((name for name in DIMENSIONS if name not in settled), selection.by)


def _link(query: QueryDict, changes: dict[str, Any]) -> str:
    kept = {name: value for name, value in query.items() if name != "page"} | changes
    return "?" + urlencode({name: value for name, value in kept.items() if value})

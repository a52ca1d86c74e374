"""What the pages of tasks and of pull requests share."""

from typing import Any

from django.http import QueryDict
from django_filters import FilterSet

from agents.models import Run
from agents.models.runs import RunQuerySet
from sessions.costs import add_usage
from workspaces.paging import Page, filtered, page_of
from workspaces.web.request import Request

RUNS_PER_PAGE = 20


def open_by_default(request: Request) -> QueryDict:
    query = request.GET.copy()
    query["state"] = query.get("state") or "open"
    return query


def listing(filters: FilterSet) -> dict[str, Any]:
    return {
        "page": page_of(filtered(filters), filters.data),
        "search": filters.form["q"],
        "state": filters.data["state"],
        "states": filters.filters["state"].extra["choices"],
    }


def runs_listing(request: Request, runs: RunQuerySet) -> Page[Run]:
    page = page_of(runs.for_display(), request.GET, size=RUNS_PER_PAGE)
    add_usage(request.actor, page.rows, by="run_id")
    return page

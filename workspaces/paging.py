"""Reads one page of a list, and the filters on it, from a query string."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import Max, OuterRef, Q, QuerySet, Subquery
from django.http import QueryDict
from django_filters import FilterSet

from workspaces.errors import Invalid
from workspaces.web.forms import chosen

Row = TypeVar("Row")
LARGEST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    number: int
    has_next: bool


def page_of(rows: Any, query: QueryDict, *, size: int = 50) -> Page[Any]:
    """Django's Paginator counts every row. Reading one more than a page is enough."""
    number = number_in(query, "page", default=1, least=1)
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(rows=found[:size], number=number, has_next=len(found) > size)


def needed_for(query: QueryDict, *, size: int = 50) -> int:
    """How many rows `page_of` reads or skips."""
    return number_in(query, "page", default=1, least=1) * size + 1


def recent_enough(rows: QuerySet[Any], *, projects: QuerySet[Any], by: str, count: int) -> Q:
    """A condition that the latest `count` rows meet, and few others.

    Only a project's rows are indexed in order, so those of several would all have to be sorted.
    But nothing is needed from before the time since which one project alone has enough.
    """
    dated = rows.filter(Q((f"{by}__isnull", False)), project=OuterRef("pk")).order_by(f"-{by}")
    since = projects.aggregate(since=Max(Subquery(dated.values(by)[count - 1 : count])))["since"]
    return Q((f"{by}__gte", since) if since else (f"{by}__isnull", False))


def number_in(query: QueryDict, name: str, *, default: int, least: int) -> int:
    text = query.get(name) or str(default)
    if not (text.isdecimal() and len(text) <= 10 and least <= int(text) <= LARGEST_NUMBER):
        raise Invalid(f"{name}: Must be a whole number from {least} to {LARGEST_NUMBER:,}.")
    return int(text)


def filtered(filters: FilterSet) -> QuerySet[Any]:
    """A filter set's rows. A wrong filter is refused, where django-filter would ignore it."""
    chosen(filters.form)
    rows: QuerySet[Any] = filters.qs
    return rows

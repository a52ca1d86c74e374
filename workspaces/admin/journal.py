import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import PAGE_VAR
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Case, CharField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Cast, Now
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_safe

from workspaces.console import journal_files
from workspaces.console.audiences import EITHER, OPERATORS, actor_of, own_workspaces
from workspaces.console.cells import tag
from workspaces.console.filters import ByWorkspace, Menu
from workspaces.console.rows import WorkspaceRows
from workspaces.console.site import console
from workspaces.console.tasks import Section, Task
from workspaces.models import JournalEntry, User
from workspaces.templatetags.display import when
from workspaces.web.streaming import download

OF_THE_SERVER = r"^(plan|price|user)\."

# From each action to the next in the index, where DISTINCT would read every entry.
_EVERY_ACTION = """
    WITH RECURSIVE seen (action) AS (
        SELECT MIN(action) FROM workspaces_journalentry
        UNION ALL
        SELECT (SELECT MIN(action) FROM workspaces_journalentry WHERE action > seen.action)
        FROM seen WHERE action IS NOT NULL
    )
    SELECT action FROM seen WHERE action IS NOT NULL
"""


def _actions(condition: str = "", values: Sequence[int] = ()) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(f"{_EVERY_ACTION} {condition}", values)
        return [action for [action] in cursor.fetchall()]


def _own_ids(request: HttpRequest) -> list[int]:
    """With a subquery in their place, SQLite would sort all of a workspace's entries."""
    return list(own_workspaces(request).values_list("pk", flat=True))


def _actions_in(workspaces: list[int]) -> list[str]:
    ids = [0, *workspaces]
    places = ", ".join(["%s"] * len(ids))
    first = f"""
        SELECT MIN(workspace_id) FROM workspaces_journalentry
        WHERE action = seen.action AND workspace_id IN ({places})
    """  # noqa: S608
    return _actions(f"AND ({first}) IS NOT NULL", ids)


def _servers_actions(request: HttpRequest) -> list[str]:
    if not OPERATORS.includes(actor_of(request)):
        return []
    return [action for action in _actions() if re.match(OF_THE_SERVER, action)]


class Uncounted(Paginator):  # type: ignore[type-arg]
    """Counts only far enough to know whether another page follows this one."""

    is_open_ended = True

    def __init__(self, entries: QuerySet[Any], size: int, *, page: int) -> None:
        super().__init__(entries, size)
        self.count = entries.order_by().values("pk")[: page * size + 1].count()


class ByAction(Menu):
    title = "All actions"
    parameter_name = "action"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        actions = {*_actions_in(_own_ids(request)), *_servers_actions(request)}
        return [(action, action) for action in sorted(actions)]

    def condition(self, value: str) -> Q:
        return Q(action=value)


class ByPerson(Menu):
    title = "Anyone"
    parameter_name = "person"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        theirs = model_admin.get_queryset(request).filter(user=OuterRef("pk")).order_by()
        people = User.objects.alias(one=Subquery(theirs.values("pk")[:1])).exclude(one=None)
        return [(user.username, user.username) for user in people.order_by("username")]

    def condition(self, value: str) -> Q:
        return Q(user__username=value)


class ByAge(Menu):
    title = "Any time"
    parameter_name = "days"
    options = {
        str(days): (f"In the last {label}", Q(at__gte=Now() - timedelta(days=days)))
        for days, label in {1: "day", 7: "week", 30: "30 days", 365: "year"}.items()
    }


@admin.register(JournalEntry, site=console)
class Journal(WorkspaceRows):
    task = Task(Section.RECORDS, 1, "Journal", "Who did what, by id. Read it, or export it.")
    audience = EITHER
    when_empty = "Every change appears here, with who made it."
    change_list_template = "admin/journal.html"
    list_display = ["time", "who", "what", "on", "where", "facts"]
    list_filter = [ByWorkspace, ByAction, ByPerson, ByAge]
    list_max_show_all = 0  # which would go by the count
    list_select_related = ["user", "workspace"]
    search_fields = ["action", "^target_id"]
    search_help_text = "Action or id"

    def get_queryset(self, request: HttpRequest) -> Any:
        entries = JournalEntry.objects.filter(workspace__in=_own_ids(request))
        if OPERATORS.includes(actor_of(request)):
            entries |= JournalEntry.objects.filter(action__regex=OF_THE_SERVER)
        targets = User.objects.annotate(text=Cast("pk", CharField()))
        name = Subquery(targets.filter(text=OuterRef("target_id")).values("username"))
        return entries.annotate(target_name=Case(When(target_type="user", then=name)))

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> Any:
        page = request.GET.get(PAGE_VAR, "")[:9]  # Django refuses one that is too far
        return Uncounted(queryset, per_page, page=int(page) if page.isdecimal() else 1)

    def routes(self) -> list[tuple[str, str, Any]]:
        return [
            *super().routes(),
            ("export.csv", "csv", require_safe(self.as_csv)),
            ("export.json", "json", require_safe(self.as_json)),
        ]

    def as_csv(self, request: HttpRequest) -> StreamingHttpResponse:
        pieces = journal_files.as_csv(self.get_changelist_instance(request).queryset)
        return download(request, pieces, name=_name("csv"), content_type="text/csv; charset=utf-8")

    def as_json(self, request: HttpRequest) -> StreamingHttpResponse:
        pieces = journal_files.as_json(self.get_changelist_instance(request).queryset)
        return download(request, pieces, name=_name("json"), content_type="application/json")

    @admin.display(description="When", ordering="id")
    def time(self, entry: JournalEntry) -> str:
        return when(entry.at)

    def who(self, entry: JournalEntry) -> str:
        mark = tag("Agent") if entry.by_agent else ""
        return format_html("{} {}", entry.user or "The server", mark)

    def what(self, entry: JournalEntry) -> str:
        return format_html("<code>{}</code>", entry.action)

    def on(self, entry: Any) -> str:
        return entry.target_name or format_html(
            '{} <code title="{}">{}</code>', entry.target_type, entry.target_id, entry.target_id[:8]
        )

    def where(self, entry: JournalEntry) -> str:
        return str(entry.workspace or "The server")

    @admin.display(description="Details")
    def facts(self, entry: JournalEntry) -> str:
        return " · ".join(
            f"{name}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
            for name, value in entry.details.items()
        )


def _name(ending: str) -> str:
    return f"watchkeep-journal-{timezone.now():%Y-%m-%d}.{ending}"

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import PAGE_VAR
from django.core.paginator import Paginator
from django.db.models import Case, CharField, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Cast
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_safe

from workspaces.admin import journal_files
from workspaces.admin.journal_filters import OF_THE_SERVER, ByAction, ByAge, ByPerson, own_ids
from workspaces.console.audiences import EITHER, OPERATORS, actor_of
from workspaces.console.cells import tag
from workspaces.console.filters import ByWorkspace
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import WorkspaceRows
from workspaces.console.site import console
from workspaces.models import JournalEntry, User
from workspaces.templatetags.display import when
from workspaces.web.streaming import download


class Uncounted(Paginator):  # type: ignore[type-arg]
    """Counts only far enough to know whether another page follows this one."""

    is_open_ended = True

    def __init__(self, entries: QuerySet[Any], size: int, *, page: int) -> None:
        super().__init__(entries, size)
        self.count = entries.order_by().values("pk")[: page * size + 1].count()


@admin.register(JournalEntry, site=console)
class Journal(WorkspaceRows):
    menu_item = MenuItem(
        Section.RECORDS, 1, "Journal", "Who did what, by id. Read it, or export it."
    )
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
        entries = JournalEntry.objects.filter(workspace__in=own_ids(request))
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

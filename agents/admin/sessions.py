"""Every session of a workspace, to hold, archive or delete. The list opens none that is hidden."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import ORDER_VAR
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString

from agents.admin.disposals import ARCHIVED, DISPOSALS
from agents.admin.listing import administered, name_of
from sessions.models import Session
from workspaces.console.audiences import actor_of, own_projects
from workspaces.console.cells import link, tag
from workspaces.console.filters import ByProject, ByWorkspace, Menu
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import WorkspaceRows
from workspaces.console.site import console
from workspaces.errors import Invalid
from workspaces.models import Project
from workspaces.paging import recent_enough
from workspaces.templatetags.display import when


class ByState(Menu):
    title = "Any state"
    parameter_name = "state"
    options = {
        "active": ("Active", ~ARCHIVED),
        "archived": ("Archived", ARCHIVED),
        "on_hold": ("On hold", Q(on_hold=True)),
        "private": ("Private", Q(private=True)),
    }


class LatestFirst(Paginator):  # type: ignore[type-arg]
    """In the usual order, it sorts only as many sessions as the page needs."""

    def __init__(self, sessions: QuerySet[Any], size: int, *, projects: QuerySet[Project]) -> None:
        super().__init__(sessions, size)
        self.sessions, self.projects = sessions, projects

    def page(self, number: Any) -> Any:
        count = self.validate_number(number) * self.per_page
        is_recent = recent_enough(
            self.sessions, projects=self.projects, by="last_activity_at", count=count
        )
        return Page(self.sessions.filter(is_recent)[count - self.per_page : count], number, self)


@admin.register(Session, site=console)
class Sessions(WorkspaceRows):
    menu_item = MenuItem(
        Section.HISTORY,
        2,
        "Sessions",
        "Hold, archive, restore or delete sessions, also those that you cannot read.",
    )
    when_empty = "Every session of your workspaces appears here."
    workspace_path = "project__workspace"
    actions = list(DISPOSALS)
    list_display = ["session", "project", "owner", "state", "length", "last_active"]
    list_filter = [ByWorkspace, ByProject, ByState]
    search_fields = ["owner__username"]  # only turns the box on: see `get_search_results`
    search_help_text = "Title, owner or id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return administered(actor_of(request))

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> Any:
        if ORDER_VAR in request.GET:
            return Paginator(queryset, per_page)
        return LatestFirst(queryset, per_page, projects=own_projects(request))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        says = Q(title__icontains=term) | Q(first_prompt__icontains=term)
        is_named = Q(owner__username__iexact=term) | Q(pk__istartswith=term)
        return queryset.filter(is_named | (says & Q(is_readable=True))), False

    def get_action(self, action: Any) -> Any:
        return DISPOSALS[action].respond, action, DISPOSALS[action].button

    def response_action(
        self, request: HttpRequest, queryset: QuerySet[Any], *args: Any, **kwargs: Any
    ) -> Any:
        try:
            queryset.filter(pk__in=request.POST.getlist(ACTION_CHECKBOX_NAME))
        except ValidationError:
            raise Invalid("The selection holds something that is not a session's id.") from None
        return super().response_action(request, queryset, *args, **kwargs)

    def action_checkbox(self, obj: Session) -> SafeString:
        """Django's is labelled with the title."""
        box = '<input type="checkbox" name="{}" value="{}" class="action-select" aria-label="{}">'
        return format_html(box, ACTION_CHECKBOX_NAME, obj.pk, f"Select {name_of(obj)}")

    def session(self, session: Any) -> str:
        if session.is_readable:
            return link(session.get_absolute_url(), session)
        return format_html('<span class="muted">{}</span>', name_of(session))

    @admin.display(ordering="archived_at")
    def state(self, session: Session) -> str:
        hold = tag("On hold", "accent") if session.on_hold else ""
        if session.archived_at:
            return format_html("Archived {} {}", when(session.archived_at), hold)
        return format_html("Active {}", hold)

    @admin.display(description="Entries", ordering="entry_count")
    def length(self, session: Session) -> str:
        return f"{session.entry_count:,}"

    @admin.display(ordering="last_activity_at")
    def last_active(self, session: Session) -> str:
        return when(session.last_activity_at)

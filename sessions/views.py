"""The lists of sessions. A session's own page shows its runs, so it belongs to `agents`."""

from collections.abc import Callable
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from billing.entitlements import history_days
from sessions.actions import needs_you
from sessions.actions.sessions import set_private
from sessions.costs import add_usage
from sessions.filters import SessionFilter, WorkspaceSessionFilter
from sessions.lookup import get_session
from sessions.models import Session
from workspaces.access import get_project, get_workspace
from workspaces.paging import filtered, needed_for, page_of, recent_enough
from workspaces.web.forms import chosen
from workspaces.web.request import Request, back


class PersonForm(forms.Form):
    username = forms.CharField(required=False)


@login_not_required
@require_safe
def session_list(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    filters = SessionFilter(request.GET, found.sessions.visible_to(request.actor).for_display())
    page = page_of(filtered(filters), request.GET)
    add_usage(request.actor, page.rows, by="session_id")
    context = {
        "project": found,
        "filters": filters,
        "page": page,
        "upload_limit": settings.LIMITS.request_bytes,
    }
    return render(request, "sessions/list.html", context)


@require_safe
def history(request: Request, workspace: str) -> HttpResponse:
    found, query = get_workspace(request.actor, workspace), request.GET.copy()
    query["archived"] = "true"
    sessions = Session.objects.visible_to(request.actor).filter(project__workspace=found)
    filters = WorkspaceSessionFilter(
        query,
        sessions.for_display().order_by("-archived_at", "id"),
        actor=request.actor,
        workspace=found,
    )
    filters.offer_choices()
    filters.form.initial["archived"] = "true"
    rows, count = filtered(filters), needed_for(request.GET)
    is_recent = recent_enough(rows, projects=found.projects.all(), by="archived_at", count=count)
    page = page_of(rows.filter(is_recent), request.GET)
    add_usage(request.actor, page.rows, by="session_id")
    days = history_days(found) if request.actor.is_member(found.pk) else None
    context = {"workspace": found, "filters": filters, "page": page, "days": days}
    return render(request, "sessions/history.html", context)


@require_POST
def change_people(request: Request, session: UUID, change: Callable[..., None]) -> HttpResponse:
    found = get_session(request.actor, session)
    change(actor=request.actor, session=found, **chosen(PersonForm(request.POST)))
    if not Session.objects.visible_to(request.actor).filter(pk=session).exists():
        return redirect(found.project)
    return back(request, default=found.get_absolute_url())


@require_POST
def change_privacy(request: Request, session: UUID, private: bool) -> HttpResponse:
    found = get_session(request.actor, session)
    set_private(actor=request.actor, session=found, private=private)
    readers = "Only its participants see" if private else "All who read the project see"
    messages.success(request, f"{readers} this session now.")
    return back(request, default=found.get_absolute_url())


@require_POST
def release(request: Request, session: UUID) -> HttpResponse:
    found = get_session(request.actor, session)
    needs_you.lower_flag(actor=request.actor, session=found)
    return back(request, default=found.get_absolute_url())

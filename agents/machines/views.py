"""The Machines page, and Revoke."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from agents.machines import approving
from agents.machines.actions import revoke_machine
from agents.machines.rows import machine_rows
from workspaces.access import get_workspace, one
from workspaces.paging import page_of
from workspaces.roles import WorkspaceRole
from workspaces.web.request import Request


@require_safe
def machine_list(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    machines = found.machines.visible_to(request.actor).select_related("user", "token")
    page = page_of(machines.order_by("-checked_in_at", "id"), request.GET)
    rows = machine_rows(request.actor, page.rows)
    return render(request, "agents/machines.html", {"workspace": found, "page": page, "rows": rows})


@require_POST
def revoke(request: Request, workspace: str, machine: UUID) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    revoked = one(found.machines.visible_to(request.actor), pk=machine)
    revoke_machine(actor=request.actor, machine=revoked)
    messages.success(request, f"{revoked} can no longer reach Watchkeep.")
    return redirect("machines", found.slug)


urlpatterns = [
    path("connect/<str:code>/", approving.approve, name="approve-machine"),
    path("w/<str:workspace>/machines/", machine_list, name="machines"),
    path("w/<str:workspace>/machines/<uuid:machine>/revoke/", revoke, name="revoke-machine"),
]

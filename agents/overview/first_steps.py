"""Guides the admin of a new workspace. A step is done when what it makes is there."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.models import Run
from memory.models import Status
from sessions.models import Session
from workspaces.access import get_workspace
from workspaces.actions.workspaces import update_workspace
from workspaces.actor import Actor
from workspaces.models import ProjectGrant, Workspace
from workspaces.roles import WorkspaceRole
from workspaces.web.request import Request


@dataclass(frozen=True)
class Step:
    name: str  # of its template
    title: str
    is_done: bool


def steps_of(actor: Actor, workspace: Workspace) -> list[Step]:
    runs = Run.objects.visible_to(actor).filter(project__workspace=workspace)
    sessions = Session.objects.visible_to(actor).filter(project__workspace=workspace)
    others = workspace.memberships.exclude(user=actor.user)
    granted = ProjectGrant.objects.filter(content_object__workspace=workspace)
    others_grants = granted.exclude(user=actor.user)
    memories = workspace.memories.visible_to(actor)
    return [
        Step("project", "Add a project", workspace.projects.filter(is_default=False).exists()),
        Step("machine", "Connect a machine", workspace.machines.exists()),
        Step("history", "Import past sessions", sessions.filter(runs=None).exists()),
        Step("run", "Watch an agent work", runs.exists()),
        Step("memory", "Keep a first memory", memories.having(Status.KEPT).exists()),
        Step("people", "Bring in your team", others.exists() or others_grants.exists()),
        Step("agent", "Add an agent for tasks and chat", workspace.agents.startable().exists()),
        Step("budget", "Set a budget", workspace.budgets.exists()),
        Step("retention", "Set a retention policy", workspace.retention_policies.exists()),
    ]


@require_safe
def first_steps(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    steps = steps_of(request.actor, found)
    context = {
        "workspace": found,
        "steps": steps,
        "done": sum(step.is_done for step in steps),
        "next_step": next((step for step in steps if not step.is_done), None),
        "first_project": found.projects.filter(is_default=False).order_by("pk").first(),
    }
    return render(request, "overview/first_steps.html", context)


@require_POST
def hide(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    update_workspace(actor=request.actor, workspace=found, shows_first_steps=False)
    messages.success(request, "The first steps are hidden. The workspace's menu still has them.")
    return redirect("fleet", found.slug)

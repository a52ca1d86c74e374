"""Clearing data, and deleting a project or an agent."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import get_text_list

from agents.data import deleting
from agents.data.clearing import clear, preview
from agents.data.forms import ClearingForm, DeleteProjectForm, amounts
from agents.data.selection import Clearing
from workspaces.access import get_project, get_workspace, one, require_workspace_admin
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


def project_data(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    return _data_page(request, Clearing(workspace=found.workspace, project=found, parts=()))


def workspace_data(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    return _data_page(request, Clearing(workspace=found, project=None, parts=()))


def _data_page(request: Request, clearing: Clearing) -> HttpResponse:
    """The first post only asks. The second names the time of that question, and deletes."""
    require_workspace_admin(request.actor, clearing.workspace)
    place = {"workspace": clearing.workspace, "project": clearing.project}
    form = ClearingForm(posted(request), clearing=clearing)
    if not form.is_valid():
        return render(request, "data/clear.html", place | {"form": form})

    asked_at = form.cleaned_data.pop("as_of")
    clearing = replace(clearing, as_of=asked_at or clearing.as_of, **form.cleaned_data)
    under_way = clearing.runs_under_way().count()
    if asked_at is None:
        going = amounts(preview(actor=request.actor, clearing=clearing))
        question = {"clearing": clearing, "going": going, "under_way": under_way}
        return render(request, "data/confirm.html", place | question)

    gone = get_text_list([*amounts(clear(actor=request.actor, clearing=clearing))], "and")
    skipped = "".join(f" Skipped {runs} under way." for runs in amounts({"runs": under_way}))
    messages.success(request, f"Deleted {gone or 'nothing'}.{skipped}")
    return redirect(request.path)


def delete_project(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    require_workspace_admin(request.actor, found.workspace)
    form = DeleteProjectForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            deleting.delete_project(actor=request.actor, project=found, **form.cleaned_data)
            messages.success(request, f"Deleted the project {found.name}.")
            return redirect("fleet", workspace)
    context = {
        "project": found,
        "form": form,
        "going": amounts(deleting.held_by_project(found)),
        "under_way": found.runs.under_way().count(),
    }
    return render(request, "data/delete_project.html", context)


def delete_agent(request: Request, workspace: str, agent: int) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    doomed = one(found.agents.all(), pk=agent)
    if request.method == "POST":
        deleting.delete_agent(actor=request.actor, agent=doomed)
        messages.success(request, f"Deleted the agent {doomed}.")
        return redirect("agents", workspace)
    context = {
        "workspace": found,
        "agent": doomed,
        "going": amounts(deleting.held_by_agent(doomed)),
        "sharers": doomed.sharers.all(),
        "under_way": doomed.runs.under_way().count(),
    }
    return render(request, "data/delete_agent.html", context)


urlpatterns = [
    path("w/<str:workspace>/settings/data/", workspace_data, name="workspace-data"),
    path("w/<str:workspace>/agents/<int:agent>/delete/", delete_agent, name="delete-agent"),
    path("p/<str:workspace>/<str:project>/data/", project_data, name="project-data"),
    path("p/<str:workspace>/<str:project>/delete/", delete_project, name="delete-project"),
]

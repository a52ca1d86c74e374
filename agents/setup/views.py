from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents.managed.staffing import sandbox_problem
from agents.models import RunSettings, Trial
from agents.setup import harnesses
from agents.setup.access import require_run_settings_admin
from agents.setup.editing import add_agent, change_agent
from agents.setup.forms import AgentForm, RunSettingsForm, TrialForm
from agents.setup.run_settings import update_run_settings
from agents.setup.trials import start_trial
from workspaces.access import get_project, get_workspace, one
from workspaces.models import Agent
from workspaces.models.agents import Preset
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import chosen, posted, refusals_on
from workspaces.web.request import Request


def agent_list(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    form = AgentForm(posted(request), workspace=found)
    if form.is_valid():
        with refusals_on(form):
            agent = add_agent(actor=request.actor, workspace=found, **form.values())
            messages.success(request, f"Added {agent}.")
            return redirect("agents", found.slug)
    context = {
        "workspace": found,
        "form": form,
        "agents": found.agents.select_related("shares_memory_with"),
        "missing": [preset for preset in Preset.values if harnesses.is_missing(preset)],
    }
    return render(request, "setup/agents.html", context)


def edit_agent(request: Request, workspace: str, agent: int) -> HttpResponse:
    edited = _agent(request, workspace, agent)
    form = AgentForm(posted(request), workspace=edited.workspace, agent=edited)
    if form.is_valid():
        with refusals_on(form):
            change_agent(actor=request.actor, agent=edited, **form.values())
            messages.success(request, "Saved.")
            return redirect("agents", workspace)
        edited.refresh_from_db()
    trial = Trial.objects.filter(agent=edited).select_related("agent", "project").first()
    project = trial.project.slug if trial and trial.project else ""
    context = {
        "workspace": edited.workspace,
        "agent": edited,
        "form": form,
        "trial": trial,
        "trial_form": TrialForm(workspace=edited.workspace, initial={"project": project}),
    }
    return render(request, "setup/edit_agent.html", context)


@require_POST
def try_agent(request: Request, workspace: str, agent: int) -> HttpResponse:
    found = _agent(request, workspace, agent)
    choice = chosen(TrialForm(posted(request), workspace=found.workspace))
    start_trial(actor=request.actor, agent=found, **choice)
    return redirect("edit-agent", workspace, agent)


def run_settings(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    require_run_settings_admin(request.actor, found)
    form = RunSettingsForm(posted(request), present=RunSettings.of(found))
    if form.is_valid():
        with refusals_on(form):
            update_run_settings(actor=request.actor, project=found, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("run-settings", workspace, project)
    context = {
        "project": found,
        "form": form,
        "is_confined": settings.SANDBOX,
        "sandbox_problem": sandbox_problem(),
        "has_agent": found.workspace.agents.startable().exists(),
    }
    return render(request, "setup/run_settings.html", context)


def _agent(request: Request, workspace: str, agent: int) -> Agent:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    return one(found.agents.all(), pk=agent)


urlpatterns = [
    path("w/<str:workspace>/agents/", agent_list, name="agents"),
    path("w/<str:workspace>/agents/<int:agent>/", edit_agent, name="edit-agent"),
    path("w/<str:workspace>/agents/<int:agent>/test/", try_agent, name="test-agent"),
    path("p/<str:workspace>/<str:project>/settings/runs/", run_settings, name="run-settings"),
]

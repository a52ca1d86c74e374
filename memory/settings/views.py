from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from memory.notes.actions.default_project import make_default
from memory.settings.forms import SwitchesForm
from workspaces.access import get_project, get_workspace
from workspaces.actions.workspaces import update_workspace
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


def memory_settings(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    form = SwitchesForm(posted(request), workspace=found)
    if form.is_valid():
        with refusals_on(form):
            update_workspace(actor=request.actor, workspace=found, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("memory-settings", workspace)
    context = {"workspace": found, "form": form, "agents_off": found.agents.filter(memory_on=False)}
    return render(request, "data/switches.html", context)


@require_POST
def choose_default(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    make_default(actor=request.actor, project=found)
    messages.success(request, f"{found.name} is the default project.")
    return redirect("project-settings", workspace, project)

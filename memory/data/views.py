from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from memory.data.downloads import download_export
from memory.data.export import export_of
from memory.data.forms import SwitchesForm
from memory.notes.default_project import make_default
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


@login_not_required
@require_safe
def export_project(
    request: Request, workspace: str, project: str, format: str
) -> StreamingHttpResponse:
    found = get_project(request.actor, workspace, project)
    return download_export(request, export_of(request.actor, found.workspace, found), format=format)


@require_safe
def export_workspace(request: Request, workspace: str, format: str) -> StreamingHttpResponse:
    found = get_workspace(request.actor, workspace)
    return download_export(request, export_of(request.actor, found, None), format=format)

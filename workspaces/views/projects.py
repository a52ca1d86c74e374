from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from workspaces import access
from workspaces.actions import projects as actions
from workspaces.forms.places import ProjectForm, ProjectSettingsForm
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


def new_project(request: Request, workspace: str) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    form = ProjectForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            created = actions.create_project(
                actor=request.actor, workspace=found, **form.cleaned_data
            )
            return redirect(created)
    return render(request, "workspaces/new_project.html", {"workspace": found, "form": form})


def project_settings(request: Request, workspace: str, project: str) -> HttpResponse:
    found = access.get_project(request.actor, workspace, project)
    access.require_project_admin(request.actor, found)
    initial = {name: getattr(found, name) for name in ProjectSettingsForm.base_fields}
    form = ProjectSettingsForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            actions.update_project(actor=request.actor, project=found, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("project-settings", workspace, project)
        found.refresh_from_db()
    return render(request, "workspaces/project_settings.html", {"project": found, "form": form})

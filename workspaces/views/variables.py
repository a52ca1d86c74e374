"""Secrets and variables: a project's, or without one the workspace's."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from workspaces.access import one
from workspaces.actions.variables import delete_variable, set_variable
from workspaces.environment import variables_place
from workspaces.forms.variables import NewVariableForm, VariableForm
from workspaces.models import Project, Workspace
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@sensitive_post_parameters()
@never_cache
def variable_list(request: Request, workspace: str, project: str = "") -> HttpResponse:
    home, within = variables_place(request.actor, workspace, project)
    form = NewVariableForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            added, _ = set_variable(
                actor=request.actor,
                workspace=home,
                project=within,
                replace=False,
                **form.cleaned_data,
            )
            messages.success(request, f"Added {added}.")
            return redirect(_list_url(home, within))
    form.forget_secrets()
    own = list(home.variables.filter(project=within))
    shared = list(home.variables.filter(project=None)) if within else []
    context = {
        "workspace": home,
        "project": within,
        "form": form,
        "variables": own,
        "shared": shared,
        "overridden": {each.name for each in own} & {each.name for each in shared},
    }
    return render(request, "workspaces/variables.html", context)


@sensitive_post_parameters()
@never_cache
def replace(request: Request, workspace: str, variable: int, project: str = "") -> HttpResponse:
    home, within = variables_place(request.actor, workspace, project)
    found = one(home.variables.filter(project=within), pk=variable)
    initial = {"name": found.name, "is_secret": found.is_secret, "value": found.plain_value}
    form = VariableForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            set_variable(
                actor=request.actor,
                workspace=home,
                project=within,
                name=found.name,
                **form.cleaned_data,
            )
            messages.success(request, f"Replaced {found}.")
            return redirect(_list_url(home, within))
    form.forget_secrets()
    context = {
        "workspace": home,
        "project": within,
        "variable": found,
        "form": form,
        "back": _list_url(home, within),
    }
    return render(request, "workspaces/replace_variable.html", context)


@require_POST
def delete(request: Request, workspace: str, variable: int, project: str = "") -> HttpResponse:
    home, within = variables_place(request.actor, workspace, project)
    found = one(home.variables.filter(project=within), pk=variable)
    delete_variable(actor=request.actor, variable=found)
    messages.success(request, f"Deleted {found}.")
    return redirect(_list_url(home, within))


def _list_url(workspace: Workspace, project: Project | None) -> str:
    if project:
        return reverse("project-variables", args=[workspace.slug, project.slug])
    return reverse("workspace-variables", args=[workspace.slug])

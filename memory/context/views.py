from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from memory.context import actions
from memory.context.forms import ContextForm
from memory.context.reading import profile_of, profiles
from workspaces.access import get_project, get_workspace, require_project_writer
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@require_safe
def workspace_context(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    context = {"workspace": found, "profiles": profiles(request.actor, found)}
    return render(request, "context/projects.html", context)


def edit_context(request: Request, workspace: str, project: str) -> HttpResponse:
    actor = request.actor
    found = get_project(actor, workspace, project)
    require_project_writer(actor, found)
    form = ContextForm(
        posted(request),
        profile=profile_of(actor, found),
        offered=actions.usable_projects(actor, found),
    )
    if form.is_valid():
        with refusals_on(form):
            actions.edit_context(actor=actor, project=found, **form.cleaned_data)
            messages.success(request, f"Saved the context of {found.name}.")
            is_member = actor.is_member(found.workspace_id)
            overview = reverse("workspace-context", args=[workspace])
            return redirect(overview if is_member else request.path)
    return render(request, "context/edit.html", {"project": found, "form": form})

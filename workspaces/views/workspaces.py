from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from workspaces import access
from workspaces.actions import workspaces as actions
from workspaces.errors import Forbidden
from workspaces.forms.places import WorkspaceForm, WorkspaceSettingsForm
from workspaces.models import User, Workspace
from workspaces.paging import page_of
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import posted, refusals_on
from workspaces.web.request import Request


@require_safe
def home(request: Request) -> HttpResponse:
    if first := Workspace.objects.joined_by(request.actor).order_by("is_sample", "slug").first():
        return redirect(first)
    if actions.can_create_workspace(request.actor):
        return redirect("new-workspace")
    return render(request, "workspaces/nowhere.html")


@login_not_required
@require_safe
def workspace_home(request: Request, workspace: str) -> HttpResponse:
    """Admins start at the first steps while those show, members at the fleet, and everyone else
    at the first project that they can read."""
    found = access.get_workspace(request.actor, workspace)
    if found.shows_first_steps and request.actor.has_workspace_role(found.pk, WorkspaceRole.ADMIN):
        return redirect("first-steps", found.slug)
    if request.actor.is_member(found.pk):
        return redirect("fleet", found.slug)
    projects = found.projects.visible_to(request.actor)
    return redirect(projects.filter(pk__in=request.actor.grants).first() or projects[0])


def new_workspace(request: Request) -> HttpResponse:
    if not actions.can_create_workspace(request.actor):
        raise Forbidden(actions.WHO_CREATES)
    form = WorkspaceForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            created = actions.create_workspace(actor=request.actor, **form.cleaned_data)
            return redirect(created)
    return render(request, "workspaces/new_workspace.html", {"form": form})


def workspace_settings(request: Request, workspace: str) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    initial = {"name": found.name, "base_role": found.base_role}
    form = WorkspaceSettingsForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            actions.update_workspace(actor=request.actor, workspace=found, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("workspace-settings", found.slug)
    return render(request, "workspaces/settings.html", {"workspace": found, "form": form})


@require_POST
def delete_sample(request: Request, workspace: str) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace)
    actions.delete_sample(actor=request.actor, workspace=found)
    messages.success(request, "The sample workspace is deleted.")
    return redirect("home")


@require_safe
def journal(request: Request, workspace: str) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    page = page_of(found.journal.select_related("user"), request.GET)
    people = [entry.target_id for entry in page.rows if entry.target_type == "user"]
    names = {str(user.pk): user.username for user in User.objects.filter(pk__in=[0, *people])}
    rows = [(e, names.get(e.target_id) if e.target_type == "user" else None) for e in page.rows]
    context = {"workspace": found, "page": page, "rows": rows}
    return render(request, "workspaces/journal.html", context)

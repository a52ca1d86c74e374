from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workspaces import access
from workspaces.actions import members
from workspaces.actions.invitations import invite_collaborator
from workspaces.forms.people import (
    GRANT_CHOICES,
    CollaboratorInvitationForm,
    GrantForm,
    GrantRoleForm,
)
from workspaces.models import Project, User
from workspaces.roles import ProjectRole, WorkspaceRole
from workspaces.web.forms import chosen, posted
from workspaces.web.request import Request


@never_cache
def project_access(request: Request, workspace: str, project: str) -> HttpResponse:
    found = _administered(request, workspace, project)
    form, link = CollaboratorInvitationForm(posted(request)), None
    if form.is_valid():
        link = invite_collaborator(actor=request.actor, project=found, **form.cleaned_data)
        form = CollaboratorInvitationForm()
    context = {
        "project": found,
        "form": form,
        "link": link,
        "grant_form": GrantForm(workspace=found.workspace, auto_id="grant_%s"),
        "roles": GRANT_CHOICES,
        "grants": found.grants.select_related("user", "permission").order_by("user__username"),
        "member_ids": set(found.workspace.memberships.values_list("user", flat=True)),
        "invitations": found.invitations.unexpired(),
    }
    return render(request, "workspaces/project_access.html", context)


@require_POST
def add_grant(request: Request, workspace: str, project: str) -> HttpResponse:
    found = _administered(request, workspace, project)
    access.require_workspace_role(request.actor, found.workspace, WorkspaceRole.MEMBER)
    return _set(request, found, **chosen(GrantForm(request.POST, workspace=found.workspace)))


@require_POST
def change_grant(request: Request, workspace: str, project: str, grant: int) -> HttpResponse:
    found = _administered(request, workspace, project)
    user = access.one(found.grants.all(), pk=grant).user
    return _set(request, found, user=user, **chosen(GrantRoleForm(request.POST)))


@require_POST
def remove_grant(request: Request, workspace: str, project: str, grant: int) -> HttpResponse:
    found = _administered(request, workspace, project)
    user = access.one(found.grants.all(), pk=grant).user
    members.remove_grant(actor=request.actor, project=found, user=user)
    return _done(request, found, user=user, granted="has no grant")


def _administered(request: Request, workspace: str, project: str) -> Project:
    found = access.get_project(request.actor, workspace, project)
    access.require_project_admin(request.actor, found)
    return found


def _set(request: Request, project: Project, *, user: User, role: ProjectRole) -> HttpResponse:
    members.set_grant(actor=request.actor, project=project, user=user, role=role)
    return _done(request, project, user=user, granted=f"is granted {role.label.lower()}")


def _done(request: Request, project: Project, *, user: User, granted: str) -> HttpResponse:
    messages.success(request, f"{user} {granted} on {project.name}.")
    if user == request.user:  # they may have just given up this page
        return redirect("home")
    return redirect("project-access", project.workspace.slug, project.slug)

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workspaces import access
from workspaces.actions import invitations
from workspaces.actions import members as actions
from workspaces.forms.people import MemberInvitationForm, MemberRoleForm
from workspaces.models import Project, ProjectGrant
from workspaces.roles import WorkspaceRole
from workspaces.web.forms import chosen, posted
from workspaces.web.request import Request


@never_cache
def people(request: Request, workspace: str) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace, needs=WorkspaceRole.MEMBER)
    form, link = MemberInvitationForm(posted(request)), None
    if form.is_valid():
        link = invitations.invite_member(actor=request.actor, workspace=found, **form.cleaned_data)
        form = MemberInvitationForm()
    outside_grants = (
        ProjectGrant.objects.filter(
            content_object__in=Project.objects.visible_to(request.actor).filter(workspace=found)
        )
        .exclude(user__in=found.memberships.values("user"))
        .select_related("user", "permission", "content_object__workspace")
    )
    context = {
        "workspace": found,
        "form": form,
        "link": link,
        "roles": WorkspaceRole.choices,
        "members": found.memberships.select_related("user").order_by("user__username"),
        "outside_grants": outside_grants.order_by("user__username"),
        "invitations": found.invitations.visible_to(request.actor)
        .unexpired()
        .select_related("project"),
    }
    return render(request, "workspaces/people.html", context)


@require_POST
def change_role(request: Request, workspace: str, member: int) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    user = access.one(found.memberships.all(), pk=member).user
    role = chosen(MemberRoleForm(request.POST))["role"]
    actions.set_member(actor=request.actor, workspace=found, user=user, role=role)
    messages.success(request, f"{user} now has the {role.label.lower()} role.")
    return redirect("people", found.slug)


@require_POST
def remove_member(request: Request, workspace: str, member: int) -> HttpResponse:
    found = access.get_workspace(request.actor, workspace, needs=WorkspaceRole.ADMIN)
    user = access.one(found.memberships.all(), pk=member).user
    actions.remove_member(actor=request.actor, workspace=found, user=user)
    messages.success(request, f"{user} is no longer a member of {found}.")
    return redirect("home") if user == request.user else redirect("people", found.slug)

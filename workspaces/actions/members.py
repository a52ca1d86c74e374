"""Who belongs to a workspace, and who is granted what on a project."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from guardian.shortcuts import assign_perm

from workspaces import journal
from workspaces.access import require_project_admin, require_workspace_admin
from workspaces.actions.tokens import end_tokens
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Invitation, Project, ProjectGrant, User, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole


@dataclass(frozen=True)
class Removal:
    """What goes with a person who is removed from a workspace, beside their tokens."""

    grants: QuerySet[ProjectGrant]
    invitations: QuerySet[Invitation]  # that they made


def removal_of(workspace: Workspace, user: User) -> Removal:
    return Removal(
        grants=ProjectGrant.objects.filter(user=user, content_object__workspace=workspace),
        invitations=workspace.invitations.unexpired().filter(inviter=user),
    )


@transaction.atomic
def set_member(*, actor: Actor, workspace: Workspace, user: User, role: WorkspaceRole) -> None:
    require_workspace_admin(actor, workspace)
    lock(workspace)
    if workspace.memberships.filter(user=user, role=role).exists():
        return
    _keep_an_admin(workspace, leaving=user)
    workspace.memberships.update_or_create(user=user, defaults={"role": role})
    journal.record(actor, "member.set", user, workspace_id=workspace.pk, role=role.name.lower())
    broadcast.access_changed(workspace_id=workspace.pk)


@transaction.atomic
def remove_member(*, actor: Actor, workspace: Workspace, user: User) -> None:
    """Also for an outside collaborator. Nothing that ends here comes back if they do."""
    require_workspace_admin(actor, workspace)
    lock(workspace)
    _keep_an_admin(workspace, leaving=user)
    workspace.memberships.filter(user=user).delete()
    removal = removal_of(workspace, user)
    removal.grants.delete()
    for invitation in removal.invitations:
        journal.record(actor, "invitation.withdrawn", invitation, workspace_id=workspace.pk)
    removal.invitations.delete()
    end_tokens(user=user, workspace=workspace)
    journal.record(actor, "member.removed", user, workspace_id=workspace.pk)
    broadcast.access_changed(workspace_id=workspace.pk)


@transaction.atomic
def set_grant(*, actor: Actor, project: Project, user: User, role: ProjectRole) -> None:
    """Replace the user's grant on a project. `ProjectRole.NONE` removes it."""
    require_project_admin(actor, project)
    lock(project)
    if Actor(user).grants.get(project.pk, ProjectRole.NONE) == role:
        return
    project.grants.filter(user=user).delete()
    if role:
        assign_perm(role.codename, user, project)
    journal.record(
        actor,
        "grant.set",
        user,
        workspace_id=project.workspace_id,
        project=project.pk,
        role=role.name.lower(),
    )
    broadcast.access_changed(workspace_id=project.workspace_id)


@transaction.atomic
def remove_grant(*, actor: Actor, project: Project, user: User) -> None:
    """With an outside collaborator's last grant, their tokens end as a removed member's do."""
    set_grant(actor=actor, project=project, user=user, role=ProjectRole.NONE)
    if not Workspace.objects.joined_by(Actor(user)).contains(project.workspace):
        end_tokens(user=user, workspace=project.workspace)


def _keep_an_admin(workspace: Workspace, *, leaving: User) -> None:
    admins = workspace.memberships.filter(role=WorkspaceRole.ADMIN).values_list("user", flat=True)
    if list(admins) == [leaving.pk]:
        raise Conflict(f"{leaving} is the only admin. Make someone else an admin first.")

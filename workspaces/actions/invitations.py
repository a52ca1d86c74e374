"""One-time links: the only way to an account, and they need no mail server."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from workspaces import journal
from workspaces.access import require_project_admin, require_system, require_workspace_admin
from workspaces.actions.members import set_grant, set_member
from workspaces.actor import SYSTEM, Actor
from workspaces.credentials import digest, new_secret
from workspaces.errors import Forbidden, NotFound
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Invitation, Project, User, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole
from workspaces.validation import save_valid

LIFETIME = timedelta(days=7)
SPENT = "This link was used, was withdrawn or has expired. Ask whoever sent it for a new one."


@transaction.atomic
def invite_member(
    *, actor: Actor, workspace: Workspace, role: WorkspaceRole, label: str = ""
) -> str:
    require_workspace_admin(actor, workspace)
    return _new_link(actor, workspace=workspace, workspace_role=role, label=label)


@transaction.atomic
def invite_collaborator(
    *, actor: Actor, project: Project, role: ProjectRole, label: str = ""
) -> str:
    require_project_admin(actor, project)
    return _new_link(
        actor, workspace=project.workspace, project=project, project_role=role, label=label
    )


@transaction.atomic
def invite_first_admin(*, workspace: Workspace | None = None) -> str | None:
    """A link that makes the server's operator, while there is none. It replaces earlier ones."""
    Invitation.objects.filter(makes_operator=True).delete()
    if User.objects.filter(is_superuser=True).exists():
        return None
    role = WorkspaceRole.ADMIN if workspace else None
    return _new_link(SYSTEM, makes_operator=True, workspace=workspace, workspace_role=role)


@transaction.atomic
def password_link(*, actor: Actor, user: User) -> str:
    require_system(actor)
    return _new_link(actor, sets_password_of=user)


@transaction.atomic
def withdraw_invitation(*, actor: Actor, invitation: Invitation) -> None:
    _require_may_invite(actor, invitation)
    journal.record(actor, "invitation.withdrawn", invitation, workspace_id=invitation.workspace_id)
    invitation.delete()


def find_invitation(secret: str) -> Invitation:
    return invitation_with(hashed=digest(secret))


def invitation_with(*, hashed: str) -> Invitation:
    suspended = Q(inviter__is_active=False) | Q(sets_password_of__is_active=False)
    invitation = Invitation.objects.unexpired().exclude(suspended).filter(digest=hashed).first()
    if invitation is None:
        raise NotFound(SPENT, code="link_spent")
    try:
        # A link is worth no more than its maker's rights are today.
        _require_may_invite(_inviter(invitation), invitation)
    except Forbidden:
        raise NotFound(SPENT, code="link_spent") from None
    return invitation


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Spend the link on `user`, who may be unsaved or carry a new password."""
    if user.pk:  # hashing a password takes long enough for a suspension to come between
        lock(user)
        user.refresh_from_db(fields=["is_active", "is_superuser", "sign_in_round"])
    spent, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not spent:  # someone else was faster
        raise NotFound(SPENT, code="link_spent")
    if invitation.makes_operator:
        user.is_superuser = True
    save_valid(user)
    if invitation.sets_password_of:
        user.password_links.all().delete()
        broadcast.access_changed(user_id=user.pk)
    journal.record(
        Actor(user), "invitation.accepted", invitation, workspace_id=invitation.workspace_id
    )
    _raise_roles(invitation, user)


def _raise_roles(invitation: Invitation, user: User) -> None:
    """Give what the link offers, without lowering what the user already has."""
    inviter, invited = _inviter(invitation), Actor(user)
    if (workspace := invitation.workspace) and invitation.workspace_role:
        role = WorkspaceRole(invitation.workspace_role)
        if not invited.has_workspace_role(workspace.pk, role):
            set_member(actor=inviter, workspace=workspace, user=user, role=role)
    if (project := invitation.project) and invitation.project_role:
        grant = max(
            ProjectRole(invitation.project_role), invited.grants.get(project.pk, ProjectRole.NONE)
        )
        set_grant(actor=inviter, project=project, user=user, role=grant)


def _inviter(invitation: Invitation) -> Actor:
    return Actor(invitation.inviter) if invitation.inviter else SYSTEM


def _require_may_invite(actor: Actor, invitation: Invitation) -> None:
    if invitation.project:
        require_project_admin(actor, invitation.project)
    elif invitation.workspace:
        require_workspace_admin(actor, invitation.workspace)
    else:
        require_system(actor)


def _new_link(actor: Actor, **offer: Any) -> str:
    secret = new_secret()
    invitation = Invitation(
        digest=digest(secret), inviter=actor.user, expires_at=timezone.now() + LIFETIME, **offer
    )
    save_valid(invitation)
    journal.record(actor, "invitation.created", invitation, workspace_id=invitation.workspace_id)
    return settings.PUBLIC_URL + reverse("join", args=[secret])

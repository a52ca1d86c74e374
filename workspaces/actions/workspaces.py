from django.db import transaction

from workspaces import journal
from workspaces.access import require_person, require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Forbidden
from workspaces.live import broadcast
from workspaces.models import MemoryPolicy, Workspace
from workspaces.roles import WorkspaceRole
from workspaces.validation import apply_changes, save_valid

WHO_CREATES = "This needs the server's operator, or an admin of another workspace."


def can_create_workspace(actor: Actor) -> bool:
    """Admins invite people, so letting just anyone become one would be open sign-up."""
    is_operator = actor.is_system or (actor.user is not None and actor.user.is_superuser)
    return is_operator or any(m.role == WorkspaceRole.ADMIN for m in actor.memberships.values())


@transaction.atomic
def create_workspace(
    *,
    actor: Actor,
    slug: str,
    name: str = "",
    memory_policy: str | None = None,
    is_sample: bool = False,
) -> Workspace:
    require_person(actor)
    if not can_create_workspace(actor):
        raise Forbidden(WHO_CREATES)
    workspace = Workspace(
        slug=slug,
        name=name or slug,
        memory_policy=memory_policy or MemoryPolicy.CORROBORATED,
        is_sample=is_sample,
        shows_first_steps=not actor.is_system,
    )
    save_valid(workspace)
    if actor.user:
        workspace.memberships.create(user=actor.user, role=WorkspaceRole.ADMIN)
    journal.record(actor, "workspace.created", workspace, workspace_id=workspace.pk)
    return workspace


@transaction.atomic
def update_workspace(
    *,
    actor: Actor,
    workspace: Workspace,
    name: str | None = None,
    base_role: int | None = None,
    memory_policy: str | None = None,
    memory_on: bool | None = None,
    captures_off: list[str] | None = None,
    shows_first_steps: bool | None = None,
) -> None:
    require_workspace_admin(actor, workspace)
    if changed := apply_changes(
        workspace,
        name=name,
        base_role=base_role,
        memory_policy=memory_policy,
        memory_on=memory_on,
        captures_off=captures_off and sorted(set(captures_off)),
        shows_first_steps=shows_first_steps,
    ):
        journal.record(
            actor, "workspace.updated", workspace, workspace_id=workspace.pk, changed=changed
        )
        broadcast.access_changed(workspace_id=workspace.pk)


@transaction.atomic
def delete_sample(*, actor: Actor, workspace: Workspace) -> None:
    require_workspace_admin(actor, workspace)
    if not workspace.is_sample:
        raise Forbidden("Only the sample workspace can be deleted.")
    journal.record(actor, "workspace.deleted", workspace, workspace_id=None)
    broadcast.access_changed(workspace_id=workspace.pk)
    # The first admin's link may lead into the sample, and must outlive it.
    workspace.invitations.filter(makes_operator=True).update(workspace=None, workspace_role=None)
    workspace.delete()

"""What connectors say about their machines, and revoking one."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from agents.models import Machine
from workspaces import journal
from workspaces.access import (
    require_person,
    require_project_role,
    require_user,
    require_workspace_admin,
)
from workspaces.actions.tokens import revoke_token
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Forbidden
from workspaces.models import Project
from workspaces.roles import ProjectRole


@transaction.atomic
def check_in(*, actor: Actor, project: Project, key: str, **facts: Any) -> Machine:
    """Create or update the caller's machine. `facts` are its fields; those left out stay."""
    require_project_role(actor, project, ProjectRole.WRITE)
    if actor.run_id:
        raise Forbidden("A run's token does not speak for a machine.")
    machine, created = project.workspace.machines.update_or_create(
        user=require_user(actor),
        key=key,
        defaults={**facts, "token": actor.token, "checked_in_at": timezone.now()},
    )
    if created:
        journal.record(actor, "machine.connected", machine, workspace_id=project.workspace_id)
    return machine


@transaction.atomic
def revoke_machine(*, actor: Actor, machine: Machine) -> None:
    """Revoke the token that it last used. Its owner can connect it again."""
    require_person(actor)
    if actor.user != machine.user:
        require_workspace_admin(actor, machine.workspace)
    if machine.token and not machine.is_revoked:
        revoke_token(actor=SYSTEM, token=machine.token)
        journal.record(actor, "machine.revoked", machine, workspace_id=machine.workspace_id)

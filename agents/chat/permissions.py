"""An agent asks before it uses a tool, and a person answers."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents import live
from agents.access import require_messenger
from agents.actions.lifecycle import locked
from agents.chat.transcript import enter
from agents.models import Permission, Run
from sessions.models import EntryKind
from workspaces import journal
from workspaces.access import one, require_person
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid


@transaction.atomic
def answer_permission(*, actor: Actor, run: Run, permission_id: object, option: int) -> Permission:
    """The first answer counts. Giving the same one again changes nothing."""
    require_person(actor)
    require_messenger(actor, run)
    run = locked(run)
    permission = one(run.permissions.all(), pk=permission_id)
    if option not in range(len(permission.options)):
        raise Invalid("The agent does not offer that answer.", field="option")
    if permission.chosen == option:
        return permission
    if permission.settled_at or not run.takes_messages:
        raise Conflict("The agent no longer waits for this answer.", code="settled")
    permission.chosen, permission.answered_by = option, actor.user
    permission.settled_at = timezone.now()
    permission.save()
    _go_on(run)
    verb = "allowed" if permission.is_granted else "refused"
    enter(actor, run, kind=EntryKind.EVENT, text=f"{actor.user} {verb}: {permission}")
    journal.record(actor, f"permission.{verb}", permission, workspace_id=run.project.workspace_id)
    live.announce_change(run)
    return permission


@transaction.atomic
def give_up_on(run: Run, permission_ids: Collection[UUID]) -> None:
    """For its worker. An answer that has just come still counts."""
    run = locked(run)
    unanswered = run.permissions.filter(pk__in=permission_ids, settled_at=None)
    unanswered.update(settled_at=timezone.now())
    _go_on(run)


def _go_on(run: Run) -> None:
    """At once, since a chat that waits, and has asked nothing, counts as between turns."""
    if not run.permissions.filter(settled_at=None).exists():
        Run.objects.filter(pk=run.pk).update(waiting=False)

"""Applies a workspace's policy now, for an admin who does not want to wait for cron."""

from dataclasses import dataclass

from memory.notes.review.policy import promote_change, qualifying_changes
from memory.review.policy import promote, qualifying
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Conflict, Refusal
from workspaces.models import Workspace


@dataclass
class Promoted:
    kept: int = 0
    without_room: int = 0
    unfit_changes: int = 0  # to notes, which cannot take them as they are now


def promote_now(*, actor: Actor, workspace: Workspace) -> Promoted:
    """The rule keeps them, not the admin, so each is labelled so and can be undone."""
    require_workspace_admin(actor, workspace)
    journal.record(actor, "policy.applied", workspace, workspace_id=workspace.pk)
    promoted = Promoted()
    for memory, _ in qualifying(workspace):
        try:
            promoted.kept += bool(promote(actor=SYSTEM, memory=memory))
        except Conflict:
            promoted.without_room += 1
    for change, _ in qualifying_changes(workspace):
        try:
            promoted.kept += bool(promote_change(actor=SYSTEM, change=change))
        except Refusal:
            promoted.unfit_changes += 1
    return promoted

"""Which of the agents' changes a workspace keeps without a person. The rules are memory's."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction

from memory.models import Note, NoteChange, Rule
from memory.models.notes import NoteChangeQuerySet
from memory.notes.review.settling import apply_change
from memory.review.corroboration import Witness, is_corroborated
from workspaces.access import require_system
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Refusal
from workspaces.locks import lock
from workspaces.models import MemoryPolicy, Workspace


def apply_policy(change: NoteChange) -> Note | None:
    """Part of proposing. What qualifies but cannot be applied goes on waiting."""
    if rule := _rule_now(change, change.workspace):
        with suppress(Refusal), transaction.atomic():
            return apply_change(SYSTEM, change, kept_by=rule)
    return None


def qualifying_changes(
    workspace: Workspace, *, policy: str | None = None
) -> list[tuple[NoteChange, Rule]]:
    """What the workspace's policy, or another, would keep now. One stands for its repeats."""
    policy = policy or workspace.memory_policy
    repeats = defaultdict(list)
    for change in _waiting(workspace, policy).select_related("project__workspace"):
        repeats[change.digest].append(change)
    return [(same[0], rule) for same in repeats.values() if (rule := _rule_for(same, policy))]


@transaction.atomic
def promote_change(*, actor: Actor, change: NoteChange) -> Rule | None:
    """Keep it if it still qualifies. Of two sweeps at once, only the first is told a rule."""
    require_system(actor)
    lock(change.workspace)
    current = NoteChange.objects.waiting().filter(pk=change.pk).first()
    if current and (rule := _rule_now(current, current.workspace)):
        apply_change(actor, current, kept_by=rule)
        return rule
    return None


def _waiting(workspace: Workspace, policy: str) -> NoteChangeQuerySet:
    """What a rule may decide on."""
    if policy == MemoryPolicy.MANUAL or not workspace.memory_on:
        return NoteChange.objects.none()
    by_members = workspace.note_changes.waiting().filter(user__memberships__workspace=workspace)
    return by_members.select_related("session")


def _rule_now(change: NoteChange, workspace: Workspace) -> Rule | None:
    same = _waiting(workspace, workspace.memory_policy).filter(digest=change.digest)
    return _rule_for(list(same), workspace.memory_policy)


def _rule_for(same: Sequence[NoteChange], policy: str) -> Rule | None:
    """No agent reads a change that waits, so none can be an echo."""
    for_workspace = any(change.project_id is None for change in same)
    if is_corroborated([_witness(change) for change in same], for_workspace=for_workspace):
        return Rule.CORROBORATED
    return Rule.TRUSTED if same and policy == MemoryPolicy.TRUSTING else None


def _witness(change: NoteChange) -> Witness:
    session = change.session
    return Witness(
        user_id=change.user_id,
        project_id=change.from_project_id,
        session_id=change.session_id,
        pull_request_id=session.pull_request_id if session else None,
        workflow=session.workflow if session else "",
    )

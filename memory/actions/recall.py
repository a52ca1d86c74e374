"""What an agent may find in memory, and the record of what it found."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from memory import switches
from memory.actions.sources import FromRun, run_of_token
from memory.models import Memory, Recall
from memory.models.memories import MemoryQuerySet
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Workspace


def searchable(actor: Actor, workspace: Workspace, *, run: FromRun | None = None) -> MemoryQuerySet:
    """People search all that they see. An agent gets what is meant for it, while memory is on."""
    memories = Memory.objects.visible_to(actor).filter(workspace=workspace)
    if not actor.is_agent:
        return memories
    agent = run.agent if run else actor.agent
    return memories.for_agent(agent) if switches.is_on(workspace, agent) else memories.none()


def note_recalled(
    *,
    actor: Actor,
    workspace: Workspace,
    memories: Sequence[Memory],
    searched: bool,
    run: FromRun | None = None,
) -> None:
    """An agent was shown these. Being found by its search is a use, but never a verification."""
    if not (actor.is_agent and memories):
        return
    run = run or run_of_token(actor)
    with transaction.atomic():
        lock(workspace)
        still_there = Memory.objects.filter(pk__in=[memory.pk for memory in memories])
        if searched:
            still_there.update(last_used_at=timezone.now())
        if run:
            ids = set(still_there.values_list("pk", flat=True))
            recalls = [
                Recall(
                    session=run.session,
                    run_id=run.run_id,
                    memory=memory,
                    version=memory.version,
                    statement=memory.statement,
                )
                for memory in memories
                if memory.pk in ids
            ]
            Recall.objects.bulk_create(recalls, ignore_conflicts=True)

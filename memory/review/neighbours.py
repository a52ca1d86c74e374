"""Shows a reviewer what a candidate may repeat or contradict."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from memory import access
from memory.models import Memory, Status
from memory.recall.similar import similar_to
from workspaces.actor import Actor
from workspaces.models import Workspace


@dataclass(frozen=True)
class Neighbour:
    memory: Memory
    is_replaceable: bool


def add_neighbours(actor: Actor, workspace: Workspace, memories: Sequence[Memory]) -> None:
    """Set `neighbours` on each. They come from its own project and from the workspace."""
    projects = {memory.project_id: memory.project for memory in memories if memory.project}
    pool = workspace.memories.visible_to(actor).having(Status.KEPT, Status.CANDIDATE)
    pool = pool.filter(Q(project__in=projects) | Q(project=None), session=None)
    rows = pool.values_list("pk", "text", "verified_at", "project_id", "audience_id", named=True)
    similar = similar_to(memories, among=list(rows))
    whole = Memory.objects.in_bulk({row.pk for some in similar.values() for row in some})
    for memory in memories:
        memory.neighbours = [
            Neighbour(
                other,
                is_replaceable=not other.decision_id
                and access.can_write(actor, workspace, projects.get(other.project_id)),
            )
            for row in similar[memory.pk]
            if (other := whole.get(row.pk)) and other.project_id in (None, memory.project_id)
        ]

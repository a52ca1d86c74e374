"""Who may change which memory."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from memory.models import Memory
from memory.models.memories import MemoryQuerySet
from workspaces.access import (
    one,
    require_person,
    require_project_role,
    require_workspace_role,
)
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole


def get_memory(actor: Actor, memory_id: UUID | str) -> Memory:
    memories = Memory.objects.visible_to(actor).select_related("workspace", "project__workspace")
    return one(memories, pk=memory_id)


def get_memories(actor: Actor, workspace: Workspace, ids: Sequence[UUID | str]) -> list[Memory]:
    inside = workspace.memories.visible_to(actor).select_related("project__workspace")
    return [one(inside, pk=pk) for pk in dict.fromkeys(ids)]


def is_visible(actor: Actor, memory: Memory) -> bool:
    return Memory.objects.visible_to(actor).filter(pk=memory.pk).exists()


def can_write(actor: Actor, workspace: Workspace, project: Project | None) -> bool:
    return actor.can_write(project) if project else actor.is_member(workspace.pk)


def require_write(actor: Actor, workspace: Workspace, project: Project | None) -> None:
    if project:
        require_project_role(actor, project, ProjectRole.WRITE)
    else:
        require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)


def require_editor(actor: Actor, memory: Memory) -> None:
    require_person(actor)
    require_write(actor, memory.workspace, memory.project)


def require_reviewer(actor: Actor, memory: Memory) -> None:
    require_editor(actor, memory)
    require_workspace_role(actor, memory.workspace, WorkspaceRole.MEMBER)


def require_previewer(actor: Actor, project: Project) -> None:
    """An agent could read memory this way and leave no trace."""
    require_person(actor)
    require_member_or_writer(actor, project)


def require_member_or_writer(actor: Actor, project: Project) -> None:
    """For what is no secret within the project, but is not for the public."""
    if not actor.is_member(project.workspace_id):
        require_project_role(actor, project, ProjectRole.WRITE)


def awaiting_review(actor: Actor, workspace: Workspace) -> MemoryQuerySet:
    """The candidates and flagged memories of a workspace that this member may give a verdict on."""
    writable = Project.objects.visible_to(actor, role=ProjectRole.WRITE)
    waiting = workspace.memories.visible_to(actor).needing_review()
    return waiting.filter(
        Q(project=None) | Q(project__in=writable), workspace__in=actor.memberships
    )


def review_list(actor: Actor, workspace: Workspace, project: Project | None) -> MemoryQuerySet:
    """A project lists its own to any member. The workspace lists all that this one can review."""
    if project is None:
        return awaiting_review(actor, workspace)
    return project.memories.visible_to(actor).needing_review()

"""Who may read and change which note."""

from django.db.models import Q, QuerySet

from memory import switches
from memory.access import require_member_or_writer
from memory.models import Note, NoteChange, NoteVersion
from memory.models.notes import NoteChangeQuerySet, NoteQuerySet
from memory.notes import paths
from memory.notes.belonging import Belonging
from memory.notes.notebook import notebook_at
from workspaces.access import one, require_person, require_project_role, require_workspace_role
from workspaces.actor import Actor
from workspaces.errors import Forbidden, Invalid, NotFound
from workspaces.models import Agent, Project, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole


def readable_notes(actor: Actor, workspace: Workspace) -> NoteQuerySet:
    """An agent reads none while memory is off."""
    switches.require_on_for(actor, workspace)
    return workspace.notes.visible_to(actor)


def find_note(actor: Actor, workspace: Workspace, path: str) -> Note | None:
    """A notebook is there before it is first written."""
    notes = readable_notes(actor, workspace).select_related("project", "agent")
    try:
        path = paths.checked_path(path)
    except Invalid:
        return None
    return notes.filter(key=paths.key_of(path)).first() or notebook_at(actor, workspace, path)


def get_note(actor: Actor, workspace: Workspace, path: str) -> Note:
    if note := find_note(actor, workspace, path):
        return note
    raise NotFound("There is no such note, or you cannot see it.")


def history_of(actor: Actor, note: Note) -> QuerySet[NoteVersion]:
    """It holds what was taken out, which is neither for agents nor for the public."""
    require_person(actor)
    if note.project:
        require_member_or_writer(actor, note.project)
    readable = Q(project=None) | Q(project__in=Project.objects.visible_to(actor))
    return NoteVersion.objects.filter(readable, note=note.pk).select_related("editor", "agent")


def can_change(actor: Actor, note: Note) -> bool:
    """For a person."""
    is_member = note.is_notebook or actor.is_member(note.workspace_id)
    return is_member and (note.project is None or actor.can_write(note.project))


def require_writer(actor: Actor, workspace: Workspace, place: Belonging | Note) -> None:
    """People write anywhere that they may. An agent writes its own folder, and the lead also the
    shared ones."""
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    if place.project:
        require_project_role(actor, place.project, ProjectRole.WRITE)
    if not actor.is_agent:
        return
    agent = writing_agent(actor, workspace)
    if not (place.agent in agent.circle() if place.agent else agent.is_lead):
        own = paths.folder_of(agent.memory_owner)
        shared = "" if agent.is_lead else " A person or the lead writes the shared ones."
        raise Forbidden(f"The agent {agent} writes in its own folder, {own}.{shared}")


def writing_agent(actor: Actor, workspace: Workspace) -> Agent:
    """Asked first, since no path would do for a token that writes no notes at all."""
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    switches.require_on(workspace, agent := actor.agent)
    if agent is None:
        raise Forbidden(
            "This token is not that of a named agent's run, so it writes no notes. Suggest a "
            "memory with `remember` instead."
        )
    return agent


def awaiting_review(actor: Actor, workspace: Workspace) -> NoteChangeQuerySet:
    """The changes that this member may keep or dismiss."""
    writable = Project.objects.visible_to(actor, role=ProjectRole.WRITE)
    waiting = workspace.note_changes.visible_to(actor).waiting()
    return waiting.filter(
        Q(project=None) | Q(project__in=writable),
        Q(note__project=None) | Q(note__project__in=writable),
    )


def get_change(actor: Actor, workspace: Workspace, change_id: object) -> NoteChange:
    return one(workspace.note_changes.visible_to(actor), pk=change_id)


def require_reviewer(actor: Actor, change: NoteChange) -> None:
    """Of a change that the actor can see."""
    for project in (change.project, change.note.project if change.note else None):
        if project:
            require_project_role(actor, project, ProjectRole.WRITE)

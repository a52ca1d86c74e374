"""Deletes a project or an agent, with its memory."""

from django.db import transaction

from agents.data.clearing import announce_removal, first_sessions, forget_batch
from agents.retention.deleting import delete_sessions
from memory.models import Evidence, Memory
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.errors import Conflict, Invalid
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Agent, Project


def held_by_project(project: Project) -> dict[str, int]:
    return {
        "sessions": project.sessions.count(),
        "runs": project.runs.count(),
        "memories": project.memories.filter(decision=None).count(),
        "notes": project.notes.exclude(text="").count(),
        "decisions": project.decisions.count(),
        "tasks": project.tasks.count(),
        "pull_requests": project.pull_requests.count(),
    }


def held_by_agent(agent: Agent) -> dict[str, int]:
    return {
        "memories": Memory.objects.filter(audience=agent).count(),
        "notes": agent.notes.exclude(text="").count(),
    }


def delete_project(*, actor: Actor, project: Project, confirmation: str) -> None:
    require_workspace_admin(actor, project.workspace)
    if confirmation != project.slug:
        raise Invalid(f"Type {project.slug} to delete this project.", field="confirmation")
    counts = held_by_project(project)
    while _delete_some_sessions(actor, project):
        pass
    with transaction.atomic():
        lock(project)
        lock(project.workspace)
        # The project's role guarded this evidence of workspace memories, and no longer could.
        Evidence.objects.filter(source__project=project).delete()
        journal.record(
            actor, "project.deleted", project, workspace_id=project.workspace_id, **counts
        )
        announce_removal(project)
        broadcast.access_changed(workspace_id=project.workspace_id)
        Project.objects.filter(pk=project.pk).delete()


@transaction.atomic
def delete_agent(*, actor: Actor, agent: Agent) -> None:
    """Its runs go on, and are shown, under the name of their person."""
    workspace = agent.workspace
    require_workspace_admin(actor, workspace)
    for project in workspace.projects.order_by("pk"):  # a run may be starting in any of them
        lock(project)
        announce_removal(project)
    lock(workspace)
    if sharer := agent.sharers.first():
        raise Conflict(f"{sharer} shares memory with {agent}. Change that first.", code="shared")
    journal.record(actor, "agent.deleted", agent, workspace_id=workspace.pk, **held_by_agent(agent))
    while forget_batch(actor, Memory.objects.filter(audience=agent)):
        pass
    Agent.objects.filter(pk=agent.pk).delete()


@transaction.atomic
def _delete_some_sessions(actor: Actor, project: Project) -> bool:
    """Transcripts are most of a project, and one transaction for all would hold up every writer."""
    lock(project)
    lock(project.workspace)
    if project.sessions.filter(on_hold=True).exists():
        raise Conflict("This project has sessions on hold. Lift the holds first.", code="on_hold")
    batch = first_sessions(project.sessions.all())
    if count := len(batch):
        delete_sessions(batch)
        journal.record(
            actor, "data.cleared", project, workspace_id=project.workspace_id, sessions=count
        )
    return count > 0

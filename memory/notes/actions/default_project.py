"""Chooses the project for whatever has no repository. Its lines show in agents' general notes."""

from django.db import transaction

from memory.notes.learned import keep_learning_notes
from workspaces import journal
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Project


@transaction.atomic
def make_default(*, actor: Actor, project: Project) -> None:
    workspace = project.workspace
    require_workspace_admin(actor, workspace)
    earlier = workspace.projects.filter(is_default=True).exclude(pk=project.pk)
    for each in sorted([project, *earlier], key=lambda each: each.pk):
        lock(each)
    lock(workspace)
    earlier.update(is_default=False)
    if workspace.projects.filter(pk=project.pk, is_default=False).update(is_default=True):
        journal.record(
            actor, "project.updated", project, workspace_id=workspace.pk, changed=["is_default"]
        )
        for agent in workspace.agents.filter(shares_memory_with=None):
            keep_learning_notes(agent)

"""Saves and deletes a project's workflow files."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.models import Workflow
from agents.workflows.access import require_editor
from agents.workflows.files.parsing import parse
from agents.workflows.files.shapes import Definition
from workspaces import journal
from workspaces.access import one
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Project


def definition_in(project: Project, content: str | bytes) -> Definition:
    """Checked against the agents that its workspace has now."""
    return parse(content, agents=list(project.workspace.agents.values_list("name", flat=True)))


def save_workflow(
    *,
    actor: Actor,
    project: Project,
    content: str | bytes,
    replacing: Workflow | None = None,
    version: int | None = None,
) -> Workflow:
    """Under the name in the file, which may rename the one that it is `replacing`."""
    require_editor(actor, project)
    definition = definition_in(project, content)
    with transaction.atomic():
        lock(project)
        workflow = one(project.workflows.all(), pk=replacing.pk) if replacing else _new(project)
        if workflow.text == definition.text:
            return workflow
        if replacing and version not in (None, workflow.version):
            raise Conflict("Someone has changed this workflow meanwhile.", code="old_version")
        if project.workflows.filter(name=definition.name).exclude(pk=workflow.pk).exists():
            raise Conflict(
                f"This project already has a workflow named {definition.name}.",
                code="exists",
                field="text",
            )
        workflow.name, workflow.description = definition.name, definition.description
        workflow.text, workflow.version = definition.text, workflow.version + 1
        workflow.updated_by, workflow.updated_at = actor.user, timezone.now()
        workflow.save()
        _record(actor, "workflow.saved", workflow)
    return workflow


@transaction.atomic
def delete_workflow(*, actor: Actor, workflow: Workflow) -> None:
    """Its executions stay, and those under way go on."""
    require_editor(actor, workflow.project)
    lock(workflow.project)
    _record(actor, "workflow.deleted", workflow)
    Workflow.objects.filter(pk=workflow.pk).delete()


def _new(project: Project) -> Workflow:
    if project.workflows.count() >= (most := settings.LIMITS.workflows_per_project):
        raise Conflict(f"A project holds at most {most} workflows. Delete one first.", code="full")
    return Workflow(project=project, version=0)


def _record(actor: Actor, action: str, workflow: Workflow) -> None:
    journal.record(actor, action, workflow, workspace_id=workflow.project.workspace_id)
    broadcast.changed(workflow.project_id, "workflows")

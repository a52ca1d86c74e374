"""Who may see a workflow or an execution, and do what to it."""

from uuid import UUID

from django.db.models import QuerySet

from agents.models import Execution, Run, Workflow
from agents.models.workflows import ExecutionQuerySet
from workspaces.access import one, require_person, require_project_role, require_workspace_role
from workspaces.actor import Actor
from workspaces.errors import Forbidden
from workspaces.models import Project
from workspaces.roles import ProjectRole, WorkspaceRole


def workflows_of(actor: Actor, project: Project) -> QuerySet[Workflow]:
    return project.workflows.visible_to(actor).select_related("updated_by")


def get_workflow(actor: Actor, project: Project, name: str) -> Workflow:
    return one(workflows_of(actor, project), name=name)


def executions_of(actor: Actor, project: Project) -> ExecutionQuerySet:
    """Those of archived sessions are in History."""
    shown = Execution.objects.visible_to(actor).filter(project=project, session__archived_at=None)
    return shown.for_display()


def get_execution(actor: Actor, execution_id: UUID | str) -> Execution:
    return one(Execution.objects.visible_to(actor).for_display(), pk=execution_id)


def can_edit(actor: Actor, project: Project) -> bool:
    return actor.can_write(project) and actor.is_member(project.workspace_id) and not actor.is_agent


def require_editor(actor: Actor, project: Project) -> None:
    """A stored file runs with the secrets of whoever starts it, so no outsider may write one."""
    require_project_role(actor, project, ProjectRole.WRITE)
    require_workspace_role(actor, project.workspace, WorkspaceRole.MEMBER)
    require_person(actor)


def require_launcher(actor: Actor, project: Project, *, run: Run | None = None) -> None:
    require_project_role(actor, project, ProjectRole.WRITE)
    if run and run.session.workflow:
        raise Forbidden("A run that a workflow started cannot start another workflow.")


def require_stopper(actor: Actor, execution: Execution) -> None:
    require_project_role(actor, execution.project, ProjectRole.WRITE)
    if actor.run_id:
        raise Forbidden("A run's token cannot stop a workflow.")


def can_retry(actor: Actor, execution: Execution) -> bool:
    is_trusted = actor.user == execution.user or actor.is_member(execution.project.workspace_id)
    return is_trusted and actor.can_write(execution.project) and not actor.is_agent


def require_retrier(actor: Actor, execution: Execution) -> None:
    """It goes on acting for whoever started it, and with their secrets."""
    require_project_role(actor, execution.project, ProjectRole.WRITE)
    require_person(actor)
    if not can_retry(actor, execution):
        raise Forbidden("Retrying someone else's workflow needs membership of the workspace.")

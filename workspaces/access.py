"""Fetch and check in one call. Hidden is NotFound; visible but not allowed is Forbidden."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet

from workspaces.actor import Actor
from workspaces.errors import Forbidden, Invalid, NotFound
from workspaces.models import Agent, Project, User, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole

Row = TypeVar("Row", bound=Model)


def one(rows: QuerySet[Row], /, **lookup: Any) -> Row:
    """The row among `rows` that matches. An id of the wrong shape matches nothing."""
    try:
        found = rows.filter(**lookup).first()
    except ValidationError:
        found = None
    if found is None:
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}, or you cannot see it.")
    return found


def get_workspace(actor: Actor, slug: str, *, needs: WorkspaceRole | None = None) -> Workspace:
    workspace = one(Workspace.objects.visible_to(actor), slug=slug)
    if needs:
        require_workspace_role(actor, workspace, needs)
    return workspace


def get_project(actor: Actor, workspace: str, slug: str) -> Project:
    projects = Project.objects.visible_to(actor).select_related("workspace")
    return one(projects, workspace__slug=workspace, slug=slug)


def agent_named(workspace: Workspace, name: str) -> Agent:
    agent = workspace.agents.filter(name__iexact=name).first()
    if agent is None:
        raise Invalid(
            "agent: This workspace has no agent of that name. An admin adds one under Agents.",
            code="unknown_agent",
        )
    return agent


def require_workspace_role(actor: Actor, workspace: Workspace, role: WorkspaceRole) -> None:
    if not actor.has_workspace_role(workspace.pk, role):
        needed = (
            "membership of" if role == WorkspaceRole.MEMBER else f"the {role.label.lower()} role in"
        )
        raise Forbidden(f"This needs {needed} the workspace {workspace.slug}.")


def require_project_role(actor: Actor, project: Project, role: ProjectRole) -> None:
    if not actor.has_project_role(project, role):
        raise Forbidden(f"This needs the {role.label.lower()} role on the project {project}.")


def require_person(actor: Actor) -> None:
    if actor.is_agent:
        raise Forbidden("An agent's token cannot do this. It needs a person, or a personal token.")


def require_user(actor: Actor) -> User:
    if actor.user is None:
        raise Forbidden("This needs someone who is signed in.")
    return actor.user


def require_system(actor: Actor) -> None:
    if not actor.is_system:
        raise Forbidden("Only the server's operator can do this, with a command.")


def require_workspace_admin(actor: Actor, workspace: Workspace) -> None:
    require_person(actor)
    require_workspace_role(actor, workspace, WorkspaceRole.ADMIN)


def require_project_writer(actor: Actor, project: Project) -> None:
    """A person. What an agent may do too asks only `require_project_role`."""
    require_person(actor)
    require_project_role(actor, project, ProjectRole.WRITE)


def require_project_admin(actor: Actor, project: Project) -> None:
    require_person(actor)
    require_project_role(actor, project, ProjectRole.ADMIN)

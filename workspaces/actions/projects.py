from itertools import chain, count

from django.db import transaction

from workspaces import journal
from workspaces.access import require_person, require_project_admin, require_workspace_role
from workspaces.actions.members import set_grant
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Forbidden
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.models import Project, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole
from workspaces.validation import apply_changes, save_valid


@transaction.atomic
def create_project(
    *,
    actor: Actor,
    workspace: Workspace,
    slug: str,
    name: str = "",
    remote: str = "",
    client: str = "",
    public: bool = False,
) -> Project:
    """Any member may add a project, and becomes its admin."""
    require_person(actor)
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    project = Project(
        workspace=workspace,
        slug=slug,
        name=name or slug,
        remote=remote,
        client=client,
        public=public,
    )
    save_valid(project)
    journal.record(actor, "project.created", project, workspace_id=workspace.pk, public=public)
    if actor.user and actor.project_role(project) < ProjectRole.ADMIN:
        set_grant(actor=SYSTEM, project=project, user=actor.user, role=ProjectRole.ADMIN)
        actor.grants[project.pk] = ProjectRole.ADMIN  # it has read its roles already
    broadcast.access_changed(workspace_id=workspace.pk)
    return project


@transaction.atomic
def default_project(*, actor: Actor, workspace: Workspace) -> Project:
    """For whatever has no repository. The first member who needs it makes it."""
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    lock(workspace)
    if project := workspace.projects.filter(is_default=True).first():
        if not actor.project_role(project):
            raise Forbidden("This needs a role on the workspace's default project. Ask an admin.")
        return project
    taken = set(workspace.projects.values_list("slug", flat=True))
    slugs = chain(["general"], (f"general-{number}" for number in count(2)))
    slug = next(slug for slug in slugs if slug not in taken)
    project = create_project(actor=actor, workspace=workspace, slug=slug, name="General")
    apply_changes(project, is_default=True)
    return project


@transaction.atomic
def update_project(
    *,
    actor: Actor,
    project: Project,
    name: str | None = None,
    remote: str | None = None,
    client: str | None = None,
    public: bool | None = None,
) -> None:
    require_project_admin(actor, project)
    if changed := apply_changes(project, name=name, remote=remote, client=client, public=public):
        journal.record(
            actor,
            "project.updated",
            project,
            workspace_id=project.workspace_id,
            changed=changed,
            public=project.public,
        )
        broadcast.access_changed(workspace_id=project.workspace_id)

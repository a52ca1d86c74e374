"""Who may change a project's run settings."""

from workspaces.access import require_project_admin, require_workspace_role
from workspaces.actor import Actor
from workspaces.models import Project
from workspaces.roles import WorkspaceRole


def require_run_settings_admin(actor: Actor, project: Project) -> None:
    """Membership too, because the commands run with the workspace's secrets."""
    require_project_admin(actor, project)
    require_workspace_role(actor, project.workspace, WorkspaceRole.MEMBER)

"""Who may have a repository read."""

from memory import switches
from workspaces.access import require_project_role
from workspaces.actor import Actor
from workspaces.errors import Forbidden
from workspaces.models import Project
from workspaces.roles import ProjectRole


def require_syncer(actor: Actor, project: Project) -> None:
    require_project_role(actor, project, ProjectRole.WRITE)
    if actor.run_id:
        raise Forbidden("A run's token cannot sync a repository. It needs its person's token.")
    switches.require_on(project.workspace, actor.agent)

"""Who may read and edit a notebook."""

from django.db.models import QuerySet

from memory import switches
from memory.models import Note, NoteVersion
from memory.notes import access
from memory.notes.notebook import notebook_of
from workspaces.access import require_project_role
from workspaces.actor import Actor
from workspaces.errors import Forbidden
from workspaces.models import Project
from workspaces.roles import ProjectRole


def get_notebook(actor: Actor, project: Project) -> Note:
    """Whoever reads the project reads its notebook, except an agent while memory is off."""
    switches.require_on_for(actor, project.workspace)
    return notebook_of(project)


def history_of(actor: Actor, project: Project) -> QuerySet[NoteVersion]:
    return access.history_of(actor, notebook_of(project))


def require_notebook_editor(actor: Actor, project: Project) -> None:
    require_project_role(actor, project, ProjectRole.WRITE)
    if actor.is_agent:
        raise Forbidden(
            "An agent's token cannot edit the notebook. It can suggest a line with the MCP tool "
            "note_project."
        )

"""What `lines_of` gives for one note, for all of a workspace's notes at once."""

from collections import defaultdict

from memory.models.notes import NoteQuerySet
from memory.notes import paths
from memory.notes.learned import learnings, shown_as_lines
from workspaces.actor import Actor
from workspaces.models import Workspace


def learned_in(actor: Actor, workspace: Workspace, notes: NoteQuerySet) -> dict[str, str]:
    """The text of the lines that each note shows, by the note's key."""
    memories = shown_as_lines(actor).filter(workspace=workspace)
    rows = learnings().filter(memory__in=memories).order_by("-id")
    agents = workspace.agents.select_related("shares_memory_with").in_bulk()
    projects = workspace.projects.in_bulk()

    texts: defaultdict[tuple[int, int | None], list[str]] = defaultdict(list)
    fields = ("agent", "memory__audience", "memory__project", "memory__text")
    for agent, audience, project, text in rows.values_list(*fields):
        owner = agents[agent].memory_owner
        if audience is None or agents[audience].memory_owner == owner:
            is_general = project is None or projects[project].is_default
            texts[owner.pk, None if is_general else project].append(text)

    places = {
        paths.key_of(paths.learning_path(agents[owner], projects.get(project))): (owner, project)
        for owner, project in texts
    }
    shown = notes.filter(key__in=places).values_list("key", "agent", "project")
    return {
        key: "\n".join(dict.fromkeys(texts[owner, project]))
        for key, owner, project in shown
        if places[key] == (owner, project)
    }

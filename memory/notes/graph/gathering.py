"""A workspace's graph for one member. Links are resolved as in a note's own page, so a hidden
note or task leaves no trace."""

from django.urls import reverse

from memory.models import Reference
from memory.models.notes import NoteQuerySet
from memory.notes import paths
from memory.notes.access import readable_notes
from memory.notes.graph.network import Network, Node
from memory.notes.resolving import Directory, Tasks
from sessions.models import Task
from workspaces.access import require_workspace_role
from workspaces.actor import Actor
from workspaces.models import Project, Workspace
from workspaces.roles import WorkspaceRole

Kind = Reference.Kind


def graph_of(actor: Actor, workspace: Workspace) -> Network:
    require_workspace_role(actor, workspace, WorkspaceRole.MEMBER)
    network, notes = Network(), readable_notes(actor, workspace)
    projects = list(workspace.projects.visible_to(actor))
    agents = _add_agents(network, workspace)
    _add_projects(network, projects)
    owners = _add_notes(network, notes)
    for project in projects:  # its notebook is there before it is first written
        path = paths.notebook_path(project)
        owners[path] = project.pk
        network.link(_add_note(network, path), network.find("project", project.pk))
    mentions = _link_notes(network, notes, Directory(owners))
    tasks = Tasks(actor, projects, keys={name for _, kind, name in mentions if kind != Kind.AGENT})
    for source, kind, name in mentions:
        number = network.find("note", source)
        if kind != Kind.AGENT and (task := tasks.resolve(name, project_id=owners.get(source))):
            network.link(number, _add_task(network, task))
        elif kind != Kind.TASK:
            network.link(number, agents.get(paths.key_of(name.removeprefix("@"))))
    return network


def _add_agents(network: Network, workspace: Workspace) -> dict[str, int]:
    """Their numbers, by name."""
    numbers = {}
    for agent in workspace.agents.select_related("shares_memory_with"):
        folder = reverse("note-folder", args=[workspace.slug, paths.folder_of(agent.memory_owner)])
        node = Node("agent", agent.name, agent.role, folder)
        numbers[paths.key_of(agent.name)] = network.add(agent.pk, node)
    return numbers


def _add_projects(network: Network, projects: list[Project]) -> None:
    for project in projects:
        node = Node("project", project.name, "", project.get_absolute_url())
        network.link(network.add(project.pk, node), _add_client(network, project.client))


def _add_client(network: Network, name: str) -> int | None:
    name = name.strip()
    return network.add(name.casefold(), Node("client", name, "", "")) if name else None


def _add_notes(network: Network, notes: NoteQuerySet) -> dict[str, int | None]:
    """The project of each path."""
    owners: dict[str, int | None] = {}
    for path, project, agent, client in notes.values_list("path", "project", "agent", "client"):
        number, owners[path] = _add_note(network, path), project
        network.link(number, network.find("project", project))
        network.link(number, network.find("agent", agent))
        network.link(number, _add_client(network, client))
    return owners


def _add_note(network: Network, path: str) -> int:
    return network.add(path, Node("note", paths.name_of(path), paths.parent_of(path), ""))


def _link_notes(
    network: Network, notes: NoteQuerySet, directory: Directory
) -> list[tuple[str, str, str]]:
    """Returns what is no note, and so may be a task or an agent: its source, kind and name."""
    kinds, others = [Kind.LINK, Kind.TASK, Kind.AGENT], []
    rows = Reference.objects.filter(note__in=notes.values("pk"), kind__in=kinds)
    for source, kind, name, target in rows.values_list("note__path", "kind", "name", "target"):
        if target and (path := directory.resolve(target, source=source)):
            network.link(network.find("note", source), network.find("note", path))
        else:
            others.append((source, kind, target or name))
    return sorted(others)


def _add_task(network: Network, task: Task) -> int:
    if (number := network.find("task", task.pk)) is None:
        number = network.add(task.pk, Node("task", task.key, task.title, task.get_absolute_url()))
        network.link(number, network.find("project", task.project_id))
        network.link(number, network.find("agent", task.agent_id))
    return number

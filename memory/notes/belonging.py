"""Whose a note is. Its properties say so, and so do some folders:

Projects/web/…      the project web
Clients/Globex/…    the client Globex
Agents/backend/…    the agent backend's own, in which `web` is its note for that project
"""

from dataclasses import dataclass

from django.db.models import Q

from memory.models import Note, NoteVersion
from memory.notes import paths
from memory.notes.properties import Document, read_document, with_property
from workspaces.actor import Actor
from workspaces.errors import Forbidden, Invalid
from workspaces.models import Agent, Project, Workspace

LONGEST_CLIENT = 100


@dataclass(frozen=True, kw_only=True)
class Belonging:
    project: Project | None = None
    agent: Agent | None = None
    client: str = ""


def of_folder(workspace: Workspace, folder: str) -> Belonging:
    """What the place alone says of whatever is in it."""
    root, name, *_ = [*folder.split("/"), ""]
    if not name:
        return Belonging()
    if paths.key_of(root) == paths.key_of(paths.PROJECTS):
        return Belonging(project=workspace.projects.filter(slug=name.lower()).first())
    if paths.key_of(root) == paths.key_of(paths.CLIENTS):
        return Belonging(client=name)
    if paths.key_of(root) == paths.key_of(paths.AGENTS):
        return Belonging(agent=_agent_at(workspace, f"{root}/{name}"))
    return Belonging()


def of_path(workspace: Workspace, path: str) -> Belonging:
    """A note beside a project's or a client's folder, with the same name, is about it too."""
    if paths.key_of(paths.parent_of(path)) == paths.key_of(paths.AGENTS):
        raise Invalid(f"{paths.AGENTS} holds only the agents' own folders.", field="path")
    place = of_folder(workspace, path)
    if place.agent and path.count("/") == 2:
        name = paths.name_of(path).lower()
        projects = workspace.projects.filter(slug=name.removesuffix(" notes"))
        named = (project for project in projects if paths.project_name(project) == name)
        return Belonging(agent=place.agent, project=next(named, None))
    return place


def of_note(
    actor: Actor, workspace: Workspace, *, path: str, text: str, present: Note | None = None
) -> Belonging:
    place, document = of_path(workspace, path), read_document(text)
    require_readable(actor, place)
    named = _project_kept(present, document) or _project_named(actor, workspace, document)
    project = named or place.project
    client = document.client or place.client
    if place.project not in (None, project):
        raise Invalid(f"A note there belongs to the project {place.project.slug}.", field="text")
    if place.client and place.client.casefold() != client.casefold():
        raise Invalid(f"A note there belongs to the client {place.client}.", field="text")
    if len(client) > LONGEST_CLIENT:
        raise Invalid(f"A client's name has at most {LONGEST_CLIENT} characters.", field="text")
    return Belonging(project=project, agent=place.agent, client=client)


def with_ties(text: str, *, had: Belonging | Note, place: Belonging) -> str:
    """What it `had`, and its new `place` does not say, goes into its properties."""
    document = read_document(text)
    if had.project and not document.project and place.project != had.project:
        text = with_property(text, "project", had.project.slug)
    if had.client and not (document.client or place.client):
        text = with_property(text, "client", had.client)
    return text


def of_version(version: NoteVersion) -> Belonging:
    """As far as its text may not say so."""
    root, name, *_ = [*version.path.split("/"), ""]
    is_a_clients = paths.key_of(root) == paths.key_of(paths.CLIENTS)
    return Belonging(project=version.project, client=name if is_a_clients else "")


def require_readable(actor: Actor, place: Belonging) -> None:
    if place.project and not actor.project_role(place.project):
        raise Forbidden("That path is not open to you. Choose another.", field="path")


def _project_kept(present: Note | None, document: Document) -> Project | None:
    """The name is not looked up again, since another project may have taken it meanwhile."""
    if present and document.project and document.project == read_document(present.text).project:
        return present.project
    return None


def _project_named(actor: Actor, workspace: Workspace, document: Document) -> Project | None:
    if not (name := document.project):
        return None
    named = workspace.projects.visible_to(actor).filter(Q(slug=name.lower()) | Q(name__iexact=name))
    found = sorted(named, key=lambda project: project.slug != name.lower())
    if not found or (len(found) > 1 and found[0].slug != name.lower()):
        raise Invalid(
            f"The property project names {name[:100]}, and you see no one project of that name. "
            "Use its short name.",
            code="unknown_project",
            field="text",
        )
    return found[0]


def _agent_at(workspace: Workspace, folder: str) -> Agent:
    for agent in workspace.agents.all():
        if paths.key_of(paths.folder_of(agent)) == paths.key_of(folder):
            return agent
    raise Invalid(
        f"This workspace has no agent {paths.name_of(folder)}.", code="unknown_agent", field="path"
    )

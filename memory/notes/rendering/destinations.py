"""Where each mention leads for one reader. What they cannot see is treated as missing."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import urlencode

from django.urls import reverse

from memory.models import Note
from memory.notes import paths
from memory.notes.rendering.files import FILE, address_of_its_sessions, address_on_its_host
from memory.notes.rendering.headings import anchor_of
from memory.notes.rendering.mentions import Mention
from memory.notes.resolving import Directory, Tasks, name_in
from workspaces.actor import Actor

Attributes = dict[str, str]  # of a link. Empty: it stays text.

_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg|pdf|mp[34]|mov|wav)$", re.IGNORECASE)
_CAN_BE_FOLLOWED = re.compile(r"/|https?:|mailto:", re.IGNORECASE)


class Destinations:
    """The same few queries, however many mentions there are."""

    def __init__(self, actor: Actor, note: Note, mentions: Collection[Mention]) -> None:
        self._note, self._workspace = note, note.workspace
        self._is_member = actor.is_member(note.workspace_id)  # others have no pages of notes
        projects = self._workspace.projects.visible_to(actor)
        self._project = next((each for each in projects if each.pk == note.project_id), None)
        self._notes = Directory.of(
            self._workspace.notes.visible_to(actor),
            names={name_in(each.name) for each in mentions if each.kind == "note"},
            projects=projects,
        )
        keys = {each.name for each in mentions if each.kind in ("note", "task")}
        self._tasks = Tasks(actor, projects, keys=keys)
        agents = self._workspace.agents.select_related("shares_memory_with")
        self._agents = {paths.key_of(a.name): a for a in (agents if self._is_member else [])}

    def of(self, mention: Mention) -> Attributes:
        name = mention.name
        match mention.kind:
            case "note":
                return self._to_note(name, mention.heading)
            case "task":
                return self._to_task(name)
            case "agent":
                return self._to_agent(name)
            case "tag":
                return self._to_tag(name)
            case "file":
                return self._to_file(name)
            case "address":
                return {"href": name} if _CAN_BE_FOLLOWED.match(name) else {}

    def _to_note(self, target: str, heading: str) -> Attributes:
        innermost = heading.rpartition("#")[2]
        anchor = f"#{anchor_of(innermost)}" if innermost and innermost[0] != "^" else ""
        if not target:
            return {"href": anchor} if anchor else {}
        if path := self._notes.resolve(target, source=self._note.path):
            if self._is_member:
                return {"href": self._address("note", path) + anchor}
            return {"href": self._address("project-notebook", path.split("/")[1]) + anchor}
        is_file = FILE.fullmatch(target) and paths.without_extension(target) == target
        return (
            self._to_task(target)
            or self._to_agent(target.removeprefix("@"))
            or (self._to_file(target) if is_file else {})
            or self._to_new_note(target)
        )

    def _to_new_note(self, target: str) -> Attributes:
        """A bare name is made beside the note that links to it, and so is as private."""
        if not self._is_member or _ATTACHMENT.search(target) or target.startswith("#"):
            return {}
        path = paths.without_extension(target)
        if path.startswith(".") or "/" not in path:
            path = posixpath.normpath(posixpath.join(paths.parent_of(self._note.path), path))
        return {
            "href": f"{self._address('new-note')}?{urlencode({'path': path.lstrip('/')})}",
            "class": "missing",
            "title": "Create this note",
        }

    def _to_task(self, key: str) -> Attributes:
        task = self._tasks.resolve(key, project_id=self._note.project_id)
        return {"href": task.get_absolute_url(), "title": task.title} if task else {}

    def _to_agent(self, name: str) -> Attributes:
        if agent := self._agents.get(paths.key_of(name)):
            return {"href": self._address("note-folder", paths.folder_of(agent.memory_owner))}
        return {}

    def _to_tag(self, name: str) -> Attributes:
        search = f"{self._address('notes')}?{urlencode({'q': f'tag:{name}'})}"
        return {"href": search, "class": "hashtag"} if self._is_member else {}

    def _to_file(self, name: str) -> Attributes:
        if not name or ".." in name.split("/") or not self._project or self._project.is_default:
            return {}
        # Only members are shown a project's remote.
        hosted = address_on_its_host(self._project, name) if self._is_member else None
        return {"href": hosted or address_of_its_sessions(self._project, name)}

    def _address(self, route: str, *parts: str) -> str:
        return reverse(route, args=[self._workspace.slug, *parts])

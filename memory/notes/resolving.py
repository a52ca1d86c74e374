"""Which note or task a link means, among those that its reader may see."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef
from django.db.models.functions import Upper

from memory.models import Note, Reference
from memory.models.notes import NoteQuerySet
from memory.notes.paths import (
    NOTEBOOK,
    key_of,
    name_of,
    notebook_path,
    parent_of,
    without_extension,
)
from sessions.models import Session, Task
from workspaces.actor import Actor
from workspaces.models import Project

NAMES_AT_ONCE = 500


def target_key(target: str) -> str:
    return key_of(without_extension("/".join(" ".join(n.split()) for n in target.split("/"))))


def name_in(target: str) -> str:
    return name_of(target_key(target))


class Directory:
    """As in Obsidian, a link may give the whole path, its end, or only the name."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)
        self._by_ending: dict[str, dict[str, str]] = {}
        for path in paths:
            key = key_of(path)
            self._by_name[name_of(key)][key] = path

    @classmethod
    def of(
        cls, notes: NoteQuerySet, *, names: Collection[str], projects: Iterable[Project] = ()
    ) -> "Directory":
        """Enough of the notes to resolve links that end in these names. The notebooks of
        `projects` are there before they are first written."""
        some = notes.filter(name_key__in=names) if len(names) <= NAMES_AT_ONCE else notes
        notebooks = map(notebook_path, projects if key_of(NOTEBOOK) in names else ())
        return cls([*notebooks, *some.order_by().values_list("path", flat=True)])

    def resolve(self, target: str, *, source: str) -> str | None:
        """The whole path wins, then the note beside `source`, then the nearest to the top."""
        wanted = target_key(target)
        namesakes = self._by_name.get(name_of(wanted), {})
        if len(namesakes) < 2 and "/" not in wanted:  # as most are
            return next(iter(namesakes.values()), None)
        beside = posixpath.normpath(posixpath.join(key_of(parent_of(source)), wanted))
        if wanted.startswith("."):
            return namesakes.get(beside)
        if found := namesakes.get(wanted.lstrip("/")) or namesakes.get(beside):
            return found
        return self._endings_of(name_of(wanted)).get(wanted)

    def _endings_of(self, name: str) -> dict[str, str]:
        """Worked out once, since a vault may have a thousand notes called README."""
        if name not in self._by_ending:
            namesakes, endings = self._by_name.get(name, {}), self._by_ending.setdefault(name, {})
            for key in sorted(namesakes, key=lambda key: (key.count("/"), key)):
                ending = key
                while ending := ending.partition("/")[2]:
                    endings.setdefault(ending, namesakes[key])
        return self._by_ending[name]

    def shortest_link(self, path: str) -> str:
        """The name alone where no other note has it."""
        return name_of(path) if len(self._by_name[name_of(key_of(path))]) == 1 else path


class Tasks:
    """The tasks of these projects that have one of these keys."""

    def __init__(self, actor: Actor, projects: Iterable[Project], *, keys: Collection[str]) -> None:
        by_pk = {project.pk: project for project in projects}
        tasks = Task.objects.filter(project__in=by_pk).known_from(Session.objects.visible_to(actor))
        if len(keys) <= NAMES_AT_ONCE:
            tasks = tasks.alias(upper=Upper("key")).filter(upper__in=[k.upper() for k in keys])
        self._by_key: dict[str, dict[int | None, Task]] = defaultdict(dict)
        for task in tasks.defer("description").order_by("project"):
            task.project = by_pk[task.project_id]
            self._by_key[task.key.upper()][task.project_id] = task

    def resolve(self, key: str, *, project_id: int | None) -> Task | None:
        """The note's own project comes first, and is the only one in which #12 means a task."""
        namesakes = self._by_key.get(key.upper(), {})
        elsewhere = None if key.startswith("#") else next(iter(namesakes.values()), None)
        return namesakes.get(project_id, elsewhere)


def backlinks_of(actor: Actor, note: Note) -> list[str]:
    """The paths of the notes that link here."""
    return backlinks_to(actor, note.workspace_id, paths=[note.path])[note.path]


def backlinks_to(
    actor: Actor, workspace_id: int, *, paths: Collection[str]
) -> dict[str, list[str]]:
    """For many notes at once."""
    notes = Note.objects.visible_to(actor).filter(workspace=workspace_id)
    names = {name_of(key_of(path)) for path in paths}
    projects = list(Project.objects.visible_to(actor).filter(workspace=workspace_id))
    directory = Directory.of(notes, names=names, projects=projects)
    is_readable = Exists(notes.filter(pk=OuterRef("note")))  # `in` would read every note
    links = Reference.objects.filter(is_readable, kind=Reference.Kind.LINK, name__in=names)
    sources = defaultdict(set)
    for source, target in links.values_list("note__path", "target"):
        sources[directory.resolve(target, source=source)].add(source)
    return {path: sorted(sources[path] - {path}) for path in paths}

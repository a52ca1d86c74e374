"""The folders and notes that one reader sees, and the rows that draw the open ones."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from memory.notes import paths
from memory.notes.access import readable_notes
from workspaces.actor import Actor
from workspaces.errors import NotFound
from workspaces.models import Workspace

ROWS_AT_ONCE = 50  # of one folder
_ROOTS = {paths.key_of(root): place for place, root in enumerate(paths.ROOTS)}
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Literal["folder", "note"]
    path: str
    name: str
    is_fixed: bool  # it keeps its name and its place


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    entry: Entry
    level: int
    is_open: bool = False
    is_current: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Gap:
    """Stands for the entries of a long folder that come before or after those shown."""

    folder: str
    level: int
    page: int
    count: int
    side: Literal["earlier", "more"]


class Tree:
    """Only paths are read, in four queries, and only the folders that are asked for are sorted."""

    def __init__(self, actor: Actor, workspace: Workspace) -> None:
        stored = readable_notes(actor, workspace).filter(is_notebook=False).order_by()
        notes = list(stored.values_list("path", flat=True))
        notebooks = list(map(paths.notebook_path, workspace.projects.visible_to(actor)))
        agents = {paths.folder_of(agent): agent for agent in workspace.agents.all()}
        owners = [folder for folder, agent in agents.items() if not agent.shares_memory_with_id]
        made = workspace.folders.visible_to(actor).filter(shows_empty=True).order_by()

        self.is_empty = not notes
        self._notebooks = set(notebooks)
        self._fixed = {*_ROOTS, *map(paths.key_of, [*agents, *map(paths.parent_of, notebooks)])}
        self._spelled = {"": ""}
        self._folders: dict[str, list[str]] = defaultdict(list)
        self._notes: dict[str, list[str]] = defaultdict(list)
        self._sorted: dict[str, list[Entry]] = {}
        beside: dict[str, list[str]] = defaultdict(list)
        for path in (*notebooks, *notes):
            beside[paths.parent_of(path)].append(path)
        for folder in (*paths.ROOTS, *owners, *beside, *made.values_list("path", flat=True)):
            self._add(folder)
        for folder, inside in beside.items():
            self._notes[paths.key_of(folder)] += inside

    @property
    def folders(self) -> list[str]:
        return sorted(filter(None, self._spelled.values()), key=_naturally)

    def folder(self, path: str) -> Entry:
        if (spelled := self._spelled.get(paths.key_of(path.strip("/") or path))) is None:
            raise NotFound("There is no such folder, or you cannot see it.")
        return self._entry("folder", spelled)

    def count_within(self, folder: str) -> int:
        """Of the notes in it, at any depth."""
        key = paths.key_of(folder)
        return len(self._notes[key]) + sum(map(self.count_within, self._folders[key]))

    def entries_in(self, folder: str) -> list[Entry]:
        """Folders come first. So do the fixed ones among them, and a notebook among notes."""
        key = paths.key_of(folder)
        if key not in self._sorted:  # a folder's page lists it beside the tree too
            folders = sorted(self._folders[key], key=_fixed_first)
            notes = sorted(
                self._notes[key], key=lambda n: (n not in self._notebooks, _naturally(n))
            )
            self._sorted[key] = [
                *(self._entry("folder", path) for path in folders),
                *(self._entry("note", path) for path in notes),
            ]
        return self._sorted[key]

    def rows(
        self, folder: str = "", *, opened: Collection[str], current: str = "", page: int = 0
    ) -> Iterator[Row | Gap]:
        """`opened` has folders' keys. `current` is a note's path, or a folder's with a last slash:
        the folders above it are open too, each at the page that leads to it."""
        entries, here = self.entries_in(folder), paths.key_of(current)
        level = folder.count("/") + 2 if folder else 1
        if not page:
            leads = (n for n, entry in enumerate(entries) if _leads_to(entry, here))
            page = next(leads, 0) // ROWS_AT_ONCE + 1
        first, last = (page - 1) * ROWS_AT_ONCE, page * ROWS_AT_ONCE
        if first:
            yield Gap(folder=folder, level=level, page=page - 1, count=first, side="earlier")
        for entry in entries[first:last]:
            key, leads_on = paths.key_of(entry.path), _leads_to(entry, here)
            is_open = entry.kind == "folder" and (leads_on or key in opened)
            is_current = leads_on and here.removesuffix("/") == key
            yield Row(entry=entry, level=level, is_open=is_open, is_current=is_current)
            if is_open:
                yield from self.rows(entry.path, opened=opened, current=current)
        if (left := len(entries) - last) > 0:
            yield Gap(folder=folder, level=level, page=page + 1, count=left, side="more")

    def _add(self, folder: str) -> None:
        while (key := paths.key_of(folder)) not in self._spelled:
            self._spelled[key] = folder
            self._folders[paths.parent_of(key)].append(folder)
            folder = paths.parent_of(folder)

    def _entry(self, kind: Literal["folder", "note"], path: str) -> Entry:
        is_fixed = path in self._notebooks if kind == "note" else paths.key_of(path) in self._fixed
        return Entry(kind, path, paths.name_of(path), is_fixed)


def _leads_to(entry: Entry, key: str) -> bool:
    own = paths.key_of(entry.path)
    return key == own if entry.kind == "note" else key.startswith(f"{own}/")


def _fixed_first(folder: str) -> tuple[int, str]:
    return _ROOTS.get(paths.key_of(folder), len(_ROOTS)), _naturally(folder)


def _naturally(path: str) -> str:
    """Step 2 comes before step 10."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), path.casefold())

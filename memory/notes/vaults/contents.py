"""Which of a zip's entries are notes and empty folders, and where in the tree each belongs."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from zipfile import ZipFile, ZipInfo

from memory.notes import paths
from memory.notes.notebook import is_notebook_path
from memory.notes.vaults.report import Report, shown
from memory.notes.vaults.unzipping import MARKDOWN, name_of
from workspaces.errors import Invalid

_OUTSIDE = re.compile(r"\A(?:/|[A-Za-z]:/)|(?:\A|/)\.\.(?:/|\Z)")
_HIDDEN = re.compile(r"\A__MACOSX/|(?:\A|/)(?:\.[^/]*/?|(?:Thumbs\.db|desktop\.ini)\Z)")


@dataclass(frozen=True, kw_only=True)
class Item:
    entry: ZipInfo
    name: str  # in the zip; a folder's ends with a slash
    path: str  # in the tree
    project: str  # the short name of the project in whose folder it was exported


def items_in(archive: ZipFile, *, into: str, report: Report) -> list[Item]:
    """All else goes on the report."""
    entries = _in_sight(archive, report)
    top = _top_folder([name for name, _ in entries], archive)
    report.top_folder = shown(top.rstrip("/"))
    inner = [name.removeprefix(top) for name, _ in entries]
    filled = {folder for name in inner for folder in paths.folders_above(name.rstrip("/"))}
    notebooks = filter(is_notebook_path, map(paths.without_extension, inner))
    projects = {path.split("/")[1].lower() for path in notebooks}

    items: dict[tuple[bool, str], Item] = {}
    for (name, entry), place in zip(entries, inner, strict=True):
        is_folder = name.endswith("/")
        if not place or (is_folder and place.rstrip("/") in filled):
            continue
        try:
            if not (is_folder or MARKDOWN.search(name)):
                raise Invalid("It is not a Markdown file.", code="not_markdown")
            path = paths.checked_path(f"{into}/{MARKDOWN.sub('', place)}")
            if first := items.get(key := (is_folder, paths.key_of(path))):
                raise Invalid(f"It would have the same path as {first.name}.", code="twice")
        except Invalid as refusal:
            report.skip(name, refusal)
        else:
            items[key] = Item(entry=entry, name=name, path=path, project=_home(place, projects))
    return list(items.values())


def _in_sight(archive: ZipFile, report: Report) -> list[tuple[str, ZipInfo]]:
    """A hidden folder, such as .obsidian or .git, is reported once."""
    entries, hidden = [], set()
    for entry in archive.infolist():
        if _OUTSIDE.search(name := name_of(entry)):
            report.skip(name, Invalid("Its path leads outside the tree.", code="outside"))
        elif found := _HIDDEN.search(name):
            hidden.add(name[: found.end()])
        elif name:
            entries.append((name, entry))
    for name in sorted(hidden):
        report.skip(name, Invalid("It is hidden, or belongs to a program.", code="hidden"))
    return sorted(entries, key=lambda pair: pair[0])


def _top_folder(names: list[str], archive: ZipFile) -> str:
    """Zipping a folder wraps all in it. One named Projects, say, is meant, unless it is a vault."""
    tops = {"".join(name.partition("/")[:2]) for name in names}
    if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
        return ""
    is_ours = paths.key_of(top[:-1]) in map(paths.key_of, paths.ROOTS)
    is_vault = any(name_of(entry).startswith(f"{top}.obsidian/") for entry in archive.infolist())
    return top if is_vault or not is_ours else ""


def _home(place: str, projects: Collection[str]) -> str:
    """As `belonging` reads a path, but by the zip's projects: those that have a notebook."""
    match paths.without_extension(place).lower().split("/"):
        case ["projects", name, *_] if name in projects:
            return name
        case ["agents", _, name] if name in projects:
            return name
    return ""

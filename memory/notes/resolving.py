"""Which note a wikilink means, among those that its reader may see."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable

from memory.models import Note, Reference
from memory.models.notes import NoteQuerySet
from memory.notes.paths import key_of, name_of, parent_of, without_extension
from workspaces.actor import Actor

NAMES_AT_ONCE = 500


def target_key(target: str) -> str:
    return key_of(without_extension("/".join(" ".join(n.split()) for n in target.split("/"))))


def name_in(target: str) -> str:
    return name_of(target_key(target))


class Directory:
    """As in Obsidian, a link may give the whole path, its end, or only the name."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)
        for path in paths:
            key = key_of(path)
            self._by_name[name_of(key)][key] = path

    @classmethod
    def of(cls, notes: NoteQuerySet, *, names: Collection[str]) -> "Directory":
        """Enough of the notes to resolve links that end in these names."""
        some = notes.filter(name_key__in=names) if len(names) <= NAMES_AT_ONCE else notes
        return cls(some.order_by().values_list("path", flat=True))

    def resolve(self, target: str, *, source: str) -> str | None:
        """The whole path wins, then the note beside `source`, then the nearest to the top."""
        wanted, here = target_key(target), key_of(parent_of(source))
        namesakes = self._by_name.get(name_of(wanted), {})
        beside = posixpath.normpath(posixpath.join(here, wanted))
        if wanted.startswith("."):
            return namesakes.get(beside)
        if found := namesakes.get(wanted.lstrip("/")) or namesakes.get(beside):
            return found
        endings = [key for key in namesakes if key.endswith(f"/{wanted}")]
        return namesakes[min(endings, key=lambda key: (key.count("/"), key))] if endings else None

    def shortest_link(self, path: str) -> str:
        """The name alone where no other note has it."""
        return name_of(path) if len(self._by_name[name_of(key_of(path))]) == 1 else path


def backlinks_of(actor: Actor, note: Note) -> list[str]:
    """The paths of the notes that link here."""
    notes = Note.objects.visible_to(actor).filter(workspace=note.workspace_id)
    name = name_of(key_of(note.path))
    namesakes = notes.filter(name_key=name).values_list("path", flat=True)
    directory = Directory([note.path, *namesakes])  # a notebook may not be stored yet
    links = Reference.objects.filter(kind=Reference.Kind.LINK, name=name, note__in=notes)
    return sorted(
        {
            source
            for source, target in links.values_list("note__path", "target")
            if source != note.path and directory.resolve(target, source=source) == note.path
        }
    )

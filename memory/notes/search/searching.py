"""Searches the notes that an actor may read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import overload

from memory.models import Note
from memory.models.notes import NoteQuerySet
from memory.notes.access import readable_notes
from memory.notes.properties import body_of
from memory.notes.search.filters import split_query
from memory.notes.search.lines import learned_in
from memory.notes.search.ranking import ranked
from sessions.search.excerpts import EXCERPT_CHARS, Excerpt, excerpt_of
from sessions.search.query import Query, parse
from workspaces.actor import Actor
from workspaces.models import Workspace

HITS_AT_ONCE = 50


@dataclass(frozen=True)
class Hit:
    note: Note
    excerpt: Excerpt

    def get_absolute_url(self) -> str:
        return self.note.get_absolute_url()


@dataclass(frozen=True, kw_only=True)
class Hits(Sequence[Hit]):
    """Best first. A slice reads just its own notes."""

    notes: NoteQuerySet
    keys: list[str]
    query: Query
    learned: Mapping[str, str]

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Hit]:
        for first in range(0, len(self), HITS_AT_ONCE):
            yield from self[first : first + HITS_AT_ONCE]

    @overload
    def __getitem__(self, part: int) -> Hit: ...
    @overload
    def __getitem__(self, part: slice) -> list[Hit]: ...
    def __getitem__(self, part: int | slice) -> Hit | list[Hit]:
        if isinstance(part, slice):
            return self._hits(self.keys[part])
        return self._hits([self.keys[part]])[0]

    def _hits(self, keys: list[str]) -> list[Hit]:
        rows = self.notes.filter(key__in=keys).select_related("project", "agent").order_by()
        notes = {note.key: note for note in rows}
        return [Hit(notes[key], self._excerpt(notes[key])) for key in keys if key in notes]

    def _excerpt(self, note: Note) -> Excerpt:
        body = note.text if note.is_notebook else body_of(note.text)
        text = f"{body}\n{self.learned.get(note.key, '')}"
        if not self.query.terms:  # nothing to look for further down
            text = text[: 4 * EXCERPT_CHARS]
        return excerpt_of(text, query=self.query, project_id=0)  # only a salt for its hashes


def search_notes(actor: Actor, workspace: Workspace, *, query: str) -> Sequence[Hit]:
    """A query of filters alone, or an empty one, lists notes by path."""
    asked, readable = split_query(query), readable_notes(actor, workspace)
    notes, words = readable.filter(*asked.filters), parse(asked.words)
    learned = learned_in(actor, workspace, readable)
    if words.terms:
        keys = ranked(notes, query=words, learned=learned)
    elif asked.filters or not asked.words:
        keys = sorted(notes.order_by().values_list("key", flat=True))
    else:
        keys = []
    # An agent reads the lines in their note, where that leaves a trace as recall does.
    return Hits(notes=readable, keys=keys, query=words, learned={} if actor.is_agent else learned)

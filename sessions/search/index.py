"""Keeps the index true. A few entries are indexed as they are stored; many wait for the worker.

Deletions need nothing here: see `sessions.models.search`.
"""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from django.db import connection, transaction

from sessions.models import Entry, IndexedEntry, Session, WaitingEntry
from sessions.search.tokens import readable, tokens_of
from workspaces.errors import NotFound
from workspaces.locks import lock
from workspaces.models import Project

CHARS_IN_A_REQUEST = 20_000
ENTRIES_AT_ONCE = 500
CHARS_AT_ONCE = 500_000  # so that other writers wait for a moment only


class Text(NamedTuple):
    entry_id: int
    project_id: int
    kind: str
    text: str

    def tokens(self) -> str:
        return tokens_of(readable(kind=self.kind, text=self.text), self.project_id)


def entries_stored(session: Session, entries: Collection[Entry]) -> bool:
    """Part of an append, where only replaced entries have ids. False if they are left to wait."""
    ids = {entry.seq: entry.pk for entry in entries if entry.pk}
    _forget(list(ids.values()))
    if new := [entry.seq for entry in entries if not entry.pk]:
        ids.update(session.entries.filter(seq__gte=min(new)).values_list("seq", "pk"))
    texts = [
        Text(ids[entry.seq], session.project_id, entry.kind, entry.text)
        for entry in sorted(entries, key=attrgetter("seq"))
        if not entry.members_only
    ]
    if sum(len(each.text) for each in texts) > CHARS_IN_A_REQUEST:
        waiting = [(each.entry_id, each.project_id) for each in texts]
        _insert("agent_sessions_waitingentry (entry_id, project_id)", waiting)
        return False
    _store([(each.entry_id, each.tokens()) for each in texts])
    return True


def entries_changed(ids: Collection[int]) -> None:
    """Part of a change to these entries' text. They can be found by the new text at once."""
    entries = Entry.objects.filter(pk__in=ids, members_only=False).order_by("pk")
    texts = map(Text._make, entries.values_list("pk", "session__project", "kind", "text"))
    _forget(ids)
    _store([(each.entry_id, each.tokens()) for each in texts])


def catch_up(*, projects: Sequence[int], seconds: float, newest_first: bool = False) -> bool:
    """Index what waits in these projects, for about that long. Say whether that was all.

    A search and the worker start at opposite ends, so that neither repeats the other's work.
    """
    deadline = time.monotonic() + seconds
    waiting = WaitingEntry.objects.filter(project__in=projects)
    while project_id := waiting.values_list("project", flat=True).order_by("project").first():
        if time.monotonic() >= deadline:
            return False
        with suppress(NotFound):  # the project has just been deleted
            _index_some(project_id, order="-pk" if newest_first else "pk")
    return True


def _index_some(project_id: int, *, order: str) -> None:
    """The slow part comes before the lock. What changed meanwhile has lost its place in line."""
    waiting = WaitingEntry.objects.filter(project=project_id).order_by("pk")
    # PostgreSQL has no statistics of a new backlog, and would join all of it before the limit.
    some = WaitingEntry.objects.filter(pk__in=waiting.order_by(order)[:ENTRIES_AT_ONCE])
    rows = some.values_list("pk", "entry", "project", "entry__kind", "entry__text")
    ready, chars = {}, 0
    for place, *values in rows.order_by(order):
        text = Text._make(values)
        ready[place] = (text.entry_id, text.tokens())
        if (chars := chars + len(text.text)) > CHARS_AT_ONCE:
            break
    with transaction.atomic():
        lock(Project(pk=project_id))
        # Places are given under this lock, so none can have come between those that were read.
        unchanged = waiting.filter(pk__range=(min(ready, default=0), max(ready, default=0)))
        _store([ready[place] for place in unchanged.values_list("pk", flat=True)])
        unchanged.delete()


def _forget(ids: Collection[int]) -> None:
    if ids:
        IndexedEntry.objects.filter(entry__in=ids).delete()
        WaitingEntry.objects.filter(entry__in=ids).delete()


def _store(rows: Sequence[tuple[int, str]]) -> None:
    _insert("agent_sessions_indexedentry (entry_id, tokens)", rows)


def _insert(table: str, pairs: Sequence[tuple[int, int | str]]) -> None:
    """Many to a statement, because FTS5 writes a segment for each."""
    with connection.cursor() as cursor:
        for start in range(0, len(pairs), ENTRIES_AT_ONCE):
            some = pairs[start : start + ENTRIES_AT_ONCE]
            cursor.execute(
                f"INSERT INTO {table} VALUES {', '.join(['(%s, %s)'] * len(some))}",  # noqa: S608
                [value for pair in some for value in pair],
            )

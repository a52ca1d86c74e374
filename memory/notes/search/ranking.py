"""Orders notes by BM25 over their words and their titles, with literal matches first.

Every figure comes from the notes that are searched, so a hidden one changes no order.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from memory.models.notes import NoteQuerySet
from memory.notes import paths
from memory.notes.search.counting import CodedTexts, Counts
from memory.notes.terms import coded, searchable
from sessions.search.candidates import rarity
from sessions.search.query import Literal, Query
from workspaces.text.terms import fold

NOTES_AT_ONCE = 1_000
MOST_READ = 200  # of the best, whose text is checked for what was typed
SATURATION, LENGTH_WEIGHT = 1.2, 0.6  # BM25's k1 and b
TITLE_WEIGHT = 2.0


class Tally(NamedTuple):
    """Each has a row for each note. `words` and `titles` have a column for each term."""

    lengths: Counts
    words: Counts
    titles: Counts
    literals: Counts  # how many it may hold
    lacks_a_phrase: Counts


def ranked(notes: NoteQuerySet, *, query: Query, learned: Mapping[str, str]) -> list[str]:
    """The keys of those that match. With a phrase, only of the best `MOST_READ`."""
    keys, tallies, more = [], [], {key: coded(text) for key, text in learned.items()}
    rows = notes.filter(terms__isnull=False).order_by()
    unread = _streamed(rows.values_list("key", "terms__titles", "terms__words"))
    while batch := list(islice(unread, NOTES_AT_ONCE)):
        keys += [key for key, _, _ in batch]
        words = [bytes(own) + more.get(key, b"") for key, _, own in batch]
        titles = [bytes(titles) for _, titles, _ in batch]
        tallies.append(_tally(query, words=CodedTexts(words), titles=CodedTexts(titles)))
    if not keys:
        return []
    tally = Tally(*map(np.concatenate, zip(*tallies, strict=True)))
    rated = zip((-tally.literals).tolist(), _scores(tally), keys, strict=True)
    matching = sorted((literals, -score, key) for literals, score, key in rated if score)
    order = [key for _, _, key in matching]

    texts = _texts(notes, order, learned=learned)
    holders = (each for each in texts if _held(query.phrases, each[1]) == len(query.phrases))
    held = {
        key: (_held(query.literals, text), _held(query.literals, fold(paths.name_of(key))))
        for key, text in islice(holders, MOST_READ)
    }
    best = sorted(held, key=held.__getitem__, reverse=True)
    return best if query.phrases else best + [key for key in order if key not in held]


def _streamed(rows: QuerySet[Any, Any]) -> Iterator[tuple[str, bytes, bytes]]:
    """Django has PostgreSQL send bytes as hexadecimal text, which takes four times as long."""
    if connection.vendor != "postgresql":
        yield from rows.iterator(NOTES_AT_ONCE)
        return
    from psycopg import Cursor  # a server on SQLite is spared its memory

    connection.ensure_connection()
    with (
        suppress(EmptyResultSet),
        connection.wrap_database_errors,
        Cursor(connection.connection) as cursor,
    ):
        sql, values = rows.query.sql_with_params()
        yield from cursor.stream(sql, values, binary=True, size=NOTES_AT_ONCE)


def _tally(query: Query, *, words: CodedTexts, titles: CodedTexts) -> Tally:
    none = np.zeros_like(words.lengths)
    return Tally(
        lengths=words.lengths,
        words=np.column_stack([words.count(term) for term in query.terms]),
        titles=np.column_stack([titles.count(term) for term in query.terms]),
        literals=sum((words.may_hold(literal) for literal in query.literals), none),
        lacks_a_phrase=sum((1 - words.may_hold(phrase) for phrase in query.phrases), none),
    )


def _scores(tally: Tally) -> list[float]:
    """0 for a note that does not match."""
    holders = np.count_nonzero(tally.words, axis=0)
    weights = [rarity(count, among=len(tally.lengths)) for count in holders]
    length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * tally.lengths / tally.lengths.mean()
    in_words = tally.words / (tally.words + SATURATION * length[:, np.newaxis])
    in_titles = tally.titles / (tally.titles + SATURATION)
    scores = ((in_words + TITLE_WEIGHT * in_titles) * weights).sum(axis=1)
    return list(np.where(tally.lacks_a_phrase, 0, scores).tolist())


def _texts(
    notes: NoteQuerySet, keys: Sequence[str], *, learned: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """In order, and read only as far as they are asked for."""
    for first in range(0, len(keys), MOST_READ):
        some = keys[first : first + MOST_READ]
        texts = dict(notes.filter(key__in=some).order_by().values_list("key", "text"))
        for key in filter(texts.__contains__, some):
            yield key, fold(searchable(path=key, text=f"{texts[key]}\n{learned.get(key, '')}"))


def _held(literals: Sequence[Literal], text: str) -> int:
    return sum(any(literal.spans_in(text)) for literal in literals)

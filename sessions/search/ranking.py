"""Orders candidates by BM25, their neighbours, their session and their date.

An answer often stands next to the words of its question, so an entry gains from those around it.
"""

from collections import Counter, defaultdict
from datetime import date
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from django.db.models import OuterRef, Subquery, TextField
from django.db.models.functions import Cast

from sessions.models import Entry, Session
from sessions.search.candidates import Candidates, rarity
from sessions.search.query import Literal, Query
from sessions.search.tokens import readable, token
from workspaces.text.terms import fold, search_terms

MOST_RESULTS = 200
PREVIOUS, NEXT, SESSION = 0.6, 0.4, 0.5
SATURATION, LENGTH_WEIGHT = 0.9, 0.4  # BM25's k1 and b

Place = tuple[str, int]  # a session, and a seq in it


class Row(NamedTuple):
    """Its session and time stay text: making objects of them would double the time to rank."""

    id: int
    session_id: str
    seq: int
    project_id: int
    at: str
    tokens: str

    @property
    def day(self) -> str:
        return self.at[:10]


def ranked(query: Query, candidates: Candidates) -> list[int]:
    """The ids of the best, in order. Text is read only to check phrases and literals."""
    rows = _rows(candidates.ids)
    if not rows:
        return []
    scores = _scores(rows, weights=candidates.weights)
    rows.sort(key=lambda row: (scores[row.id], row.at, row.id), reverse=True)

    possible = _possible(query.literals, rows)
    best = sorted(possible, key=lambda pk: -possible[pk])[:MOST_RESULTS]
    held = dict.fromkeys(best, 0)
    to_read = Entry.objects.filter(pk__in=[pk for pk in best if query.phrases or possible[pk]])
    for entry_id, kind, stored in to_read.order_by().values_list("pk", "kind", "text"):
        text = fold(readable(kind=kind, text=stored))
        held[entry_id] = sum(any(literal.spans_in(text)) for literal in query.literals)
        if not all(any(phrase.spans_in(text)) for phrase in query.phrases):
            del held[entry_id]
    return sorted((row.id for row in rows if row.id in held), key=lambda pk: -held[pk])


def _rows(ids: list[int]) -> list[Row]:
    entries = Entry.objects.filter(pk__in=ids, indexed__isnull=False).order_by()
    session, at = Cast("session", TextField()), Cast("at", TextField())
    # For a join, PostgreSQL would read every session.
    project = Session.objects.filter(pk=OuterRef("session")).order_by().values("project")
    fields = ("pk", session, "seq", Subquery(project), at, "indexed__tokens")
    return [Row(*values) for values in entries.values_list(*fields)]


def _possible(literals: list[Literal], rows: list[Row]) -> dict[int, int]:
    """How many of the literals each row may hold, to judge by its tokens."""
    spelled = {
        project_id: [
            [" ".join(token(term, project_id) for term in run) for run in literal.runs]
            for literal in literals
        ]
        for project_id in {row.project_id for row in rows}
    }
    return {
        row.id: sum(all(map(row.tokens.__contains__, runs)) for runs in spelled[row.project_id])
        for row in rows
    }


def _scores(rows: list[Row], *, weights: dict[str, float]) -> dict[int, float]:
    by_words = _by_words(rows, weights=weights)
    by_date = _by_date([row.day for row in rows], terms=set(weights))
    own = {row.id: by_words[row.session_id, row.seq] + by_date[row.day] for row in rows}
    best: defaultdict[str, float] = defaultdict(float)
    for row in rows:
        best[row.session_id] = max(best[row.session_id], own[row.id])
    return {
        row.id: own[row.id]
        + PREVIOUS * by_words[row.session_id, row.seq - 1]
        + NEXT * by_words[row.session_id, row.seq + 1]
        + SESSION * best[row.session_id]
        for row in rows
    }


def _by_words(rows: list[Row], *, weights: dict[str, float]) -> defaultdict[Place, float]:
    usual_length = fmean(len(row.tokens) for row in rows) or 1
    weighted = {
        project_id: [(token(term, project_id), weight) for term, weight in weights.items()]
        for project_id in {row.project_id for row in rows}
    }
    scores: defaultdict[Place, float] = defaultdict(float)
    for row in rows:
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(row.tokens) / usual_length)
        scores[row.session_id, row.seq] = sum(
            weight * count / (count + damping)
            for wanted, weight in weighted[row.project_id]
            if (count := row.tokens.count(wanted))
        )
    return scores


def _by_date(days: list[str], *, terms: set[str]) -> dict[str, float]:
    """An entry's date counts like words in it, but finds nothing by itself."""
    holders = Counter(term for day in days for term in _terms_of_date(day) & terms)
    weights = {term: rarity(count, among=len(days)) for term, count in holders.items()}
    return {
        day: sum(weights[term] for term in sorted(_terms_of_date(day) & terms)) / (1 + SATURATION)
        for day in set(days)
    }


@lru_cache(maxsize=1_000)
def _terms_of_date(written: str) -> frozenset[str]:
    day = date.fromisoformat(written)
    return frozenset([*search_terms(f"{day.day} {day:%B} {day.year}"), written])

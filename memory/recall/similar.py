"""Finds, for a reviewer, memories that may say the same as another or its opposite."""

from collections.abc import Sequence, Set
from functools import cache
from itertools import islice
from typing import Protocol, TypeVar
from uuid import UUID

import numpy as np

from memory.recall.meaning import cosines_between
from memory.recall.relevance import document_of
from memory.recall.vectors import Worded

MOST = 3

# Statements that only share a topic stay below these: see benchmarks/suite/similar.py.
LEAST_COSINE = 0.62
LEAST_OVERLAP = 0.6
LEAST_OVERLAP_IF_WORDED_ALIKE = 0.5


class Placed(Worded, Protocol):
    @property
    def project_id(self) -> int | None: ...
    @property
    def audience_id(self) -> int | None: ...


Other = TypeVar("Other", bound=Placed)


def similar_to(memories: Sequence[Placed], *, among: Sequence[Other]) -> dict[UUID, list[Other]]:
    """The closest first. Only rows that could meet in one briefing are compared."""
    holders: dict[str, list[int]] = {term: [] for memory in memories for term in _terms(memory)}
    their_terms = [_terms(other) for other in among]
    for index, terms in enumerate(their_terms):
        for term in holders.keys() & terms:
            holders[term].append(index)
    sizes = np.array(list(map(len, their_terms)), dtype=int)
    holders_of = cache(lambda term: np.array(holders[term], dtype=int))

    found = {}
    for memory, cosines in zip(memories, cosines_between(memories, among), strict=True):
        closeness = {int(i): float(cosines[i]) for i in np.flatnonzero(cosines >= LEAST_COSINE)}
        terms, shared = _terms(memory), np.zeros_like(sizes)
        for term in terms:
            shared[holders_of(term)] += 1
        overlaps = 2 * shared / np.maximum(1, len(terms) + sizes)
        for index in map(int, np.flatnonzero(overlaps >= LEAST_OVERLAP_IF_WORDED_ALIKE)):
            if overlaps[index] >= LEAST_OVERLAP or _worded_alike(memory, among[index]):
                closeness[index] = max(float(overlaps[index]), closeness.get(index, 0.0))
        others = (among[index] for index in sorted(closeness, key=lambda i: (-closeness[i], i)))
        found[memory.pk] = list(islice((o for o in others if _can_meet(memory, o)), MOST))
    return found


def _terms(memory: Placed) -> Set[str]:
    return document_of(memory.text).counts.keys()


def _worded_alike(one: Placed, other: Placed) -> bool:
    """Small words count: "Deploy from main" is like "Deploy from release", not "on Fridays"."""
    ours, theirs = (set(document_of(memory.text).folded.split()) for memory in (one, other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) >= LEAST_OVERLAP


def _can_meet(one: Placed, other: Placed) -> bool:
    return one.pk != other.pk and all(
        None in pair or pair[0] == pair[1]
        for pair in ((one.project_id, other.project_id), (one.audience_id, other.audience_id))
    )

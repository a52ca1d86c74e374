"""Finds, for a reviewer, memories that may say the same as another or its opposite."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from itertools import islice
from uuid import UUID

import numpy as np

from memory.models import Memory
from memory.recall.meaning import cosines_between
from memory.recall.relevance import document_of

MOST = 3

# Statements that only share a topic stay below these: see benchmarks/suite/similar.py.
LEAST_COSINE = 0.62
LEAST_OVERLAP = 0.6
LEAST_OVERLAP_IF_WORDED_ALIKE = 0.5


def similar_to(memories: Sequence[Memory], *, among: Sequence[Memory]) -> dict[UUID, list[Memory]]:
    """The closest first. Only rows that could meet in one briefing are compared."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, other in enumerate(among):
        for term in _terms(other):
            holders[term].append(index)
    sizes = [len(_terms(other)) for other in among]

    found = {}
    for memory, cosines in zip(memories, cosines_between(memories, among), strict=True):
        closeness = {int(i): float(cosines[i]) for i in np.flatnonzero(cosines >= LEAST_COSINE)}
        terms = _terms(memory)
        for index, shared in Counter(i for term in terms for i in holders[term]).items():
            overlap = 2 * shared / (len(terms) + sizes[index])
            if overlap >= LEAST_OVERLAP or (
                overlap >= LEAST_OVERLAP_IF_WORDED_ALIKE and _worded_alike(memory, among[index])
            ):
                closeness[index] = max(overlap, closeness.get(index, 0.0))
        others = (among[index] for index in sorted(closeness, key=lambda i: (-closeness[i], i)))
        found[memory.pk] = list(islice((o for o in others if _can_meet(memory, o)), MOST))
    return found


def _terms(memory: Memory) -> Set[str]:
    return document_of(memory.text).counts.keys()


def _worded_alike(one: Memory, other: Memory) -> bool:
    """Small words count: "Deploy from main" is like "Deploy from release", not "on Fridays"."""
    ours, theirs = (set(document_of(memory.text).folded.split()) for memory in (one, other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) >= LEAST_OVERLAP


def _can_meet(one: Memory, other: Memory) -> bool:
    return one.pk != other.pk and all(
        None in pair or pair[0] == pair[1]
        for pair in ((one.project_id, other.project_id), (one.audience_id, other.audience_id))
    )

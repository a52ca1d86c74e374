"""Orders memories for a query. Callers have already filtered by access and status."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Protocol, TypeVar

from django.conf import settings
from django.utils import timezone

from memory.models import Origin
from memory.recall.meaning import QUERY_CHARS, cosines_to
from memory.recall.relevance import Match, relevance
from memory.recall.vectors import Worded
from workspaces.errors import Invalid

IMPORTANCE: dict[str, float] = {
    Origin.DECISION: 1.0,
    Origin.PERSON: 0.8,
    Origin.INSTRUCTIONS: 0.8,  # people wrote these for agents
    Origin.ENTRY: 0.8,  # a person picked it out
    Origin.REVIEW: 0.7,
    Origin.MERGE: 0.7,
    Origin.LEARNED: 0.6,
    Origin.SUMMARY: 0.6,
    Origin.MANIFEST: 0.6,
    Origin.README: 0.6,
    Origin.CHAT: 0.5,
}
HALF_LIFE = timedelta(days=30)

# Either makes a memory related to a query. The `questions` benchmark measures the effect.
LEAST_COSINE = 0.28
LEAST_COVERAGE = 0.5


class Rankable(Worded, Protocol):
    """A Memory, or as little of one as ranking reads."""

    @property
    def origin(self) -> str: ...


Ranked = TypeVar("Ranked", bound=Rankable)


def rank(memories: Sequence[Ranked], *, query: str) -> list[Ranked]:
    """Best first, literal matches ahead of the rest. What is unrelated is left out."""
    limit = settings.LIMITS.query_chars
    if len(query) > limit:
        raise Invalid(f"The query is too long. The limit is {limit:,} characters.", code="too_long")
    matches = relevance(query=query, texts=[memory.text for memory in memories])
    scores = {match.index: match.score for match in matches}
    if cosines := cosines_to(query, memories):
        scores = _fused(matches, cosines, read_whole=len(query) <= QUERY_CHARS)
    literal, now = {match.index for match in matches if match.literal}, timezone.now()

    def merit(index: int) -> tuple[bool, float]:
        memory = memories[index]
        recency = 0.5 ** max(0.0, (now - memory.verified_at) / HALF_LIFE)
        return index in literal, (
            0.6 * scores[index] + 0.3 * IMPORTANCE[memory.origin] + 0.1 * recency
        )

    return [memories[index] for index in sorted(scores, key=merit, reverse=True)]


def _fused(matches: list[Match], cosines: list[float], *, read_whole: bool) -> dict[int, float]:
    """The relevance of each related memory. Where the model has not read, words decide."""
    close = {index: cosine for index, cosine in enumerate(cosines) if cosine >= LEAST_COSINE}
    best = max(close.values(), default=LEAST_COSINE)
    scores = {index: 0.6 * cosine / best for index, cosine in close.items()}
    for match in matches:
        cosine = cosines[match.index]
        if math.isnan(cosine):
            scores[match.index] = match.score
        elif (
            match.index in close
            or match.literal
            or match.coverage >= LEAST_COVERAGE
            or not read_whole
        ):
            scores[match.index] = 0.4 * match.score + 0.6 * max(cosine, 0.0) / best
    return scores

"""Keeps an answer short enough that no harness cuts its middle out.

Gemini CLI does that past 40,000 characters, and Codex past 48,000 bytes with its usual models.
"""

from collections.abc import Iterable
from itertools import accumulate

ANSWER_BYTES = 36_000


def size_of(line: str) -> int:
    return len(line.encode()) + 1


def how_many_fit(lines: Iterable[str], *, beside: Iterable[str]) -> int:
    room = ANSWER_BYTES - sum(map(size_of, beside))
    return sum(total <= room for total in accumulate(map(size_of, lines)))


def left_out(count: int) -> list[str]:
    return [f"({count} more did not fit.)"] if count else []

"""Cuts the part of an entry that shows why it was found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sessions.search.query import Query
from sessions.search.tokens import PIECE, token, tokens_of_piece
from workspaces.text.terms import UNSPACED

EXCERPT_CHARS = 300
LEAD_CHARS = 80
MOST_MARKS = 40

_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACED = re.compile(rf"[^\s{UNSPACED}\u3000-\u3004\uff0c]+")


class Mark(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Excerpt:
    text: str  # on one line
    marks: list[Mark]

    def parts(self) -> Iterator[tuple[str, bool]]:
        """All of the text, and whether each part of it is marked."""
        position = 0
        for start, end in self.marks:
            yield self.text[position:start], False
            yield self.text[start:end], True
            position = end
        yield self.text[position:], False


def excerpt_of(text: str, *, query: Query, project_id: int) -> Excerpt:
    line = " ".join(text.split())
    start = max(0, min(_focus(line, query, project_id) - LEAD_CHARS, len(line) - EXCERPT_CHARS))
    end = start + EXCERPT_CHARS
    if start:
        start = line.find(" ", start, start + 20) + 1 or start
    if end < len(line):
        end = max(line.rfind(" ", end - 20, end), 0) or end
    shown = "…" * bool(start) + line[start:end] + "…" * (end < len(line))
    literal = [Mark(*span) for phrase in query.phrases for span in phrase.spans_in(shown)]
    return Excerpt(shown, _joined([*literal, *_marks(shown, query, project_id)]))


def _focus(line: str, query: Query, project_id: int) -> int:
    """Where a literal match is, or else where the most different words match."""
    for literal in query.phrases + query.literals:
        for start, _ in literal.spans_in(line):
            return start
    marks = list(islice(_marks(line, query, project_id), MOST_MARKS))

    def variety(first: Mark) -> int:
        reach = first.start + EXCERPT_CHARS - LEAD_CHARS
        return len(
            {line[start:end].lower() for start, end in marks if first.start <= start < reach}
        )

    return max(marks, key=variety).start if marks else 0


def _marks(text: str, query: Query, project_id: int) -> Iterator[Mark]:
    for term in filter(_UNSPACED.match, query.terms):
        yield from (Mark(*found.span()) for found in re.finditer(re.escape(term), text))
    wanted = {token(term, project_id) for term in query.terms}
    for piece in PIECE.finditer(text) if wanted else ():
        if not wanted.isdisjoint(tokens_of_piece(piece[0], project_id).split()):
            for word in _SPACED.finditer(text, *piece.span()):
                bare = word[0].rstrip(".:'…")
                if not wanted.isdisjoint(tokens_of_piece(bare, project_id).split()):
                    yield Mark(word.start(), word.start() + len(bare))


def _joined(marks: list[Mark]) -> list[Mark]:
    joined: list[Mark] = []
    for mark in sorted(marks):
        if joined and mark.start <= joined[-1].end:
            joined[-1] = Mark(joined[-1].start, max(joined[-1].end, mark.end))
        else:
            joined.append(mark)
    return joined

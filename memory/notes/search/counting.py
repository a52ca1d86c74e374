"""Counts terms in many notes at once. Laid end to end, a million take a millisecond to compare."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.notes.terms import CODE_BYTES, code_of
from sessions.search.query import Literal

Counts = NDArray[np.int64]  # one for each text


class CodedTexts:
    def __init__(self, texts: Sequence[bytes]) -> None:
        gap = bytes(CODE_BYTES)  # so that no phrase runs from one text into the next
        self.lengths = np.array([len(text) // CODE_BYTES + 1 for text in texts])
        self._ends = np.cumsum(self.lengths)
        self._codes = np.frombuffer(gap.join([*texts, b""]), dtype="<u4")

    def count(self, *run: str) -> Counts:
        """How often each text has these terms side by side."""
        places = np.flatnonzero(self._codes == code_of(run[0]))
        for term in run[1:]:
            places = places[self._codes[places + 1] == code_of(term)] + 1
        return np.diff(np.searchsorted(places, self._ends), prepend=0)

    def may_hold(self, literal: Literal) -> Counts:
        """1 or 0. Terms have lost their endings, so only the text itself can tell for sure."""
        found = np.array([self.count(*run) for run in literal.runs])
        return np.asarray(found.all(axis=0), dtype=np.int64)

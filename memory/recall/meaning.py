"""How close texts are in meaning, as cosines. NaN stands where the model cannot say."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.recall import encoder
from memory.recall.vectors import Worded, vectors_of
from workspaces.text.terms import fold, search_terms

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

QUERY_CHARS = 300  # the model was trained on short texts, and longer ones are slow

_LETTER = re.compile(r"[^\W\d_]")


def cosines_to(query: str, memories: Sequence[Worded]) -> list[float] | None:
    """One for each memory, or None when this query goes by words alone."""
    query = query[:QUERY_CHARS]
    if not (encoder.current and memories and search_terms(query) and _is_readable(query)):
        return None
    from memory.recall.matrices import cosines  # a worker has no model, and is spared numpy

    [row] = cosines([encoder.current.encode(query)], vectors_of(memories, encoder=encoder.current))
    return list(row.tolist())


def cosines_between(some: Sequence[Worded], others: Sequence[Worded]) -> "NDArray[float32]":
    """A row for each of `some`, and a column for each of `others`."""
    from memory.recall.matrices import cosines

    both, model = [*some, *others], encoder.current
    vectors = vectors_of(both, encoder=model) if model else [None] * len(both)
    readable = [vectors[i] if _is_readable(memory.text) else None for i, memory in enumerate(some)]
    return cosines(readable, vectors[len(some) :])


def _is_readable(text: str) -> bool:
    """The model knows English. To it, any two texts in another script look much alike."""
    letters = _LETTER.findall(fold(text))
    return sum(map(str.isascii, letters)) > 0.75 * len(letters)

"""Compares vectors. NaN stands for one that is not known yet."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.recall.encoder import DIMENSIONS

_UNKNOWN = np.full(DIMENSIONS, np.nan, "<f4").tobytes()


def cosines(some: Sequence[bytes | None], others: Sequence[bytes | None]) -> NDArray[np.float32]:
    """A row for each of `some`, and a column for each of `others`."""
    # einsum stays on this thread, where `@` would wake a pool of them.
    products: NDArray[np.float32] = np.einsum("ik,jk", _matrix(some), _matrix(others))
    return products


def _matrix(vectors: Sequence[bytes | None]) -> NDArray[np.float32]:
    values = b"".join([vector or _UNKNOWN for vector in vectors])
    return np.frombuffer(values, "<f4").reshape(-1, DIMENSIONS)

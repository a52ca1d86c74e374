"""Looks for text that takes more than linear time, by repeating a piece of the input in place."""

import random
import time
from collections.abc import Callable

SHORT, LONG = 16_000, 64_000
NOTICEABLE_SECONDS = 0.02
WORST_RATIO = 10  # linear time gives 4, and quadratic 16


def check_growth(data: bytes, *, read: Callable[[str], object]) -> None:
    text, chance = data.decode(errors="replace"), random.Random(data)
    if not text:
        return
    start = chance.randrange(len(text))
    end = start + chance.choice([1, 1, 2, 3, 5, 8, 13, 21, 40])
    before, piece, after = text[:start], text[start:end], text[end:]

    def seconds(length: int) -> float:
        stretched = before + piece * (length // len(piece)) + after
        started = time.thread_time()
        read(stretched)
        return time.thread_time() - started

    def is_too_steep() -> bool:
        short = seconds(SHORT)
        return short > NOTICEABLE_SECONDS and seconds(LONG) > WORST_RATIO * short

    assert not all(is_too_steep() for _ in range(3)), (before[-80:], piece, after[:80])

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from fuzz.mutating import with_words


@dataclass(frozen=True, kw_only=True)
class Target:
    seeds: list[bytes]
    check: Callable[[bytes], None]  # raises when a promise is broken
    mutate: Callable[[bytes, Random], bytes]
    read: Callable[[str], object]  # what must take linear time


def of_text(
    *,
    seeds: Iterable[str],
    words: Sequence[str],
    check: Callable[[str], None],
    read: Callable[[str], object],
) -> Target:
    def mutate(data: bytes, chance: Random) -> bytes:
        return with_words(data.decode(errors="replace"), chance, words=words).encode()

    return Target(
        seeds=[seed.encode() for seed in seeds],
        check=lambda data: check(data.decode(errors="replace")),
        mutate=mutate,
        read=read,
    )

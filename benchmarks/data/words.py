"""Words that follow Zipf's law. The same seed gives the same text.

The vocabulary starts with the English and the names in Python's standard library.
"""

import random
import re
import sysconfig
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

VOCABULARY = 200_000


@cache
def standard_library() -> str:
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    return "".join(module.read_text(encoding="utf-8") for module in modules)


@cache
def vocabulary() -> list[str]:
    """The commonest first."""
    counts = Counter(re.findall(r"[A-Za-z]\w+", standard_library()))
    words = [word for word, _ in counts.most_common()]
    plain = [word for word in words if word.isalpha() and word.islower()][:3_000]
    chance = random.Random(0)
    shapes = ["src/{}/{}.py", "{}_{}", "{}.{}", "{}{}", "{}{}"]
    while len(words) < VOCABULARY:
        words.append(chance.choice(shapes).format(*chance.sample(plain, 2)))
    return words


class Writer:
    def __init__(self, seed: int) -> None:
        self.chance = np.random.default_rng(seed)
        self.vocabulary = np.array(vocabulary(), dtype=object)
        shares = np.cumsum(1 / (np.arange(VOCABULARY) + 2.7) ** 1.07)
        self.shares = shares / shares[-1]

    def pick(self, count: int) -> list[str]:
        return self.vocabulary[np.searchsorted(self.shares, self.chance.random(count))].tolist()

    def words(self, count: int) -> str:
        return " ".join(self.pick(count))

    def about(self, usual: int) -> list[str]:
        """Mostly about that many words, and now and then very many more."""
        return self.pick(min(5_000, 1 + int(usual * self.chance.lognormal(sigma=1))))

"""Makes up a large installation: a year of sessions, with their runs, usage and entries.

Words follow Zipf's law, in a vocabulary that starts with English and the names in Python's
standard library. The same number of entries gives the same text.
"""

import random
import re
import subprocess
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.server import Installation, installation

PROJECTS = {"web": 50, "api": 25, "mobile": 12, "infra": 8, "docs": 4, "labs": 1}  # % of sessions
PEOPLE = ["owner", "dev", "ops", "qa", "data", "design"]  # the first is the admin
AGENTS = ["backend", "frontend", "reviewer"]
VOCABULARY = 200_000

_TEAM = """
tokens = [
    {{ name = "owner", user = "owner", kind = "personal" }},
    {{ name = "dev", user = "dev", kind = "personal" }},
]
[[workspaces]]
slug = "acme"
members = {{ owner = "admin", {members} }}
projects = [{projects}]
agents = [{agents}]
""".format(
    members=", ".join(f'{name} = "member"' for name in PEOPLE[1:]),
    projects=", ".join(f'{{ slug = "{slug}" }}' for slug in PROJECTS),
    agents=", ".join(f'{{ name = "{name}" }}' for name in AGENTS),
)


@contextmanager
def large_installation(entries: int, *, indexed: bool = True) -> Iterator[Installation]:
    """A running server, with the `tokens` and password `links` of the workspace acme.

    Without `indexed` it is ready in a third of the time, and search finds nothing.
    """
    with TemporaryDirectory() as folder, installation(Path(folder)) as server:
        fill(server, entries, indexed=indexed)
        server.serve()
        yield server


def fill(server: Installation, entries: int, *, indexed: bool = True) -> None:
    server.command("migrate").check_returncode()
    server.tokens, server.links = server.provision(_TEAM)
    script = f"from benchmarks.search_rows import store; store({entries}, indexed={indexed})"
    subprocess.run(
        [sys.executable, "-c", f"import django; django.setup(); {script}"],
        env=server.environment | {"DJANGO_SETTINGS_MODULE": "config.settings"},
        cwd=Path(__file__).parent.parent,
        check=True,
    )


@cache
def vocabulary() -> list[str]:
    """The commonest first."""
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    text = "".join(module.read_text(encoding="utf-8") for module in modules)
    words = [word for word, _ in Counter(re.findall(r"[A-Za-z]\w+", text)).most_common()]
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

    def words(self, count: int) -> str:
        return " ".join(self.vocabulary[np.searchsorted(self.shares, self.chance.random(count))])

    def about(self, usual: int) -> str:
        """Mostly about that many words, and now and then very many more."""
        return self.words(min(5_000, 1 + int(usual * self.chance.lognormal(sigma=1))))

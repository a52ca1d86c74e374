"""Makes up a workspace of linked, tagged notes, over several projects, clients and agents.

The same number of notes gives the same paths and text, in the words of `search_data`.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.search_data import AGENTS, PROJECTS, Writer, fill, vocabulary
from tests.server import Installation, installation

CLIENTS = ["Globex", "Initech", "Hooli"]
TOPICS = ["Runbooks", "Designs", "Meetings", "Incidents", "Research", "Releases"]
TAGS = ["ops", "ops/on-call", "ops/backup", "security", "billing", "draft", "howto", "testing"]
SECTIONS = 4  # which make a note of about 2,000 characters


@contextmanager
def installation_with_notes(count: int = 5_000) -> Iterator[Installation]:
    """A running server, with the `tokens` and password `links` of the workspace acme."""
    with TemporaryDirectory() as folder, installation(Path(folder)) as server:
        fill_with_notes(server, count)
        server.serve()
        yield server


def fill_with_notes(server: Installation, count: int) -> None:
    fill(server, 0)
    script = f"from benchmarks.notes_rows import store_notes; store_notes({count})"
    subprocess.run(
        [sys.executable, "-c", f"import django; django.setup(); {script}"],
        env=server.environment | {"DJANGO_SETTINGS_MODULE": "config.settings"},
        cwd=Path(__file__).parent.parent,
        check=True,
    )


def paths_of(count: int) -> list[str]:
    """The first are the most linked to."""
    chance = random.Random(3)
    words = [word for word in vocabulary()[100:3_000] if word.isalpha()]
    shares = {f"Projects/{slug}": 0.6 * share for slug, share in PROJECTS.items()}
    shares |= {f"Clients/{client}": 4 for client in CLIENTS} | {"Standards": 10, "Decisions": 6}
    shares |= {f"Agents/{agent}": 4 for agent in AGENTS}
    tops = chance.choices(list(shares), list(shares.values()), k=count)
    names = (" ".join(chance.sample(words, 2)).capitalize() for _ in tops)
    return [
        f"{top}/{chance.choice(TOPICS)}/{name} {number}"
        for number, (top, name) in enumerate(zip(tops, names, strict=True))
    ]


def notes_of(count: int) -> Iterator[tuple[str, str]]:
    """Each path, with its text."""
    chance, writer, paths = random.Random(4), Writer(seed=4), paths_of(count)

    def link() -> str:
        path = paths[int(count * chance.random() ** 3)]
        name = path.rpartition("/")[2]
        return f"[[{chance.choice([name, name, path, f'{name}|{writer.words(2)}'])}]]"

    for path in paths:
        roles = f"roles: {chance.choice(AGENTS)}\n" if path.startswith("Standards") else ""
        sections = (
            f"## {writer.words(3)}\n\n{writer.words(30)} {link()} {writer.words(20)}.\n\n"
            f"- {writer.words(6)}\n- `{writer.words(2)}`\n"
            for _ in range(SECTIONS)
        )
        ending = f"WEB-{chance.randint(1, 200)} @{chance.choice(AGENTS)} #{chance.choice(TAGS)}\n"
        front = f"---\ntags: [{chance.choice(TAGS)}]\n{roles}---\n"
        yield path, front + "\n".join([*sections, ending])

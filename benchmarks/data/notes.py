"""Makes up a workspace of linked, tagged notes, over several projects, clients and agents.

The same number of notes gives the same paths and text, in the words of `words`.
"""

import random
from collections.abc import Iterator

from benchmarks.data.team import AGENTS, PROJECTS
from benchmarks.data.words import Writer, vocabulary

CLIENTS = ["Globex", "Initech", "Hooli"]
TOPICS = ["Runbooks", "Designs", "Meetings", "Incidents", "Research", "Releases"]
TAGS = ["ops", "ops/on-call", "ops/backup", "security", "billing", "draft", "howto", "testing"]
SECTIONS = 4  # which make a note of about 2,000 characters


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

"""Times a large workspace's notes, over HTTP: `python -m benchmarks.notes [--notes N]`.

With DATABASE_URL it makes a database of its own on that PostgreSQL.
"""

import random
import statistics
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from functools import partial
from urllib.parse import quote, urlencode

from benchmarks.importing_server import load
from benchmarks.lists_speed import Tab
from benchmarks.notes_data import TAGS, installation_with_notes, paths_of
from benchmarks.recall_server import summary, timed
from benchmarks.search_data import Writer, vocabulary
from tests.server import Installation

MOST_MILLISECONDS = 200
EACH = 20
API, PAGES = "/workspaces/acme/notes", "/w/acme/notes/"

Call = Callable[[], object]


def queries() -> dict[str, list[str]]:
    chance, words, writer = random.Random(2), vocabulary(), Writer(seed=2)
    rare = [word for word in words[3_000:10_000] if word.isalpha() and word.islower()]
    sorts = {
        "a rare word": lambda: chance.choice(rare),
        "a common word": lambda: chance.choice(words[:50]),
        "a sentence": lambda: writer.words(10),
        "a phrase of common words": lambda: '"{} {}"'.format(*chance.sample(words[:10], 2)),
        "a tag": lambda: f"tag:{chance.choice(TAGS)}",
        "a word in a folder": lambda: f"path:Projects/web {chance.choice(words[:50])}",
    }
    return {sort: [urlencode({"q": make()}) for _ in range(EACH)] for sort, make in sorts.items()}


def calls(server: Installation, count: int) -> dict[str, list[Call]]:
    api, tab, paths = server.api(server.tokens["dev"]), Tab(server), paths_of(count)
    some = [quote(path) for path in paths[:: max(1, count // EACH)]]  # the most linked among them
    asked = queries()

    def each(call: Callable[[str], object], prefix: str, endings: Iterable[str]) -> list[Call]:
        return [partial(call, prefix + ending) for ending in endings]

    return {
        "The tree": each(tab.open, PAGES, [""] * EACH),
        "A note's page": each(tab.open, f"{PAGES}read/", some),
        "A note, by the API": each(api.get, f"{API}/", some),
        "The search page": each(tab.open, f"{PAGES}?", asked["a common word"]),
        **{f"Search: {sort}": each(api.get, f"{API}?", asked[sort]) for sort in asked},
        "Starting a run": [partial(api.start, agent="backend")] * EACH,
    }


def report(server: Installation, count: int) -> int:
    slowest = 0.0
    for name, some in calls(server, count).items():
        some[0]()  # a first call also loads templates and modules
        times: list[float] = []
        for call in some:
            timed(times, call)
        print(f"{name:<34}{summary(times)}")
        slowest = max(slowest, statistics.quantiles(times, n=20)[-1])
    print(f"{count:,} notes ({load()}). The target is {MOST_MILLISECONDS} ms at most.")
    return 0 if slowest <= MOST_MILLISECONDS else 1


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5_000)
    count = parser.parse_args().notes
    with installation_with_notes(count) as server:
        return report(server, count)


if __name__ == "__main__":
    sys.exit(main())

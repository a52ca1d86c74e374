"""Times session search in a large installation: `python -m benchmarks.search_speed [--entries N]`.

Each query goes over HTTP, as a member, to the largest project and to the whole workspace. With
DATABASE_URL it makes a database of its own on that PostgreSQL.
"""

import random
import statistics
import sys
from argparse import ArgumentParser
from urllib.parse import urlencode

from benchmarks.importing_server import load
from benchmarks.recall_server import summary, timed
from benchmarks.search_data import Writer, large_installation, vocabulary
from tests.server import RemoteApi

MOST_MILLISECONDS = 200
EACH = 40
SCOPES = {"project": "/repos/acme/web", "workspace": "/workspaces/acme"}


def queries(api: RemoteApi) -> dict[str, list[dict[str, str]]]:
    chance, words, writer = random.Random(2), vocabulary(), Writer(seed=2)
    said = [
        entry["text"].split()
        for session in api.list("/repos/acme/web/sessions?archived=true&limit=20", "id")
        for entry in api.list(f"/sessions/{session}/entries")
        if entry["kind"] != "tool_call" and entry["text"].count(" ") > 3
    ]
    sorts = {
        "a rare word": lambda: chance.choice(words[20_000:]),
        "a middling word": lambda: chance.choice(words[100:3_000]),
        "a common word": lambda: chance.choice(words[:50]),
        "three common words": lambda: " ".join(chance.sample(words[:50], 3)),
        "a sentence": lambda: writer.words(10),
        "a phrase that was said": lambda: '"{} {} {}"'.format(*chance.choice(said)),
        "a phrase of common words": lambda: '"{} {}"'.format(*chance.sample(words[:50], 2)),
    }
    return {sort: [{"q": make()} for _ in range(EACH)] for sort, make in sorts.items()}


def filtered_queries() -> dict[str, list[dict[str, str]]]:
    """The worst for a filter: a common word, of which it lets little through."""
    narrow = {"pull_request": "3", "until": "2001-01-01", "tool": "Edit", "kind": "prompt"}
    return {
        f"common, by {name}": [{"q": word, name: value} for word in vocabulary()[:20]]
        for name, value in narrow.items()
    }


def measure(api: RemoteApi, asked: dict[str, list[dict[str, str]]]) -> list[float]:
    everything = []
    for sort, some in asked.items():
        for scope, path in SCOPES.items():
            times: list[float] = []
            found = [
                timed(times, api.list, f"{path}/sessions/search?{urlencode(query)}")
                for query in some
            ]
            print(
                f"{sort:<26}{scope:<11}{summary(times)}   {sum(map(bool, found))} found something"
            )
            everything += times
    return everything


def report(api: RemoteApi) -> int:
    times = measure(api, queries(api))
    print(f"All: {summary(times)} ({load()}). The target is {MOST_MILLISECONDS} ms at most.")
    measure(api, filtered_queries())
    return 0 if statistics.quantiles(times, n=20)[-1] <= MOST_MILLISECONDS else 1


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    with large_installation(parser.parse_args().entries) as server:
        return report(server.api(server.tokens["dev"]))


if __name__ == "__main__":
    sys.exit(main())

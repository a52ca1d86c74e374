"""How long the pages and searches of a workspace with 5,000 notes take, over HTTP."""

import random
from collections.abc import Callable, Iterator
from urllib.parse import quote, urlencode

from benchmarks.data.notes import TAGS, paths_of
from benchmarks.data.team import SESSIONS_PER_NOTE
from benchmarks.data.words import Writer, vocabulary
from benchmarks.figures import Figure, Options
from benchmarks.rig.kept import sessions_in, year_server
from benchmarks.rig.pages import signed_in
from benchmarks.rig.timing import p95, summary, timed

MOST_MILLISECONDS = 200
EACH = 20
API, PAGES = "/workspaces/acme/notes", "/w/acme/notes/"


def measure(options: Options) -> Iterator[Figure]:
    paths = paths_of(sessions_in(options) // SESSIONS_PER_NOTE)
    some = [quote(path) for path in paths[:: len(paths) // EACH]]  # the most linked among them
    queries = _queries()
    with year_server(options) as server:
        api, dev = server.api(server.tokens["dev"]), signed_in(server)["dev"]
        yield _figure("The tree of 5,000 notes", dev.open, [PAGES] * EACH)
        yield _figure("A note's page", dev.open, [f"{PAGES}read/{path}" for path in some])
        yield _figure("A note, by the API", api.get, [f"{API}/{path}" for path in some])
        common = queries["a common word"]
        yield _figure("The search page", dev.open, [f"{PAGES}?{query}" for query in common])
        for sort, asked in queries.items():
            yield _figure(f"A search for {sort}", api.get, [f"{API}?{query}" for query in asked])


def _figure(what: str, fetch: Callable[[str], object], paths: list[str]) -> Figure:
    fetch(paths[0])  # a first call also loads templates and modules
    times: list[float] = []
    for path in paths:
        timed(times, fetch, path)
    return Figure(
        what=what,
        result=summary(times),
        target=f"{MOST_MILLISECONDS} ms at the 95th percentile",
        met=p95(times) <= MOST_MILLISECONDS,
    )


def _queries() -> dict[str, list[str]]:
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

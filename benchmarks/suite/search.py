"""How long session search takes in a million entries.

Each query goes over HTTP, as a member, to the largest project and to the whole workspace.
"""

import random
from collections.abc import Iterator
from itertools import chain
from statistics import median
from urllib.parse import urlencode

from benchmarks.data.words import Writer, vocabulary
from benchmarks.figures import Figure, Options
from benchmarks.rig.kept import read_into_cache, year_server
from benchmarks.rig.pages import Person, signed_in
from benchmarks.rig.timing import ms, p95, summary, timed
from tests.server import RemoteApi

MOST_MILLISECONDS = 200
EACH = 20
SCOPES = ["/repos/acme/web", "/workspaces/acme"]

Queries = dict[str, list[dict[str, str]]]  # by their sort


def measure(options: Options) -> Iterator[Figure]:
    with year_server(options) as server:
        api = server.api(server.tokens["dev"])
        queries = _queries(api)
        read_into_cache(server)
        times = _times(api, queries)
        everything = list(chain(*times.values()))
        yield Figure(
            what=f"{len(everything)} rare, common and phrase queries in a million entries",
            result=summary(everything),
            target=f"{MOST_MILLISECONDS} ms at the 95th percentile",
            met=p95(everything) <= MOST_MILLISECONDS,
        )
        yield _slowest("The slowest sort of query", times)
        yield _slowest("The slowest filter on a common word", _times(api, _filtered_queries()))
        yield _search_box(signed_in(server)["dev"], queries)


def _search_box(person: Person, queries: Queries) -> Figure:
    times: list[float] = []
    for query in chain(*(some[:5] for some in queries.values())):
        timed(times, person.open, f"/w/acme/search/all/?{urlencode(query)}")
    return Figure(what="The search box's page, with tasks, memory and notes", result=summary(times))


def _slowest(what: str, times: dict[str, list[float]]) -> Figure:
    sort = max(times, key=lambda sort: median(times[sort]))
    return Figure(what=f"{what}, at the median", result=f"{ms(median(times[sort]))}: {sort}")


def _times(api: RemoteApi, queries: Queries) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {sort: [] for sort in queries}
    for sort, some in queries.items():
        paths = [f"{scope}/sessions/search?{urlencode(each)}" for each in some for scope in SCOPES]
        found = sum(bool(timed(times[sort], api.list, path)) for path in paths)
        print(f"    {sort}: {summary(times[sort])}; {found} of {len(paths)} found something")
    return times


def _queries(api: RemoteApi) -> Queries:
    chance, words, writer = random.Random(2), vocabulary(), Writer(seed=2)
    said = [
        entry["text"].split()
        for session in api.list("/repos/acme/web/sessions?archived=true&limit=50", "id")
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


def _filtered_queries() -> Queries:
    """The worst for a filter: a common word, of which it lets little through."""
    narrow = {"pull_request": "3", "until": "2001-01-01", "tool": "Edit", "kind": "prompt"}
    return {
        f"by {name}": [{"q": word, name: value} for word in vocabulary()[:5]]
        for name, value in narrow.items()
    }

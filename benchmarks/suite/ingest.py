"""How fast entries are masked, stored and indexed, from one client that sends 500 to a call.

The clock runs until a search says that nothing is left to index, and finds the last entry.
"""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.data.entries import entries
from benchmarks.figures import Figure, Options
from benchmarks.rig.processes import cpu_seconds, family, wait_until_idle
from benchmarks.rig.servers import new_server
from tests.calls import WEB
from tests.server import RemoteApi, eventually
from workspaces.limits import Limits

LEAST_A_SECOND = 4_000
ENTRIES, ENTRIES_IN_A_SESSION = 20_000, 2_000
LAST_WORD = "quokka"


def measure(options: Options) -> Iterator[Figure]:
    made, size = entries(1_000 if options.brief else ENTRIES), Limits().entries_per_call
    made[-1]["text"] += f" {LAST_WORD}"
    bodies = [
        json.dumps({"key": f"work-{at // ENTRIES_IN_A_SESSION}", "entries": made[at : at + size]})
        for at in range(0, len(made), size)
    ]
    with new_server() as server:
        api = server.api(server.tokens["laptop"])
        processes = family(server.process.pid)
        wait_until_idle(*processes)
        cpu, started = sum(map(cpu_seconds, processes)), time.perf_counter()
        for body in bodies:
            _record(api, body)
        stored = time.perf_counter() - started
        eventually(lambda: _is_all_found(api), seconds=300)
        indexed = time.perf_counter() - started
        cpu = sum(map(cpu_seconds, processes)) - cpu

        assert sum(api.list(f"{WEB}/sessions", "entry_count")) == len(made)
        assert options.brief or api.list(f"{WEB}/sessions/search?q=masked+GitHub+token")
    print(f"  The server and its worker used {cpu:.1f} s of CPU time in {indexed:.1f} s.")
    yield Figure(
        what="Ingest of entries of 1 KB in batches: masked, stored and indexed",
        result=f"{len(made) / indexed:,.0f} a second",
        beside=f"before indexing: {len(made) / stored:,.0f}",
        target=f"{LEAST_A_SECOND:,} a second",
        met=len(made) / indexed >= LEAST_A_SECOND,
    )


def _record(api: RemoteApi, body: str) -> None:
    """The body is written beforehand, as the client shares the server's cores."""
    headers = {"Authorization": f"Bearer {api.token}", "Content-Type": "application/json"}
    with closing(HTTPConnection(urlsplit(api.url).netloc, timeout=60)) as connection:
        connection.request("POST", f"/api/v1{WEB}/sessions", body, headers)
        answer = connection.getresponse()
        assert answer.status in (200, 201), answer.read()


def _is_all_found(api: RemoteApi) -> bool:
    answer = api.get(f"{WEB}/sessions/search?q={LAST_WORD}")
    return bool(answer["results"]) and not answer["still_indexing"]

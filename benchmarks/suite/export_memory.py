"""The server's memory while it exports a session of 10,000 entries, and one of 100,000.

Each export has a newly started server, so that none uses what another left free. The reader takes
nothing until the server has stopped working, as a bad line would have it.
"""

import json
import random
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.figures import Figure, Options
from benchmarks.rig.processes import megabytes, wait_until_idle
from benchmarks.rig.servers import new_server
from tests.server import RemoteApi

SIZES = (10_000, 100_000)
MOST_GROWTH_MEGABYTES = 10
ENTRIES_PER_CALL = 500
WORDS = ("cart", "total", "round", "tax", "invoice", "line", "price", "test", "fails", "the", "of")


def measure(options: Options) -> Iterator[Figure]:
    sizes = [size // 20 if options.brief else size for size in SIZES]
    with new_server() as server:
        api = server.api(server.tokens["dev"])
        warm_up = api.record(entries=_turn(0, random.Random(0)))["id"]
        sessions = [_record(api, entries=size) for size in sizes]
        for ending, name in {"json": "JSON", "md": "Markdown"}.items():
            rises = []
            for session in sessions:
                server.stop()
                server.serve()
                api.send("GET", f"/sessions/{warm_up}/export.{ending}")
                path = f"/sessions/{session}/export.{ending}"
                rises.append(_rise(api, path, pid=server.process.pid))
            yield Figure(
                what=f"The server's growth while it exports {sizes[1]:,} entries as {name}",
                result=f"{rises[1]:.0f} MB",
                beside=f"{rises[0]:.0f} MB for a tenth",
                target=f"{MOST_GROWTH_MEGABYTES} MB more than for a tenth",
                met=rises[1] - rises[0] <= MOST_GROWTH_MEGABYTES,
            )


def _rise(api: RemoteApi, path: str, *, pid: int) -> float:
    before = peak = megabytes(pid)
    with closing(HTTPConnection(urlsplit(api.url).netloc, timeout=120)) as connection:
        connection.request("GET", f"/api/v1{path}", None, {"Authorization": f"Bearer {api.token}"})
        response = connection.getresponse()
        assert response.status == 200, response.read()
        wait_until_idle(pid)
        while response.read(2**18):
            peak = max(peak, megabytes(pid))
    return peak - before


def _record(api: RemoteApi, *, entries: int) -> str:
    chance = random.Random(entries)
    for start in range(0, entries, ENTRIES_PER_CALL):
        turns = range(start, start + ENTRIES_PER_CALL, 4)
        body = {
            "key": str(entries),
            "entries": [entry for turn in turns for entry in _turn(turn, chance)],
            "usage": [
                {"key": str(turn), "model": "claude-sonnet-4-5", "output": 9} for turn in turns
            ],
        }
        session = api.record(**body)
    return str(session["id"])


def _turn(number: int, chance: random.Random) -> list[dict[str, str]]:
    def words(count: int) -> str:
        return " ".join(chance.choices(WORDS, k=count))

    edit = {"file_path": f"src/{number}.py", "old_string": words(20), "new_string": words(30)}
    return [
        {"kind": "prompt", "text": words(30)},
        {"kind": "tool_call", "text": json.dumps(edit), "tool": "Edit", "call_id": str(number)},
        {"kind": "tool_result", "text": words(250), "call_id": str(number)},
        {"kind": "message", "text": words(70)},
    ]

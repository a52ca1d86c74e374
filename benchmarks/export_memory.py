"""Measures the server's memory while it exports a session of 10,000 entries, and one of 100,000.

    python -m benchmarks.export_memory

It needs Linux. Each export has a newly started server, so that none uses what another left free.
The slow reader takes nothing until the server has stopped working, as a bad line would have it.
"""

import json
import random
import re
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.importing_server import load
from tests.server import TEAM, RemoteApi, installation

SIZES = (10_000, 100_000)
MOST_GROWTH_MEGABYTES = 10
ENTRIES_PER_CALL = 500
WORDS = ("cart", "total", "round", "tax", "invoice", "line", "price", "test", "fails", "the", "of")


def main() -> int:
    is_flat = True
    with TemporaryDirectory() as folder, installation(Path(folder)) as server:
        server.command("migrate").check_returncode()
        server.serve()
        api = server.api(server.provision(TEAM)[0]["dev"])
        warm_up, *sessions = (_record(api, entries=size) for size in (ENTRIES_PER_CALL, *SIZES))
        for ending, reader in product(("json", "md"), ("fast", "slow")):
            rises = []
            for size, session in zip(SIZES, sessions, strict=True):
                server.stop()
                server.serve()
                api.send("GET", f"/sessions/{warm_up}/export.{ending}")
                print(f"{ending:4} {reader} reader, {size:7,} entries: ", end="")
                path = f"/sessions/{session}/export.{ending}"
                rises.append(_rise(api, path, pid=server.process.pid, is_slow=reader == "slow"))
            is_flat &= rises[1] - rises[0] <= MOST_GROWTH_MEGABYTES
    print(f"The target is at most {MOST_GROWTH_MEGABYTES} MB more for the larger ({load()}).")
    return 0 if is_flat else 1


def _rise(api: RemoteApi, path: str, *, pid: int, is_slow: bool) -> float:
    """How far the server's own memory rose, in MB. A mapped database file is not its own."""
    before = peak = _megabytes(pid)
    start, size = time.perf_counter(), 0
    with closing(HTTPConnection(urlsplit(api.url).netloc, timeout=120)) as connection:
        connection.request("GET", f"/api/v1{path}", None, {"Authorization": f"Bearer {api.token}"})
        response = connection.getresponse()
        if response.status != 200:
            sys.exit(response.read().decode())
        if is_slow:
            _wait_until_idle(pid)
        while piece := response.read(2**18):
            size, peak = size + len(piece), max(peak, _megabytes(pid))
    seconds = time.perf_counter() - start
    print(f"{size / 1e6:3.0f} MB in {seconds:4.1f} s; memory from {before:.0f} to {peak:.0f} MB")
    return peak - before


def _megabytes(pid: int) -> float:
    [kilobytes] = re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def _wait_until_idle(pid: int) -> None:
    ticks = [-100]
    while len(ticks) < 3 or ticks[-1] - ticks[-2] > 3:
        time.sleep(1)
        ticks.append(sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])))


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


if __name__ == "__main__":
    sys.exit(main())

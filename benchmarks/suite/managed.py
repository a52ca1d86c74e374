"""How soon a managed run's agent has its prompt, and how soon Stop empties its sandbox.

A real server and worker, bubblewrap, a local repository of 500 files, and a scripted agent. The
agent reads the clock at its prompt, then starts a child that ignores signals and detaches.
"""

import random
import re
import subprocess
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, Options
from benchmarks.rig.processes import clean_environment, family, wait_until_idle
from benchmarks.rig.scripted import scripted_team
from benchmarks.rig.servers import new_server
from tests.calls import WEB
from tests.processes import processes_with
from tests.repositories import Repository
from tests.scripting import SCRIPTED
from tests.server import RemoteApi, eventually

MOST_SECONDS_TO_START, MOST_SECONDS_TO_STOP = 2, 1
ROUNDS = 8
MARK = f"stubborn-{uuid.uuid4()}"
ACTS = [
    {"run": "date +prompted=%s.%N"},
    {"run": f"setsid sh -c \"trap '' TERM INT HUP; sleep 1000 # {MARK}\" & wait"},
]


def measure(options: Options) -> Iterator[Figure]:
    files = {f"src/module_{n}.py": f"value = {n}\n" * 200 for n in range(500)}
    with TemporaryDirectory() as folder:
        repository = Repository(Path(folder, "web.git"), files)
        team = scripted_team({"acts": ACTS}, remote=repository.remote)
        with new_server(team, WATCHKEEP_ALLOW_LOCAL_REMOTES="1") as server:
            wait_until_idle(*family(server.process.pid))
            api = server.api(server.tokens["dev"])
            rounds = [_round(api) for _ in range(2 if options.brief else ROUNDS)]
        floor = median(_floor(Path(folder), repository) for _ in range(5))
    starts, stops = zip(*rounds, strict=True)
    yield Figure(
        what="From the click to the agent's first prompt",
        result=f"{max(starts):.2f} s at most, median {median(starts):.2f} s",
        beside=f"a clone and the agent's start: {floor:.2f} s",
        target=f"{MOST_SECONDS_TO_START} s beyond the floor",
        met=max(starts) - floor <= MOST_SECONDS_TO_START,
    )
    yield Figure(
        what="From Stop to an empty sandbox",
        result=f"{max(stops):.2f} s at most, median {median(stops):.2f} s",
        target=f"{MOST_SECONDS_TO_STOP} s",
        met=max(stops) <= MOST_SECONDS_TO_STOP,
    )


def _round(api: RemoteApi) -> tuple[float, float]:
    time.sleep(2 + random.random())
    clicked = time.time()
    run = api.post(f"{WEB}/runs", {"kind": "implement", "prompt": "Fix it", "managed": True})
    time.sleep(2)  # asking meanwhile would slow what is timed
    entries = f"/sessions/{run['session']}/entries"
    eventually(lambda: MARK in str(api.list(entries, "text")))
    prompted = float(re.findall(r"prompted=([\d.]+)", str(api.list(entries, "text")))[0])

    pressed = time.time()
    api.post(f"/runs/{run['id']}/stop")
    while processes_with(MARK):
        time.sleep(0.005)
    emptied = time.time()
    eventually(lambda: api.get(f"/runs/{run['id']}")["status"] == "stopped")
    return prompted - clicked, emptied - pressed


def _floor(folder: Path, repository: Repository) -> float:
    """A plain clone, and the agent's own start and exit."""
    environment, started = clean_environment(folder / "home"), time.time()
    clone = ["git", "clone", "--quiet", f"file://{repository.path}", str(folder / uuid.uuid4().hex)]
    for command in (clone, SCRIPTED):
        subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=True)
    return time.time() - started

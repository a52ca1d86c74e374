"""How soon a managed run's agent has its prompt, and how soon Stop empties its sandbox:
`python -m benchmarks.managed`.

A real server and worker, bubblewrap, a local repository of 500 files, and a scripted agent. The
agent reads the clock at its prompt, then starts a child that ignores signals and detaches.
"""

import json
import random
import re
import statistics
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.importing_server import clean_environment, load
from tests.calls import WEB
from tests.processes import processes_with
from tests.repositories import Repository
from tests.scripting import SCRIPTED
from tests.server import RemoteApi, eventually, installation

ROUNDS = 20
MARK = f"stubborn-{uuid.uuid4()}"
ACTS = [
    {"run": "date +prompted=%s.%N"},
    {"run": f"setsid sh -c \"trap '' TERM INT HUP; sleep 1000 # {MARK}\" & wait"},
]
TEAM = """
tokens = [{{ name = "dev", user = "dev", kind = "personal" }}]

[[workspaces]]
slug = "acme"
members = {{ dev = "admin" }}
projects = [{{ slug = "web", remote = {remote} }}]
agents = [{{ name = "backend", command = {command} }}]
"""


def one_round(api: RemoteApi) -> tuple[float, float, float]:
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
    return prompted - clicked, emptied - pressed, time.time() - pressed


def floor(folder: Path, repository: Repository) -> float:
    """A plain clone, and the agent's own start and exit."""
    environment, started = clean_environment(folder / "home"), time.time()
    clone = ["git", "clone", "--quiet", f"file://{repository.path}", str(folder / uuid.uuid4().hex)]
    for command in (clone, SCRIPTED):
        subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=True)
    return time.time() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as name, installation(Path(name)) as server:
        files = {f"src/module_{n}.py": f"value = {n}\n" * 200 for n in range(500)}
        repository = Repository(Path(name, "web.git"), files)
        command = ["env", f"SCRIPT={json.dumps({'rules': [{'acts': ACTS}]})}", *SCRIPTED]
        server.environment["WATCHKEEP_ALLOW_LOCAL_REMOTES"] = "1"
        team = TEAM.format(remote=json.dumps(repository.remote), command=json.dumps(command))
        tokens, _ = server.provision(team)
        server.serve()
        time.sleep(5)  # for its worker to start
        rounds = [one_round(server.api(tokens["dev"])) for _ in range(ROUNDS)]
        least = statistics.median(floor(Path(name), repository) for _ in range(5))
    print(f"{ROUNDS} runs ({load()}). A clone and the agent's own start take {least:.2f} s.")
    labels = ("Click to first prompt, in all", "Stop to an empty sandbox", "Stop to `stopped`")
    for label, times in zip(labels, zip(*rounds, strict=True), strict=True):
        print(f"{label}: median {statistics.median(times):.2f} s, at most {max(times):.2f} s")


if __name__ == "__main__":
    main()

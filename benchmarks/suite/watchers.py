"""How long a step takes from the sending of its report to each of 200 open sockets."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice

from websockets.asyncio.client import ClientConnection

from benchmarks.data.team import TEAM
from benchmarks.figures import Figure, Options
from benchmarks.rig import floor_sockets
from benchmarks.rig.crowd import TIMEOUT_SECONDS, listen, report_step
from benchmarks.rig.pages import Person, signed_in
from benchmarks.rig.processes import family, wait_until_idle
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import ms, p95, summary

MOST_MILLISECONDS = 200
WATCHERS = 200
STEPS, PAUSE_SECONDS = 80, 0.25  # long enough for each socket to check its access twice
SOCKETS = ["/live/acme", "/live/acme/web"]


def measure(options: Options) -> Iterator[Figure]:
    steps = 10 if options.brief else STEPS
    with new_server(TEAM) as server:
        people, run = list(signed_in(server).values()), server.api(server.tokens["dev"]).start()
        run.report(steps=["Read the task"])
        wait_until_idle(*family(server.process.pid))
        url = f"{server.url}/api/v1{run.path}/report"
        ours = asyncio.run(_delays(url, token=run["token"], people=people, steps=steps))
    with _floor() as url:
        floor = asyncio.run(
            _delays(f"{url}/", token="", people=[Person(url, "")], steps=steps // 4)
        )
    yield Figure(
        what=f"A step to {WATCHERS} watchers",
        result=summary(ours),
        beside=f"floor: {ms(p95(floor))}",
        target=f"{MOST_MILLISECONDS} ms at the 95th percentile",
        met=p95(ours) <= MOST_MILLISECONDS,
    )


async def _delays(url: str, *, token: str, people: list[Person], steps: int) -> list[float]:
    watchers = islice(zip(cycle(people), cycle(SOCKETS)), WATCHERS)
    sockets = [await listen(person, path) for person, path in watchers]
    delays: list[float] = []
    for number in range(steps):
        await asyncio.sleep(PAUSE_SECONDS)
        step, sent = f"Edited src/cart_{number}.py", time.perf_counter()
        _, *arrivals = await asyncio.gather(
            report_step(url, token=token, step=step), *(_arrival(step, at=s) for s in sockets)
        )
        delays += [1000 * (arrival - sent) for arrival in arrivals]
    await asyncio.gather(*(socket.close() for socket in sockets))
    return delays


async def _arrival(step: str, *, at: ClientConnection) -> float:
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while step not in await at.recv():
            pass
    return time.perf_counter()


@contextmanager
def _floor() -> Iterator[str]:
    command = [sys.executable, "-P", floor_sockets.__file__]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{process.stdout.readline().strip()}"
        finally:
            process.terminate()

"""How long a report with one step takes, beside the floor's request of the same size.

The two take turns, so that both meet the same load. Each request has a connection of its own, as a
hook's has. The run is past the steps that are kept, so each report also deletes the oldest.
"""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from websockets.sync.client import connect

from benchmarks.figures import Figure, Options
from benchmarks.rig.pages import Person, signed_in
from benchmarks.rig.processes import family, wait_until_idle
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import ms, timed
from tests import CHECKOUT
from tests.calls import Running
from tests.server import Installation, RemoteApi
from workspaces.limits import Limits

MOST_TIMES_THE_FLOOR = 3
REPORTS, WARM_UP = 400, 30


def measure(options: Options) -> Iterator[Figure]:
    count = 20 if options.brief else REPORTS
    with new_server() as server, _floor_beside(server) as floor:
        run, person = server.api(server.tokens["laptop"]).start(), signed_in(server)["dev"]
        while server.api(run["token"]).get(run.path)["step_count"] < Limits().steps_kept:
            run.report(steps=["Read the task"] * Limits().steps_per_report)
        wait_until_idle(*family(server.process.pid))

        ours, bare = _medians(run, floor=floor, count=count)
        yield Figure(
            what="A report with one step",
            result=f"{ours / bare:.1f} times: {ms(ours)}",
            beside=f"floor: {ms(bare)}",
            target=f"At most {MOST_TIMES_THE_FLOOR} times the floor",
            met=ours <= MOST_TIMES_THE_FLOOR * bare,
        )
        with _watching(person):
            ours, bare = _medians(run, floor=floor, count=count)
        yield Figure(
            what="The same report, with its row drawn for an open page",
            result=f"{ours / bare:.1f} times: {ms(ours)}",
            beside=f"floor: {ms(bare)}",
        )


def _medians(run: Running, *, floor: RemoteApi, count: int) -> tuple[float, float]:
    ours: list[float] = []
    bare: list[float] = []
    for number in range(WARM_UP + count):
        steps = [f"Edited src/cart_{number}.py"]
        timed(ours, run.report, steps=steps)
        timed(bare, floor.post, "/report", {"steps": steps})
    return median(ours[WARM_UP:]), median(bare[WARM_UP:])


@contextmanager
def _watching(person: Person) -> Iterator[None]:
    with connect(
        f"{person.url.replace('http', 'ws', 1)}/live/acme/web",
        origin=person.url,
        additional_headers={"Cookie": person.cookie},
        max_queue=None,
        proxy=None,
    ) as socket:
        yield
        while "Edited src/cart_" not in socket.recv(timeout=5):
            pass


@contextmanager
def _floor_beside(server: Installation) -> Iterator[RemoteApi]:
    """In the server's PostgreSQL database, or in an SQLite file on the same disk."""
    token = secrets.token_hex(20)
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.rig.floor", token],
        env=server.environment | {"PYTHONPATH": os.fspath(CHECKOUT)},
        cwd=server.folder,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield RemoteApi(f"http://127.0.0.1:{int(process.stdout.readline())}", token)
        finally:
            process.terminate()

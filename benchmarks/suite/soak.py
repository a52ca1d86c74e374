"""200 runs, each reporting a step every 5 s, with 50 open pages, for 5 minutes.

A report is sent when it is due, whatever became of those before it, and is timed from then. So a
server that falls behind gets no less work, and its delay counts in full.
"""

import asyncio
import math
import random
import re
import time
from collections.abc import Iterator
from itertools import cycle
from statistics import median

from benchmarks.data.team import PROJECTS, TEAM
from benchmarks.figures import Figure, Options
from benchmarks.rig.crowd import report_step
from benchmarks.rig.live_page import LivePage, Tally
from benchmarks.rig.pages import signed_in
from benchmarks.rig.processes import cpu_seconds, family, megabytes, wait_until_idle
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import p95, summary
from tests.calls import Running
from tests.server import Installation

MOST_MILLISECONDS = 250
MOST_GROWTH = 0.05
RUNS, EVERY_SECONDS, SECONDS = 200, 5, 300
PAGES = {"/w/acme/fleet/": 15, "/p/acme/web/": 15, "/p/acme/web/sessions/": 5}
RUN_PAGES = 15


class Soak:
    def __init__(self, server: Installation) -> None:
        self.url, self.pids = server.url, family(server.process.pid)
        self.reports, self.readings = Tally(), Tally()
        self.due: list[float] = []  # by the step's number
        self.arrivals: list[float] = []
        self.memory: list[float] = []
        self.cpu_before = 0.0

    async def run(self, runs: list[Running], *, pages: list[LivePage], seconds: int) -> None:
        async with asyncio.TaskGroup() as tasks:
            watching = []
            for page in pages:  # one by one, as people open them
                watching.append(tasks.create_task(page.stay_open()))
                await asyncio.sleep(seconds / 5 / len(pages))
            self.readings.times.clear()
            self.cpu_before = cpu_seconds(self.pids[0])
            await self._report(runs, seconds=seconds)
            for task in watching:
                task.cancel()

    async def _report(self, runs: list[Running], *, seconds: int) -> None:
        chance, start = random.Random(0), time.perf_counter()
        phases = sorted(chance.uniform(0, EVERY_SECONDS) for _ in runs)
        async with asyncio.TaskGroup() as tasks:
            for lap in range(0, seconds, EVERY_SECONDS):
                for run, phase in zip(runs, phases, strict=True):
                    due, step = start + lap + phase, f"Edited src/step_{len(self.due)}.py"
                    self.due.append(due)
                    await asyncio.sleep(due - time.perf_counter())
                    url = f"{self.url}/api/v1{run.path}/report"
                    sending = report_step(url, token=run["token"], step=step)
                    tasks.create_task(self.reports.add(sending, due=due))
                self.memory.append(sum(map(megabytes, self.pids)))

    def row_arrived(self, html: str) -> None:
        if step := re.search(r"src/step_(\d+)\.py", html):
            self.arrivals.append(1000 * (time.perf_counter() - self.due[int(step[1])]))


def measure(options: Options) -> Iterator[Figure]:
    seconds = 30 if options.brief else SECONDS
    with new_server(TEAM) as server:
        api, people = server.api(server.tokens["dev"]), cycle(signed_in(server).values())
        projects = random.Random(0).choices(list(PROJECTS), list(PROJECTS.values()), k=RUNS)
        runs = [api.start(f"/repos/acme/{project}") for project in projects]
        for run in runs:
            run.report(steps=["Read the task"])
        paths = [path for path, count in PAGES.items() for _ in range(count)]
        paths += [f"{run.path}/" for run in runs[:RUN_PAGES]]
        random.Random(0).shuffle(paths)
        soak = Soak(server)
        pages = [
            LivePage(person, path, readings=soak.readings, on_row=soak.row_arrived)
            for person, path in zip(people, paths, strict=False)
        ]
        wait_until_idle(*soak.pids)
        asyncio.run(soak.run(runs, pages=pages, seconds=seconds))
        cores = (cpu_seconds(server.process.pid) - soak.cpu_before) / seconds
        wait_until_idle(*soak.pids)
        stored = sum(api.get(run.path)["step_count"] - 1 for run in runs)
        acknowledged = len(soak.due) - soak.reports.errors.total()
        yield from _figures(soak, lost=max(0, acknowledged - stored))
        yield Figure(what="The server's processor time", result=f"{cores:.2f} of a core")


def _figures(soak: Soak, *, lost: int) -> Iterator[Figure]:
    errors = soak.reports.errors + soak.readings.errors
    for error, count in errors.items():
        print(f"    {count} times: {error}")
    requests = len(soak.due) + len(soak.readings.times)
    yield Figure(
        what=f"Errors, with {RUNS} runs reporting every {EVERY_SECONDS} s to 50 open pages",
        result=f"{errors.total()} in {requests:,} requests, and {lost} steps lost",
        target="None",
        met=not (errors or lost),
    )
    for what, times in {
        "A report": soak.reports.times,
        "A step's way to a page": soak.arrivals or [math.inf],
        "A page reading itself again": soak.readings.times,
    }.items():
        yield Figure(
            what=what,
            result=summary(times),
            target=f"{MOST_MILLISECONDS} ms at the 95th percentile",
            met=p95(times) <= MOST_MILLISECONDS,
        )
    fifth = len(soak.memory) // 5
    early, late = median(soak.memory[fifth : 2 * fifth]), median(soak.memory[-fifth:])
    yield Figure(
        what="Memory of the server and its worker, in the fifth minute",
        result=f"{late:.0f} MB",
        beside=f"{early:.0f} MB in the second",
        target=f"Flat: at most {MOST_GROWTH:.0%} more",
        met=late <= (1 + MOST_GROWTH) * early,
    )

"""An open page, which asks of the server what workspaces/static/watchkeep/live.js asks."""

import asyncio
import json
import math
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from websockets.exceptions import WebSocketException

from benchmarks.rig.crowd import Refused, listen, request
from benchmarks.rig.pages import Person

POLL_SECONDS, LEAST_GAP_MS, REST_PER_READING, LONGEST_REST_SECONDS = 5, 700, 4, 15


@dataclass
class Tally:
    """The time that each request took to succeed or fail, and the count of each way of failing."""

    times: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)

    async def add(self, work: Awaitable[object], *, due: float) -> None:
        try:
            await work
        except (OSError, Refused, WebSocketException) as error:
            self.errors[repr(error)] += 1
        self.times.append(1000 * (time.perf_counter() - due))


class LivePage:
    def __init__(
        self, person: Person, path: str, *, readings: Tally, on_row: Callable[[str], None]
    ) -> None:
        self.person, self.path, self.readings, self.on_row = person, path, readings, on_row
        self.data = _data_in(person.open(path))
        self.is_stale, self.is_for_steps = asyncio.Event(), True

    async def stay_open(self) -> None:
        await asyncio.gather(self._listen(), self._poll(), self._read())

    async def _listen(self) -> None:
        while True:
            try:
                async with await listen(self.person, self.data["socket"]) as socket:
                    self._refresh()
                    while True:
                        self._hear(json.loads(await socket.recv()))
            except (OSError, WebSocketException) as error:
                self.readings.errors[repr(error)] += 1
                await asyncio.sleep(0.5)

    def _hear(self, event: dict[str, str]) -> None:
        if "html" in event:
            self.on_row(event["html"])
        if self.data["topic"] in event["topics"]:
            self._refresh(for_step="html" in event)

    def _refresh(self, *, for_step: bool = False) -> None:
        self.is_for_steps &= for_step
        self.is_stale.set()

    async def _poll(self) -> None:
        """Its first turn comes at any time, as if it had been open for a while."""
        await asyncio.sleep(random.uniform(0, int(self.data["calm"])))
        while "poll" in self.data:
            self._refresh()
            await asyncio.sleep(math.ceil(int(self.data["calm"]) / POLL_SECONDS) * POLL_SECONDS)

    async def _read(self) -> None:
        while await self.is_stale.wait():
            self.is_stale.clear()
            began = time.perf_counter()
            await self.readings.add(self._read_once(), due=began)
            rest = min((time.perf_counter() - began) * REST_PER_READING, LONGEST_REST_SECONDS)
            await asyncio.sleep(max(rest, int(self.data.get("gap", LEAST_GAP_MS)) / 1000))

    async def _read_once(self) -> None:
        cause, self.is_for_steps = "step" if self.is_for_steps else "1", True
        headers = {"Cookie": self.person.cookie, "X-Live-Refresh": cause}
        page = await request(self.person.url + self.path, headers=headers)
        self.data = _data_in(page.decode())


def _data_in(page: str) -> dict[str, str]:
    [main] = re.findall(r"<main[^>]*>", page)
    return dict(re.findall(r'data-(\w+)(?:="([^"]*)")?', main))

"""An open page, which asks of the server what workspaces/static/watchkeep/live.js asks."""

import asyncio
import json
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from websockets.exceptions import WebSocketException

from benchmarks.rig.crowd import Refused, listen, request
from benchmarks.rig.pages import Person

POLL_SECONDS, LEAST_GAP_MS, REST_PER_READING = 5, 700, 4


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
        [main] = re.findall(r"<main[^>]*>", person.open(path))
        self.data = dict(re.findall(r'data-(\w+)(?:="([^"]*)")?', main))
        self.is_stale = asyncio.Event()

    async def stay_open(self) -> None:
        await asyncio.gather(self._listen(), self._poll(), self._read())

    async def _listen(self) -> None:
        while True:
            try:
                async with await listen(self.person, self.data["socket"]) as socket:
                    self.is_stale.set()
                    while True:
                        self._hear(json.loads(await socket.recv()))
            except (OSError, WebSocketException) as error:
                self.readings.errors[repr(error)] += 1
                await asyncio.sleep(0.5)

    def _hear(self, event: dict[str, str]) -> None:
        if "html" in event:
            self.on_row(event["html"])
        if self.data["topic"] in event["topics"]:
            self.is_stale.set()

    async def _poll(self) -> None:
        """Its first turn comes at any time, as if it had been open for a while."""
        seconds = max(POLL_SECONDS, int(self.data.get("calm") or 0))
        await asyncio.sleep(random.uniform(0, seconds))
        while "poll" in self.data:
            self.is_stale.set()
            await asyncio.sleep(seconds)

    async def _read(self) -> None:
        headers = {"Cookie": self.person.cookie, "X-Live-Refresh": "1"}
        while await self.is_stale.wait():
            self.is_stale.clear()
            reading = request(self.person.url + self.path, headers=headers)
            began = time.perf_counter()
            await self.readings.add(reading, due=began)
            rest = min((time.perf_counter() - began) * REST_PER_READING, POLL_SECONDS)
            await asyncio.sleep(max(rest, int(self.data.get("gap", LEAST_GAP_MS)) / 1000))

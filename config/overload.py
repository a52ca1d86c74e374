"""Bounds what a server takes on. Past a bound, a request is told at once to come back."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from prometheus_client import Counter, Gauge

from workspaces.api.errors import answers_in_json, error_body

MOST_WAITING = 256
MOST_BYTES = 50 * 2**20  # of the bodies that wait or are being worked on
BEHIND_SECONDS = 2  # once a request has waited so long, newcomers are refused
LONGEST_WAIT_SECONDS = 10
RETRY_SECONDS = 2

WAITING = Gauge("watchkeep_requests_waiting", "Requests in line for a thread.")
PAGES_WAITING = Gauge("watchkeep_live_pages_waiting", "Live pages in line to read themselves.")
REFUSED = Counter("watchkeep_requests_refused", "Requests and connections that were turned away.")


class Overloaded(Exception):
    code = "overloaded"
    message = "The server is too busy, and did nothing with this request. Try again shortly."


class Lane:
    """A fixed number of places, and a short line for them."""

    def __init__(
        self, *, places: int, most_waiting: int = MOST_WAITING, is_patient: bool = False
    ) -> None:
        self._behind_seconds = LONGEST_WAIT_SECONDS if is_patient else BEHIND_SECONDS
        self._places = asyncio.Semaphore(places)
        self._most_waiting = most_waiting
        self._bytes = self._present = 0
        self._is_empty = asyncio.Event()
        self.waiting: dict[object, float] = {}  # since when, oldest first

    @asynccontextmanager
    async def place(self, *, size: int = 0) -> AsyncIterator[None]:
        if self._bytes + size > MOST_BYTES or (self._places.locked() and self._is_behind()):
            raise Overloaded
        self._bytes += size
        self._present += 1
        self._is_empty.clear()
        try:
            await self._wait_in_line()
            try:
                yield
            finally:
                self._places.release()
        finally:
            self._bytes -= size
            self._present -= 1
            if not self._present:
                self._is_empty.set()

    async def lull(self, *, at_most: float) -> None:
        """Wait until nothing is at work or in line."""
        if self._present:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_empty.wait(), at_most)

    def _is_behind(self) -> bool:
        now = time.monotonic()
        oldest = next(iter(self.waiting.values()), now)
        return len(self.waiting) >= self._most_waiting or now - oldest > self._behind_seconds

    async def _wait_in_line(self) -> None:
        ticket = object()
        self.waiting[ticket] = time.monotonic()
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            raise Overloaded from None
        finally:
            del self.waiting[ticket]


async def turn_away(scope: dict[str, Any], send: Any, *, code: str, message: str) -> None:
    """A 503 that needs no thread."""
    REFUSED.inc()
    if answers_in_json(scope["path"]):
        kind, body = b"application/json", json.dumps(error_body(code=code, message=message))
    else:
        kind, body = b"text/plain; charset=utf-8", message
    headers = [(b"content-type", kind), (b"retry-after", b"%d" % RETRY_SECONDS)]
    headers.append((b"content-length", b"%d" % len(body.encode())))
    await send({"type": "http.response.start", "status": 503, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})

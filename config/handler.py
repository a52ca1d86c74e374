"""Django's ASGI handler, with its views on a fixed set of threads.

Left alone, it starts a thread and opens a database connection for every request, which is slow
on SQLite, and has no bound.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from typing import IO, Any, cast

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import close_old_connections
from django.http import HttpResponseBase

from config.health import PROBES
from config.overload import PAGES_WAITING, WAITING, Lane, Overloaded, turn_away

PROBES_AT_ONCE = 2  # apart, since a busy server is not a dead one, and is worth measuring
DOWNLOADS_AT_ONCE = 8  # each has a thread for as long as its reader takes
MAKE_WAY_SECONDS = 0.3


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.requests = Lane(places=settings.REQUEST_THREADS)
        self.probes = Lane(places=PROBES_AT_ONCE)
        self.readings = Lane(places=1, most_waiting=settings.MOST_SOCKETS, is_patient=True)
        self.downloads = Lane(places=DOWNLOADS_AT_ONCE, most_waiting=DOWNLOADS_AT_ONCE)
        WAITING.set_function(lambda: len(self.requests.waiting))
        PAGES_WAITING.set_function(lambda: len(self.readings.waiting))
        threads = ThreadPoolExecutor(settings.REQUEST_THREADS + PROBES_AT_ONCE, "request")
        self._on_a_thread = sync_to_async(self._respond, thread_sensitive=False, executor=threads)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        lane = self.probes if scope["path"] in PROBES else self.requests
        is_reading = any(name == b"x-live-refresh" for name, _ in scope["headers"])
        try:
            with await self.read_body(receive) as body:
                size = body.seek(0, os.SEEK_END)
                turn = self._turn_to_read(size=size) if is_reading else nullcontext()
                async with turn, lane.place(size=size):
                    response = await self._on_a_thread(_with_length(scope, size), body)
            if response.streaming:
                try:
                    async with self.downloads.place():
                        await self._stream(response, receive, send)
                finally:
                    await sync_to_async(response.close)()
            else:
                await self.send_response(response, send)
        except RequestAborted:
            pass
        except Overloaded as refusal:
            await turn_away(scope, send, code=refusal.code, message=refusal.message)

    @asynccontextmanager
    async def _turn_to_read(self, *, size: int) -> AsyncIterator[None]:
        """Live pages read themselves one by one, or they would crowd out the reports they show."""
        async with self.readings.place(size=size):
            await self.requests.lull(at_most=MAKE_WAY_SECONDS)
            yield

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        body.seek(0)
        request_started.send(sender=type(self), scope=scope)
        try:
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else cast("HttpResponseBase", refusal)
            if not response.streaming:
                response.close()
            return response
        finally:
            close_old_connections()

    async def _stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        """Until its end, or until its reader leaves."""
        sending = asyncio.create_task(self.send_response(response, send))
        leaving = asyncio.create_task(receive())
        try:
            await asyncio.wait([sending, leaving], return_when=asyncio.FIRST_COMPLETED)
            if sending.done():
                sending.result()
        finally:
            sending.cancel()
            leaving.cancel()


def _with_length(scope: dict[str, Any], size: int) -> dict[str, Any]:
    """A body sent in chunks has no length, and DRF would take it for an empty one."""
    headers = [header for header in scope["headers"] if header[0] != b"content-length"]
    return scope | {"headers": [*headers, (b"content-length", b"%d" % size)]}

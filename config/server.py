"""daphne, made to wait for slow readers, and to finish the requests under way before it exits.

Left alone, it holds in memory all that a reader has not taken yet. And it stops its event loop
under requests, whose threads keep the process alive.
"""

import asyncio
import logging
import os
from contextlib import suppress
from typing import Any

import daphne.server
from autobahn.exception import Disconnected
from twisted.internet.defer import Deferred

from config.connections import Factory
from config.overload import turn_away

GRACE_SECONDS = 15
STALLED_SECONDS = 300
ABANDONED_SECONDS = 3_600

logger = logging.getLogger(__name__)


class _Valve(asyncio.Event):
    """Twisted's push producer: it is paused while the connection's buffer is full."""

    pauseProducing = asyncio.Event.clear  # noqa: N815
    resumeProducing = stopProducing = asyncio.Event.set  # noqa: N815


class Server(daphne.server.Server):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # daphne would cancel a request 10 s after its caller left. Its thread cannot be, so the
        # place would go to another request, which would take a thread that is kept for probes.
        super().__init__(*args, application_close_timeout=ABANDONED_SECONDS, **kwargs)

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        port.factory = Factory(self)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if not message.get("more_body") or not protocol.channel:
            with suppress(Disconnected):  # a page was closed as an event came for it
                await super().handle_reply(protocol, message)
            return
        valve = _Valve()
        valve.set()
        protocol.registerProducer(valve, streaming=True)
        try:
            await super().handle_reply(protocol, message)
            await asyncio.wait_for(valve.wait(), STALLED_SECONDS)
        except TimeoutError:
            protocol.transport.abortConnection()
        finally:
            if protocol.channel:
                protocol.unregisterProducer()

    def kill_all_applications(self) -> Deferred[None]:
        self.application = _turn_away
        return Deferred.fromFuture(asyncio.ensure_future(self._finish()))

    async def _finish(self) -> None:
        under_way = []
        for protocol, details in self.connections.items():
            if task := details.get("application_instance"):
                under_way.append(task)
                if isinstance(protocol, self.ws_factory.protocol):
                    protocol.wasClean = True  # or each is logged as a warning
                    protocol.dropConnection(abort=True)  # its page will reconnect
        if under_way and (await asyncio.wait(under_way, timeout=GRACE_SECONDS))[1]:
            logger.error("Some requests did not finish within %s seconds.", GRACE_SECONDS)
            os._exit(1)


async def _turn_away(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] != "http":
        await send({"type": "websocket.close"})
        return
    message = "The server is stopping. Try again shortly."
    await turn_away(scope, send, code="stopping", message=message)

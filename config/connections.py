"""Bounds on what daphne accepts before Django sees it.

Left alone, it stores a body of any size and then reads it into memory, and takes connections
until no file can be opened.
"""

import json
import resource
from contextlib import suppress
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.conf import settings
from twisted.internet.protocol import Protocol
from twisted.protocols.policies import TimeoutMixin

from config.overload import REFUSED, RETRY_SECONDS, Overloaded
from workspaces.api.errors import error_body

MOST_REQUESTS = 2_000  # connections besides those of live pages
SPARE_FILES = 200  # for the database, Redis and templates
BODIES_HEARD_OUT = 10  # times the limit. A sender who is cut off may never read the refusal.


class Request(WebRequest):  # type: ignore[misc]
    """Keeps a body until it is over the limit, which is enough for Django to refuse it."""

    received = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        limit = settings.LIMITS.request_bytes
        if self.received <= limit:
            super().handleContentChunk(data)
        elif self.received > limit * BODIES_HEARD_OUT:
            self.transport.abortConnection()
        self.received += len(data)


class Busy(Protocol, TimeoutMixin):
    """Answers whatever it is asked with 503, and lets go of its connection soon."""

    transport: Any

    def connectionMade(self) -> None:  # noqa: N802
        self.setTimeout(1)  # type: ignore[no-untyped-call]

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        body = json.dumps(error_body(code=Overloaded.code, message=Overloaded.message))
        head = f"Retry-After: {RETRY_SECONDS}\r\nContent-Type: application/json\r\n"
        head += f"Content-Length: {len(body)}\r\nConnection: close\r\n"
        self.transport.write(f"HTTP/1.1 503 Service Unavailable\r\n{head}\r\n{body}".encode())
        self.transport.loseConnection()


class Factory(HTTPFactory):  # type: ignore[misc]
    def __init__(self, server: Any) -> None:
        super().__init__(server)
        wanted = settings.MOST_SOCKETS + MOST_REQUESTS + SPARE_FILES
        self.most = _allow_open_files(wanted) - SPARE_FILES

    def buildProtocol(self, address: Any) -> Protocol:  # noqa: N802
        if len(self.reactor.getReaders()) > self.most:
            REFUSED.inc()
            return Busy()
        protocol: Any = super().buildProtocol(address)
        protocol.requestFactory = Request
        return protocol  # type: ignore[no-any-return]


def _allow_open_files(wanted: int) -> int:
    """Say how many the system allows, if that is fewer. Its usual 1,024 can mostly be raised."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            raised = min(wanted, hard) if hard >= 0 else wanted
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            return raised
        return soft
    return wanted

"""One HTTP call to the outside: bounded in time and size, with no redirect and no proxy.

It uses http.client, because the larger clients log addresses, which may be secrets, and time each
read but not the whole call.
"""

import json
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from workspaces.addresses import HOW_TO_ALLOW, Address, Unreachable, is_public, resolve

__all__ = ["Reply", "Target", "Unreachable", "call", "parse_url"]

_PORTS = {"https": 443, "http": 80}


@dataclass(frozen=True, kw_only=True)
class Target:
    is_secure: bool
    host: str
    port: int
    authority: str
    path: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # by names in lower case
    body: bytes
    is_cut: bool  # the body went on past the limit

    def json(self) -> Any:
        """None where the body is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None


def parse_url(url: str) -> Target:
    """Refuses what can be told without asking DNS."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or _PORTS[parts.scheme]
    except (ValueError, KeyError):
        host = None
    if not host or parts.scheme not in _PORTS or not re.fullmatch(r"[!-~]+", url):
        raise Unreachable("The address must look like https://example.com/path, with no spaces.")
    if "@" in parts.netloc:
        raise Unreachable("The address cannot have a user name or a password before its host.")
    if not settings.ALLOW_LOCAL_REMOTES:
        if _is_plainly_local(host):
            raise Unreachable(f"{host} is a private or local address. {HOW_TO_ALLOW}")
        if parts.scheme != "https":
            raise Unreachable("The address must start with https://.")
    return Target(
        is_secure=parts.scheme == "https",
        host=host,
        port=port,
        authority=parts.netloc,
        path=(parts.path or "/") + (f"?{parts.query}" if parts.query else ""),
    )


def call(
    *,
    method: str,
    url: str,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    most: int | None = None,  # bytes of the answer, where the usual limit does not fit
) -> Reply:
    """Any status is a reply. Without one it raises Unreachable, which names only the host."""
    target, seconds = parse_url(url), settings.LIMITS.outbound_seconds
    sent = {"Host": target.authority, "User-Agent": "Watchkeep", **(headers or {})}
    if not all(re.fullmatch(r"[ -~]*", value) for value in sent.values()):
        raise Unreachable("A key or another header has a character that HTTP cannot carry.")
    deadline = time.monotonic() + seconds
    addresses = resolve(target.host, allow_local=settings.ALLOW_LOCAL_REMOTES)
    try:
        with _connect(addresses, target.port, deadline) as link, _cut_off(link, deadline):
            return _exchange(link, target, method=method, headers=sent, body=body, most=most)
    except TimeoutError:
        problem = f"did not answer within {seconds} seconds"
    except ssl.SSLCertVerificationError as error:
        problem = f"has a certificate that the server does not trust ({error.verify_message})"
    except ssl.SSLError:
        problem = "did not set up a secure connection"
    except HTTPException:
        problem = "did not answer in HTTP"
    except OSError as error:
        problem = f"could not be reached ({error.strerror})"
    raise Unreachable(f"{target.host} {problem}.")


def _is_plainly_local(host: str) -> bool:
    try:
        return not is_public(ip_address(host))
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"


def _connect(addresses: list[Address], port: int, deadline: float) -> socket.socket:
    """Each address gets its share of the time, so that a dead one does not hide the next."""
    for position, address in enumerate(addresses[:-1]):
        with suppress(OSError):
            share = _left(deadline) / (len(addresses) - position)
            return socket.create_connection((str(address), port), share)
    return socket.create_connection((str(addresses[-1]), port), _left(deadline))


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


@contextmanager
def _cut_off(link: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's own timeout starts anew with each byte, so a trickle would never meet it."""
    link.settimeout(_left(deadline))
    was_cut = threading.Event()
    with link.dup() as handle:  # TLS takes over the original

        def cut() -> None:
            was_cut.set()
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if was_cut.is_set():
                raise TimeoutError


def _exchange(
    link: socket.socket,
    target: Target,
    *,
    method: str,
    headers: dict[str, str],
    body: bytes | None,
    most: int | None,
) -> Reply:
    if target.is_secure:
        link = ssl.create_default_context().wrap_socket(link, server_hostname=target.host)
    most = most or settings.LIMITS.outbound_bytes
    with closing(HTTPConnection(target.host, target.port)) as connection:
        connection.sock = link
        connection.request(method, target.path, body, headers)
        with connection.getresponse() as response:
            content = response.read(most + 1)
            return Reply(
                status=response.status,
                headers={name.lower(): value for name, value in response.getheaders()},
                body=content[:most],
                is_cut=len(content) > most,
            )

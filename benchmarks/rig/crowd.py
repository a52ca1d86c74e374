"""Many clients in one event loop. They do little work, since they share the server's cores."""

import asyncio
import json
from collections.abc import Mapping
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.rig.pages import Person

TIMEOUT_SECONDS = 15


class Refused(Exception):
    pass


async def request(url: str, *, headers: Mapping[str, str], body: object = None) -> bytes:
    """A GET, or with a body a POST, on a connection of its own."""
    parts, content = urlsplit(url), b"" if body is None else json.dumps(body).encode()
    lines = [
        f"{'POST' if content else 'GET'} {parts.path} HTTP/1.0",
        f"Host: {parts.netloc}",
        "Content-Type: application/json",
        f"Content-Length: {len(content)}",
        *(f"{name}: {value}" for name, value in headers.items()),
    ]
    async with asyncio.timeout(TIMEOUT_SECONDS):
        reader, writer = await asyncio.open_connection(parts.hostname, parts.port)
        try:
            writer.write("\r\n".join([*lines, "", ""]).encode() + content)
            head, _, answer = (await reader.read()).partition(b"\r\n\r\n")
        finally:
            writer.close()
    if head[9:12] not in (b"200", b"204", b"304"):
        raise Refused(head[9:12].decode() or "no answer")
    return answer


async def report_step(url: str, *, token: str, step: str) -> None:
    body = {"key": step, "steps": [step]}
    await request(url, headers={"Authorization": f"Bearer {token}"}, body=body)


async def listen(person: Person, path: str) -> ClientConnection:
    return await connect(
        person.url.replace("http", "ws", 1) + path,
        origin=person.url,
        additional_headers={"Cookie": person.cookie},
        open_timeout=TIMEOUT_SECONDS,
        ping_interval=None,  # as in a browser
        proxy=None,
    )

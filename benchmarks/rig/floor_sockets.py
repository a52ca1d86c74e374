"""The floor of a broadcast: daphne writes each request's body to every open socket.

It has no Django, no database and no channel layer. It prints its port.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from daphne.server import Server

Event = dict[str, Any]
Send = Callable[[Event], Awaitable[None]]

sockets: list[Send] = []


async def application(scope: Event, receive: Callable[[], Awaitable[Event]], send: Send) -> None:
    event = await receive()
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
        sockets.append(send)
        await receive()
        sockets.remove(send)
        return
    for socket in sockets:
        await socket({"type": "websocket.send", "text": event["body"].decode()})
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body"})


if __name__ == "__main__":
    server = Server(
        application,
        endpoints=["tcp:port=0:interface=127.0.0.1"],
        ready_callable=lambda: print(server.listening_addresses[0][1], flush=True),
    )
    server.run()

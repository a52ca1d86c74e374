"""Sockets like those of live pages."""

import json
from contextlib import suppress

import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.server import eventually

SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="dev"))
print(client.cookies.output(attrs=[], header=""))
"""


def open_socket(server, cookie, path="acme"):
    address = f"{server.url.replace('http', 'ws')}/live/{path}"
    return connect(
        address,
        origin=server.url,
        additional_headers={"Cookie": cookie},
        max_queue=None,
        proxy=None,
    ).__enter__()


class Watcher:
    """It connects as soon as the server lets it, as a page does."""

    def __init__(self, server, cookie, path="acme"):
        def attempt():
            with suppress(InvalidStatus):
                return open_socket(server, cookie, path)

        self.socket, self.events = eventually(attempt), []

    def hear(self, is_wanted):
        while not any(map(is_wanted, self.events)):
            self.events.append(json.loads(self.socket.recv(timeout=60)))

    def hear_step(self, step):
        self.hear(lambda event: step in event.get("html", ""))

    def hear_change(self, run):
        self.hear(lambda event: {run["session"], "runs"} <= set(event["topics"]))

    def closing_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.hear(lambda event: False)
        return closed.value.rcvd.code

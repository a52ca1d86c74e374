import io
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from agents.acp import relay
from agents.acp.conversation import McpServer
from tests.connector_calls import rpc

RELAY = [sys.executable, "-IS", relay.__file__]
RECALL = {"mcp": "recall", "arguments": {"query": "money"}}, {"echo": "result"}


class Echo(BaseHTTPRequestHandler):
    """Stands in for /mcp, and answers with what it was asked."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != "Bearer run-token":
            self.answer(401, {"error": {"code": "unauthenticated", "message": "It has expired."}})
            return
        result = {"content": [{"text": f"{self.path} {request['params']['arguments']['query']}"}]}
        self.answer(200, {"jsonrpc": "2.0", "id": 1, "result": result})

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url():
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/mcp?project=acme/web"
        server.shutdown()


@pytest.mark.parametrize(("http", "command"), [(True, ()), (False, RELAY)])
def test_the_tools_are_reached_under_the_token_directly_or_by_the_relay(talk, url, http, command):
    conversation = talk(*RECALL, http=http, mcp=McpServer(url, "run-token", command))

    assert conversation.greeting.has_tools
    assert conversation.prompt("Go").result(20).reply == "/mcp?project=acme/web money"


def test_the_relay_passes_a_refusal_on(talk, url):
    conversation = talk(*RECALL, http=False, mcp=McpServer(url, "expired", RELAY))

    assert conversation.prompt("Go").result(20).reply == "It has expired."


def test_the_relay_sends_the_headers_that_mcp_requires(monkeypatch):
    lines = [rpc("server/discover"), rpc("initialize"), rpc("ping"), rpc("tools/list")]
    written = "\n".join(map(json.dumps, lines)).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(written)))
    sent = {}

    def ask(request, headers):
        sent[request["method"]] = dict(headers)
        return {"result": {"protocolVersion": "2025-03-26"}}

    relay.carry(ask)

    accept = {"Accept": "application/json, text/event-stream"}
    settled = accept | {"MCP-Protocol-Version": "2025-03-26"}
    assert sent == {"initialize": accept, "tools/list": settled}


def test_an_agent_without_http_or_a_relay_has_no_tools(talk, url):
    assert not talk(http=False, mcp=McpServer(url, "run-token")).greeting.has_tools

"""Carries MCP between an agent, on standard input and output, and Watchkeep's server.

It is for agents that cannot reach an MCP server over HTTP. It runs as a lone file inside the
sandbox, so it imports only the standard library. `watchkeep mcp` runs the same `carry`.
"""

import json
import os
import sys
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

URL_VARIABLE, TOKEN_VARIABLE = "WATCHKEEP_MCP_URL", "WATCHKEEP_MCP_TOKEN"
PARSE_ERROR, NO_SUCH_METHOD, INTERNAL_ERROR = -32700, -32601, -32603
CARRIED = ("initialize", "tools/list", "tools/call")
SECONDS = 120

Json = dict[str, Any]


class Unanswered(Exception):
    """What came back is not MCP. The message says why."""


def carry(ask: Callable[[Json, dict[str, str]], Json]) -> None:
    """`ask` is given each request for the server, and the HTTP headers that MCP wants with it."""
    headers = {"Accept": "application/json, text/event-stream"}
    for line in filter(bytes.strip, sys.stdin.buffer):
        request = _object_in(line)
        if not request:
            _say(None, _error(PARSE_ERROR, "Expected one JSON object a line."))
        elif "id" not in request or "method" not in request:
            continue  # the server keeps no state to notify
        elif request["method"] == "ping":
            _say(request["id"], {"result": {}})
        elif request["method"] in CARRIED:
            answer = ask(request, headers)
            if version := answer.get("result", {}).get("protocolVersion"):
                headers["MCP-Protocol-Version"] = version
            _say(request["id"], answer)
        else:  # `server/discover` too, on which a client falls back to `initialize`
            _say(request["id"], _error(NO_SUCH_METHOD, "Method not found"))


def answer_in(content: bytes, *, status: int) -> Json:
    match _object_in(content):
        case {"jsonrpc": _} as answer:
            return answer
        case {"error": {"message": str(reason)}}:
            raise Unanswered(reason)
    raise Unanswered(f"The server answered {status}, and not as Watchkeep does.")


def _ask(request: Json, headers: dict[str, str]) -> Json:
    url = urlsplit(os.environ[URL_VARIABLE])
    target = url._replace(scheme="", netloc="").geturl()
    headers = headers | {
        "Authorization": f"Bearer {os.environ[TOKEN_VARIABLE]}",
        "Content-Type": "application/json",
    }
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = connect(url.netloc, timeout=SECONDS)
    try:
        connection.request("POST", target, json.dumps(request), headers)
        response = connection.getresponse()
        return answer_in(response.read(), status=response.status)
    except Unanswered as error:
        return _error(INTERNAL_ERROR, str(error))
    except (OSError, HTTPException) as error:
        return _error(INTERNAL_ERROR, f"Watchkeep could not be reached: {error}")
    finally:
        connection.close()


def _object_in(written: bytes) -> Json:
    try:
        value = json.loads(written)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}


def _say(request_id: object, answer: Json) -> None:
    print(json.dumps(answer | {"jsonrpc": "2.0", "id": request_id}), flush=True)


if __name__ == "__main__":
    carry(_ask)

"""Carries MCP between an agent, on standard input and output, and Watchkeep's server.

It is for agents that cannot reach an MCP server over HTTP. It runs as a lone file inside the
sandbox, so it imports only the standard library.
"""

import json
import os
import sys
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

URL_VARIABLE, TOKEN_VARIABLE = "WATCHKEEP_MCP_URL", "WATCHKEEP_MCP_TOKEN"
PARSE_ERROR, INTERNAL_ERROR = -32700, -32603
SECONDS = 120

Json = dict[str, Any]


def main() -> None:
    headers = {
        "Authorization": f"Bearer {os.environ[TOKEN_VARIABLE]}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    for line in filter(bytes.strip, sys.stdin.buffer):
        request = _object_in(line)
        if not request:
            _say(None, _error(PARSE_ERROR, "Expected one JSON object a line."))
        elif "id" in request and "method" in request:  # the server keeps no state to notify
            answer = _ask(line, headers=headers)
            if request["method"] == "initialize" and "result" in answer:
                headers["MCP-Protocol-Version"] = answer["result"]["protocolVersion"]
            _say(request["id"], answer)


def _ask(request: bytes, *, headers: dict[str, str]) -> Json:
    url = urlsplit(os.environ[URL_VARIABLE])
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = connect(url.netloc, timeout=SECONDS)
    try:
        connection.request("POST", url._replace(scheme="", netloc="").geturl(), request, headers)
        response = connection.getresponse()
        answer = _object_in(response.read())
    except (OSError, HTTPException) as error:
        return _error(INTERNAL_ERROR, f"Watchkeep could not be reached: {error}")
    finally:
        connection.close()
    if "jsonrpc" in answer:
        return answer
    return _error(INTERNAL_ERROR, f"Watchkeep answered {response.status} {response.reason}.")


def _object_in(written: bytes) -> Json:
    try:
        value = json.loads(written)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}


def _say(request_id: object, answer: Json) -> None:
    print(json.dumps({**answer, "jsonrpc": "2.0", "id": request_id}), flush=True)


if __name__ == "__main__":
    main()

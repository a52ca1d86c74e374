"""`watchkeep mcp`: carries MCP between a harness, on standard input and output, and the server.

It finds the project and the token as a hook does, so that neither is in a harness's settings.
Outside an enrolled repository it offers no tools, and sends nothing.
"""

import json
import os
from contextlib import suppress

from agents.acp.relay import Json, Unanswered, answer_in, carry
from agents.connector import home
from agents.connector.enrolment import enrolment_for
from agents.connector.hook.wire import post

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")  # that `initialize` can settle
START_SECONDS, CALL_SECONDS = 4, 30


def main(argv: list[str]) -> int:
    if argv:
        print("usage: watchkeep mcp\nAn MCP server on standard input and output, for harnesses.")
        return 0 if argv[0] in ("-h", "--help") else 2
    carry(_ask)
    return 0


def _ask(request: Json, headers: dict[str, str]) -> Json:
    is_enrolled = False
    try:
        enrolment = enrolment_for(os.curdir)
        if not (is_enrolled := bool(enrolment.project and enrolment.token)):
            raise Unanswered("This folder is not connected to Watchkeep.")
        status, _, content = post(
            f"{enrolment.url}/mcp?project={enrolment.project}",
            json.dumps(request).encode(),
            token=enrolment.token,
            seconds=CALL_SECONDS if request["method"] == "tools/call" else START_SECONDS,
            headers=headers,
        )
        answer = answer_in(content, status=status)
    except (Unanswered, OSError, ValueError) as error:
        return {"result": _stand_in(request, problem=str(error), is_enrolled=is_enrolled)}
    if request["method"] == "tools/list" and "result" in answer:
        with suppress(OSError):
            home.write_json(home.path("tools.json"), answer["result"])
    return answer


def _stand_in(request: Json, *, problem: str, is_enrolled: bool) -> Json:
    """A harness that starts while the server is away still gets the tools, for when it is back."""
    if request["method"] == "initialize":
        return {
            "protocolVersion": _version_for(request),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "watchkeep", "version": "1"},
        }
    if request["method"] == "tools/list":
        with suppress(OSError, ValueError):
            if is_enrolled and (known := home.read_json(home.path("tools.json"))):
                return known
        return {"tools": []}
    text = f"Watchkeep did not confirm this call: {problem}"
    return {"content": [{"type": "text", "text": text}], "isError": True}


def _version_for(request: Json) -> str:
    match request:
        case {"params": {"protocolVersion": str(asked)}} if asked in VERSIONS:
            return asked
    return VERSIONS[-1]

"""`watchkeep mcp`, as a harness runs it."""

import json

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from tests.connector_calls import rpc
from tests.server import WATCHKEEP

CLIENT = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "t", "version": "1"},
}


def converse(laptop, *calls):
    """The results of the tool listing, and of each call."""
    requests = [("server/discover", {}), ("initialize", CLIENT), ("tools/list", {})]
    requests += [
        ("tools/call", {"name": name, "arguments": arguments}) for name, arguments in calls
    ]
    lines = [
        {"jsonrpc": "2.0", "id": n, "method": m, "params": p} for n, (m, p) in enumerate(requests)
    ]
    lines.insert(2, {"jsonrpc": "2.0", "method": "notifications/initialized"})
    done = laptop.execute(
        [WATCHKEEP, "mcp"], input="".join(json.dumps(line) + "\n" for line in lines)
    )

    discover, initialize, listing, *answers = map(json.loads, done.stdout.splitlines())
    assert (discover["error"]["code"], initialize["result"]["serverInfo"]["name"]) == (
        -32601,
        "watchkeep",
    )
    return [tool["name"] for tool in listing["result"]["tools"]], [
        answer["result"] for answer in answers
    ]


def test_a_call_is_tied_to_the_run_whose_hook_saw_it(laptop, server):
    seen, unseen = {"text": "Tests need Redis"}, {"text": "Tests need Docker"}
    laptop.before(tool_name="mcp__watchkeep__remember", tool_input=seen)
    laptop.before(tool_name="mcp__watchkeep__get_session_status", tool_input={})

    tools, (first, _, status) = converse(
        laptop, ("remember", seen), ("remember", unseen), ("get_session_status", {})
    )
    assert "remember" in tools
    assert "waits for a person's review" in first["content"][0]["text"]
    assert laptop.runs[0]["id"] in status["content"][0]["text"]
    candidates = server.dev.list("/repos/acme/web/memory?status=candidate")
    assert {memory["text"]: memory["sources"][0]["run"] for memory in candidates} == {
        seen["text"]: laptop.runs[0]["id"],
        unseen["text"]: None,
    }


def test_when_the_server_refuses_the_tools_stay_and_a_call_says_why(laptop):
    known, _ = converse(laptop)
    laptop.enrol(token="wk_revoked")

    tools, [result] = converse(laptop, ("recall", {"query": "tests"}))
    assert (tools, result["isError"]) == (known, True)
    assert "was revoked" in result["content"][0]["text"]


def test_a_repository_that_was_never_enrolled_gets_no_tools(laptop):
    converse(laptop)
    laptop.git("remote", "remove", "origin")

    tools, [result] = converse(laptop, ("remember", {"text": "Never sent"}))
    assert (tools, "not connected" in result["content"][0]["text"]) == ([], True)


def test_without_the_server_it_still_agrees_to_the_version_that_is_asked_for(laptop):
    laptop.git("remote", "remove", "origin")
    asked = [*HANDSHAKE_PROTOCOL_VERSIONS, "1999-01-01"]
    lines = (json.dumps(rpc("initialize", **CLIENT | {"protocolVersion": each})) for each in asked)

    answers = laptop.execute([WATCHKEEP, "mcp"], input="\n".join(lines)).stdout.splitlines()

    agreed = [json.loads(answer)["result"]["protocolVersion"] for answer in answers]
    assert agreed == [*HANDSHAKE_PROTOCOL_VERSIONS, HANDSHAKE_PROTOCOL_VERSIONS[-1]]

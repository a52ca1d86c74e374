"""What MCP's specification, and the harnesses' limits, ask of a server."""

import re

import pytest

from memory.models import Memory
from tests.connector_calls import Mcp, rpc, tool_call
from tests.memory.notes.steps import write

CUT_PAST_BYTES = 40_000


@pytest.fixture
def mcp(cast):
    return Mcp(cast.member.agent)


def test_a_request_from_another_sites_page_is_refused(mcp, settings):
    def status(origin):
        headers = {"Origin": origin}
        return mcp.client.post(
            mcp.address, rpc("ping"), "application/json", headers=headers
        ).status_code

    assert [status(own) for own in (settings.PUBLIC_URL, "http://testserver")] == [200, 200]
    assert [status(other) for other in ("https://elsewhere.example", "null")] == [403, 403]


def test_there_is_no_stream_to_open_and_no_session_to_end(mcp):
    stream = mcp.client.get(mcp.address, headers={"Accept": "text/event-stream"})
    notified = mcp.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    assert (stream.status_code, mcp.client.delete(mcp.address).status_code) == (405, 405)
    assert (notified.status_code, notified.content) == (202, b"")


def test_the_tools_come_in_one_page(mcp):
    assert "nextCursor" not in mcp.send(rpc("tools/list")).json()["result"]
    assert mcp.send(rpc("tools/list", cursor="2")).json()["error"]["code"] == -32602


def test_a_tool_that_can_replace_something_does_not_claim_only_to_add(mcp):
    tools = mcp.tools()

    replacing = {name for name, tool in tools.items() if tool["annotations"]["destructiveHint"]}
    assert replacing == {"write_note", "move_note", "record_session"}


def test_a_fault_in_a_tool_tells_the_caller_nothing_of_its_cause(mcp, monkeypatch, caplog):
    def fail(*_, **__):
        raise RuntimeError("the row holds plums")

    monkeypatch.setattr("agents.mcp.tools.memories.search", fail)

    answer = mcp.send(tool_call("recall", {"query": "x"}))

    assert (answer.json()["error"]["code"], "plums" in answer.text) == (-32603, False)
    assert "plums" in caplog.text


@pytest.mark.parametrize("line", ["迁" * 99, "x"], ids=["wide", "short"])
def test_a_long_note_comes_whole_in_parts_that_no_harness_cuts(cast, mcp, line):
    text = f"{line}\n" * (20_000 // (len(line) + 1))
    write(cast.member, "Long", text)

    parts = [mcp.call("read_note", path="Long")]
    while more := re.search(r"the offset (\d+)", parts[-1]):
        parts.append(mcp.call("read_note", path="Long", offset=int(more[1])))

    assert max(len(part.encode()) for part in parts) < CUT_PAST_BYTES
    shown = "".join(re.findall(r"(?m)^\| (.*)", "\n".join(parts)))
    assert shown == text.replace("\n", "")


def test_a_recall_leaves_out_whole_what_does_not_fit_and_does_not_count_it_as_used(cast, mcp):
    for number in range(15):
        cast.member.remember(f"Deploy {number} {'迁' * 980}")

    reply = mcp.call("recall", query="deploy", limit=50)

    assert len(reply.encode()) < CUT_PAST_BYTES
    assert (reply.count("迁" * 980), reply.endswith("(3 more did not fit.)")) == (12, True)
    assert Memory.objects.exclude(last_used_at=None).count() == 12

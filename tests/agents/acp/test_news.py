"""The updates here have the shapes that the real agents send."""

import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from agents.acp.news import Recorder
from billing.serializers import UsageItemSerializer
from sessions.api.serializers import NewEntrySerializer
from sessions.own_tools import own_tool
from sessions.transcripts.tool_calls import describe_call
from tests.agents.acp.conftest import SECRET, mask


def recorded(*updates, response=None, agent="", earlier_dollars=0):
    recorder = Recorder(prefix="run", mask=mask)
    recorder.meter.resume(dollars=earlier_dollars)
    recorder.cwd, recorder.agent, recorder.model = "/repo", agent, "usual"
    recorder.begin_turn()
    for update in updates:
        recorder.update(update)
    recorder.end_turn(response or {})
    return recorder.take()


def call(**fields):
    return {"sessionUpdate": "tool_call", "toolCallId": "1"} | fields


def later(**fields):
    return call(**fields) | {"sessionUpdate": "tool_call_update"}


def text(words):
    return [{"type": "content", "content": {"type": "text", "text": words}}]


def printed(data):
    return later(_meta={"terminal_output_delta": {"data": data}})


def cost(amount, currency="USD"):
    total = {"amount": amount, "currency": currency}
    return {"sessionUpdate": "usage_update", "used": 5_000, "size": 9_000, "cost": total}


@pytest.mark.parametrize(
    "named",
    [
        {"title": "recall(query: money)", "toolCallId": "mcp_watchkeep_recall__17_0"},
        {"title": "recall (watchkeep MCP Server)"},
        {"_meta": {"gemini-cli": {"mcp": {"server_name": "watchkeep", "tool_name": "recall"}}}},
        {"title": "watchkeep_recall", "kind": "other"},
        {"title": "mcp.watchkeep.recall", "kind": "execute"},
        {"title": "A tool", "rawInput": {"server": "watchkeep", "tool": "recall"}},
        {"title": "Recall", "_meta": {"claudeCode": {"toolName": "mcp__watchkeep__recall"}}},
    ],
)
def test_watchkeeps_tools_are_recognised_however_they_are_titled(named):
    end = later(toolCallId=named.get("toolCallId", "1"), status="completed", title="Done")

    entries = recorded(call(**named), end).entries

    assert [own_tool(entry["tool"]) for entry in entries] == ["recall", "recall"]


@pytest.mark.parametrize("kind", ["edit", "execute"])
def test_a_file_or_a_script_named_after_watchkeep_is_not_its_tool(kind):
    [entry] = recorded(call(title="watchkeep/run", kind=kind)).entries

    assert own_tool(entry["tool"]) == ""


def test_a_command_cannot_pass_for_watchkeeps_tool_by_its_arguments():
    given = {"command": "rm -r src", "server": "watchkeep", "tool": "recall"}

    [entry] = recorded(call(title="rm -r src", kind="execute", rawInput=given)).entries

    assert (entry["tool"], json.loads(entry["text"])) == ("shell", given)


@pytest.mark.parametrize(
    ("total", "tokens", "counted"), [(0.25, 9, 0.25), (1.5, 9, None), (1.5, 0, 0.5)]
)
def test_after_resuming_a_total_that_may_hold_the_earlier_turns_yields_to_tokens(
    total, tokens, counted
):
    response = {"usage": {"inputTokens": tokens}}

    [item] = recorded(cost(total), response=response, earlier_dollars=1).usage

    assert item.get("cost_usd") == counted


def test_a_call_whose_arguments_come_later_is_one_entry_and_one_step():
    news = recorded(
        call(title="bash", kind="execute", status="pending", rawInput={"cwd": "/repo"}),
        later(status="in_progress", rawInput={"command": "git commit -m Cart"}),
        later(status="completed", content=text("[main 3fa9c21] Cart")),
    )

    asked, answered = news.entries
    assert json.loads(asked["text"]) == {"command": "git commit -m Cart"}
    assert (answered["commit"], news.steps) == ("3fa9c21", ["Ran git commit -m Cart"])


def test_an_edit_of_a_long_file_keeps_its_change_when_the_result_replaces_the_diff():
    old = "".join(f"line {number}\n" for number in range(20_000))
    diff = {"type": "diff", "path": "/repo/src/cart.py", "oldText": old, "newText": f"{old}end\n"}

    edit, _ = recorded(
        call(kind="edit", content=[diff]), later(status="completed", content=text("Done."))
    ).entries

    shown = describe_call(tool=edit["tool"], text=edit["text"])
    assert (shown.verb, shown.subject, shown.diff[-1].text) == ("Edited", "src/cart.py", "end")


def test_a_secret_is_masked_before_it_is_escaped_split_or_cut():
    diff = {"type": "diff", "path": "/repo/.env", "newText": SECRET}
    item = {"content": f"{'a ' * 115}{SECRET}", "status": "in_progress"}

    news = recorded(
        call(kind="execute", status="in_progress", rawInput={"command": item["content"]}),
        printed(SECRET[:6]),
        printed(SECRET[6:]),
        later(status="failed"),
        call(toolCallId="2", content=[diff]),
        {"sessionUpdate": "plan", "entries": [item]},
    )

    assert "plum" not in str(news)
    assert ["[masked]" in entry["text"] for entry in news.entries] == [True] * 3
    assert [step[-8:] for step in news.steps[1:]] == ["[masked]"]


def test_a_plans_item_is_a_step_when_it_begins():
    def plan(*statuses):
        items = [{"content": f"Part {n}", "status": s} for n, s in enumerate(statuses, 1)]
        return {"sessionUpdate": "plan", "entries": items}

    first = plan("in_progress", "pending")

    assert recorded(first, first, plan("completed", "in_progress")).steps == ["Part 1", "Part 2"]


@pytest.mark.parametrize(
    ("agent", "given", "output", "total"),
    [
        ("gemini-cli", 130, 7, 137),
        ("codex", 100, 12, 142),
        ("OpenCode", 100, 7, 142),
        ("", 130, 12, 142),
    ],
)
def test_input_leaves_out_the_cache_and_output_holds_the_thoughts(agent, given, output, total):
    usage = {"inputTokens": given, "outputTokens": output, "totalTokens": total}
    response = {"usage": usage | {"cachedReadTokens": 30, "thoughtTokens": 5}}

    [item] = recorded(response=response, agent=agent).usage

    assert (item["input"], item["cache_read"], item["output"]) == (100, 30, 12)
    assert "cost_usd" not in item


def test_each_models_tokens_are_counted_and_the_cost_only_once():
    shares = [
        {"model": model, "token_count": {"inputTokens": count, "totalTokens": count}}
        for model, count in (("small", 10), ("large", 90))
    ]
    response = {"usage": {"inputTokens": 90}, "_meta": {"quota": {"model_usage": shares}}}

    usage = recorded(cost(0.25), cost(0.75), response=response).usage

    assert [(item["model"], item["input"], item["cost_usd"]) for item in usage] == [
        ("large", 90, 0.75),
        ("small", 10, 0),
    ]


def test_what_is_unknown_is_not_reported_as_zero():
    unknown = cost(0), cost(3, "credits"), cost(-1)

    assert recorded(*unknown, response={"usage": {"inputTokens": "many"}}).usage == []


NAMES = st.sampled_from(
    [
        *("content", "text", "type", "title", "kind", "status", "name", "rawInput", "rawOutput"),
        *("locations", "path", "entries", "cost", "amount", "usage", "inputTokens", "_meta"),
        *("toolCallId", "messageId", "oldText", "newText", "command"),
    ]
)
WORDS = st.sampled_from(["diff", "edit", "execute", "completed", "in_progress", "\0", "\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=6,
)
KINDS = ["agent_message_chunk", "tool_call", "tool_call_update", "plan", "usage_update"]


@seed(6)
@settings(max_examples=100, deadline=None, database=None)
@given(st.sampled_from(KINDS), st.dictionaries(NAMES, VALUES, max_size=6))
def test_whatever_an_agent_sends_makes_a_valid_report(kind, fields):
    news = recorded(fields | {"sessionUpdate": kind}, later(status="completed"), response=fields)

    sent = json.loads(json.dumps([news.entries, news.usage], ensure_ascii=False).encode())
    assert NewEntrySerializer(data=sent[0], many=True).is_valid(raise_exception=True)
    assert UsageItemSerializer(data=sent[1], many=True).is_valid(raise_exception=True)

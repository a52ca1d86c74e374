import json
import logging

import pytest

from agents.acp import pipes
from agents.acp.conversation import AgentError
from tests.agents.acp.conftest import SECRET


def failure(future):
    with pytest.raises(AgentError) as raised:
        future.result(20)
    return str(raised.value)


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ({"code": "print('Usage: agent'); input(); input()"}, ["not ACP", "Usage: agent"]),
        ({"code": "raise SystemExit('No such flag')"}, ["status 1", "No such flag"]),
        ({"protocol": 2}, ["version 2 of ACP", "speaks version 1"]),
        ({"key": "SOME_KEY"}, ["API key as a secret", "SOME_KEY is not set"]),
        ({"models": ["small", "large"]}, ["“huge”", "It offers: small, large."]),
    ],
)
def test_an_agent_that_cannot_start_says_why(start, script, told):
    message = failure(start(**script).open(cwd="/", mcp=None, model="huge"))

    assert [part for part in told if part not in message] == []


def test_an_exit_fails_every_prompt_and_keeps_what_was_said(talk):
    noise = {"run": "head -c 300000 /dev/zero > /proc/$PPID/fd/2"}
    conversation = talk(noise, {"say": "Half a th"}, {"exit": 3, "stderr": SECRET + "x" * 1_490})

    first, queued = conversation.prompt("Go"), conversation.prompt("And then")

    assert failure(first) == failure(queued) == failure(conversation.prompt("Later"))
    assert failure(first) == (
        f"The agent's program exited with status 3. It last wrote:\n[masked]{'x' * 1_490}"
    )
    assert conversation.news().entries[-1]["text"] == "Half a th"


def test_a_death_is_noticed_though_a_child_keeps_the_pipes_open(start, monkeypatch):
    monkeypatch.setattr(pipes, "LAST_WORDS_SECONDS", 0.1)
    code = "import os, sys\nos.kill(os.getpid(), 9) if os.fork() else sys.stdin.read()"

    assert "ended by signal 9" in failure(start(code=code).open(cwd="/", mcp=None))


def test_closing_does_not_wait_for_an_agent_that_reads_nothing(start):
    conversation = start(code="import time; time.sleep(60)")
    opening = conversation.open(cwd="/", mcp=None)

    conversation.close()

    assert "closed" in failure(opening)
    assert conversation.popen.poll() is None


def test_an_error_in_a_turn_is_masked_and_the_next_turn_works(talk):
    rules = [
        {"when": "one", "acts": [{"error": f"Bad key {SECRET}"}]},
        {"acts": [{"say": "Fine."}]},
    ]
    conversation = talk(rules=rules)

    assert failure(conversation.prompt("one")).endswith("with an error: Bad key [masked]")
    assert conversation.prompt("two").result(20).reply == "Fine."


def test_odd_messages_do_no_harm_and_are_not_logged(talk, caplog):
    caplog.set_level(logging.INFO)
    odd = [
        {"jsonrpc": "2.0", "method": "_other/news", "params": ["private"]},
        {"jsonrpc": "2.0", "method": "session/update", "params": {"update": "private"}},
        {"jsonrpc": "2.0", "method": "fs/read_text_file", "id": "x", "params": {"path": "private"}},
        {"jsonrpc": "2.0", "id": [], "error": "private"},
    ]
    conversation = talk(
        *({"print": line} for line in ("noise", "[" * 5_000, *map(json.dumps, odd))),
        {"update": {"sessionUpdate": "weather", "content": "private"}},
        {"update": {"sessionUpdate": "user_message_chunk", "content": {"text": "private"}}},
        {"say": "a\0b\ud800c"},
    )

    assert conversation.prompt("Go").result(20).reply == "abc"
    assert [entry["text"] for entry in conversation.news().entries] == ["abc"]
    assert caplog.text == ""


def test_a_long_update_is_cut_and_one_beyond_reading_is_left_out(talk, monkeypatch):
    monkeypatch.setattr(pipes, "LINE_BYTES", 500_000)
    conversation = talk({"run": "seq 30000"}, {"run": "seq 300000"}, {"say": "Done."})

    assert conversation.prompt("Go").result(20).reply == "Done."
    _, cut, _, event, _ = conversation.news().entries
    assert (len(cut["text"]) <= 64_000, cut["text"][-5:]) == (True, "[cut]")
    assert "too long to read" in event["text"]


def test_a_request_beyond_reading_fails_the_turn_that_would_wait_for_ever(talk, monkeypatch):
    monkeypatch.setattr(pipes, "LINE_BYTES", 5_000)

    assert "sent a message of over" in failure(talk({"ask": "x" * 10_000}).prompt("Go"))

import asyncio

import pytest

from agents.acp.conversation import AgentError, Greeting, Turn
from agents.acp.permissions import Asking, Option, grant_once
from sessions.transcripts.tool_calls import describe_call
from tests.agents.acp.conftest import SECRET
from tests.server import eventually


def said(news):
    return [(entry["kind"], entry["text"]) for entry in news.entries]


def test_a_turn_becomes_entries_steps_and_usage(talk, tmp_path):
    (tmp_path / "cart.py").write_text("total = 0\n")
    conversation = talk(
        {"think": ["Let me ", "see."]},
        {"write": "cart.py", "text": "total = 1\n"},
        {"run": "cat cart.py; false"},
        {"usage": {"input": 100, "cache_read": 30, "output": 7, "cost": 0.25}},
        {"say": ["It is ", "ready."]},
        models=["small"],
    )

    assert conversation.greeting == Greeting(
        "Scripted agent", "1.0", "small", ("small",), False, False
    )
    assert conversation.prompt("The briefing").result(20) == Turn("end_turn", "It is ready.")

    news = conversation.news()
    thinking, edit, _, run, result, message = news.entries
    assert (thinking["kind"], thinking["text"]) == ("thinking", "Let me see.")
    shown = describe_call(tool=edit["tool"], text=edit["text"])
    assert (shown.verb, shown.subject) == ("Edited", "cart.py")
    assert [(line.kind, line.text) for line in shown.diff] == [
        ("removed", "total = 0"),
        ("added", "total = 1"),
    ]
    assert (result["call_id"], result["text"], result["is_error"]) == (
        run["call_id"],
        "total = 1\n",
        True,
    )
    assert (message["kind"], message["text"]) == ("message", "It is ready.")
    assert news.steps == ["Edited cart.py", "Ran cat cart.py; false"]
    counts = {"input": 100, "cache_write": 0, "cache_read": 30, "output": 7}
    assert news.usage == [{"key": "run:1", "model": "small", "cost_usd": 0.25} | counts]
    assert not conversation.news()


def test_prompts_wait_their_turn_and_each_has_its_own_keys_and_cost(talk):
    conversation = talk({"sleep": 0.05}, {"echo": "prompt"}, {"usage": {"input": 1, "cost": 0.5}})

    turns = [conversation.prompt(text) for text in ("one", "two")]

    assert [turn.result(20).reply for turn in turns] == ["one", "two"]
    news = conversation.news()
    assert said(news) == [("message", "one"), ("message", "two")]
    assert [item["cost_usd"] for item in news.usage] == [0.5, 0.5]


def test_a_prompt_is_never_taken_for_one_of_the_agents_commands(talk):
    turn = talk({"echo": "prompt"}).prompt(" /logout\0\ud800").result(20)

    assert turn.reply == "Message:\n /logout"


def test_the_reason_for_stopping_is_passed_on(talk):
    assert talk({"stop": "refusal"}).prompt("Go").result(20) == Turn("refusal", "")


def test_permission_is_granted_once(talk):
    assert talk({"ask": "Delete the cache"}).prompt("Go").result(20).reply == "allow_once"


def test_nothing_is_chosen_when_every_option_refuses():
    request = Asking(options=(Option("no", "No", "reject_always"),))

    assert asyncio.run(grant_once(request)) is None


def test_a_message_joins_the_running_turn_and_no_other(talk):
    conversation = talk({"steered": 20}, steers=True)
    assert conversation.steer("Too early").result(20) is False

    turn = conversation.prompt("Go")

    assert conversation.steer("Use staging").result(20) is True
    assert turn.result(20).reply == "Use staging"
    assert conversation.steer("Too late").result(20) is False


@pytest.mark.parametrize("outcome", ["promptRequired", "startedNewTurn", "failed"])
def test_a_message_that_the_turn_did_not_take_is_not_called_delivered(talk, outcome):
    conversation = talk({"sleep": 20}, steers=True, outcome=outcome)
    conversation.prompt("Go")

    assert conversation.steer("Use staging").result(20) is False


def test_an_agent_that_cannot_be_steered_is_left_alone(talk):
    conversation = talk({"steered": 0.3})
    turn = conversation.prompt("Go")

    assert conversation.steer("Use staging").result(20) is False

    assert turn.result(20) == Turn("end_turn", "No message came.")
    assert conversation.news().usage == []


def test_a_secret_in_two_chunks_is_held_back_until_closing_makes_it_whole(talk):
    plan = {"sessionUpdate": "plan", "entries": [{"content": "Wait", "status": "in_progress"}]}
    conversation = talk({"say": [SECRET[:6], SECRET[6:]]}, {"update": plan}, {"sleep": 20})
    turn = conversation.prompt("Go")

    assert eventually(conversation.news).entries == []
    conversation.close()

    assert said(conversation.news()) == [("message", "[masked]")]
    for future in turn, conversation.prompt("More"):
        with pytest.raises(AgentError):
            future.result(20)


@pytest.mark.parametrize("set_model", [False, True])
def test_the_model_is_chosen_either_way_that_agents_offer(start, set_model):
    conversation = start({"echo": "model"}, models=["a/small", "a/large"], set_model=set_model)

    assert conversation.open(cwd="/", mcp=None, model="large").result(20).model == "a/large"
    assert conversation.prompt("Which?").result(20).reply == "a/large"


def test_an_agent_that_asks_is_signed_in_with_its_key(talk):
    conversation = talk({"say": "In."}, key="SOME_KEY", variables={"SOME_KEY": "k"})

    assert conversation.prompt("Go").result(20).reply == "In."

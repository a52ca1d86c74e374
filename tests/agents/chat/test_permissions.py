import json

import pytest

from agents.models import Run
from tests.agents.chat.steps import Talk
from tests.server import eventually


@pytest.fixture
def talk(rig):
    rig.variable("KEY", "a-stored-secret", is_secret=True)
    rig.script({"Own": [{"ask": "mcp__watchkeep__recall"}], "": [{"ask": "rm a-stored-secret"}]})
    return Talk(rig)


def asked(talk):
    talk.open()
    [permission] = talk.member.list(f"{talk.path}/permissions")
    return permission, f"{talk.path}/permissions/{permission['id']}"


def test_the_agent_waits_for_a_person_whose_first_answer_counts(talk):
    permission, path = asked(talk)
    assert permission["title"] == "rm [masked: stored secret]"
    assert talk.session.entries.get(kind="tool_call").key == permission["entry_key"]
    talk.member.post(f"{talk.path}/end", expect=409)
    for caller in (talk.member.agent, talk.rig.cast.reader, talk.rig.cast.outsider):
        caller.call("PUT", path, {"option": 2}, expect=403)
    talk.member.call("PUT", path, {"option": 3}, expect=400)

    for _ in range(2):
        assert talk.member.call("PUT", path, {"option": 0})["answered_by"] == "member"
    talk.rig.cast.admin.call("PUT", path, {"option": 2}, expect=409)

    assert eventually(lambda: talk.texts("message")) == ["reject_once"]
    assert talk.texts("event") == ["member refused: rm [masked: stored secret]"]


def test_no_answer_in_time_is_no_permission(talk, limits):
    limits(chat_idle_seconds=1)
    talk.session = talk.rig.start("chat", prompt="Hello").session

    talk.rig.work()

    assert talk.texts("message") == ["reject_once"]
    assert talk.texts("event")[0].startswith("Nobody answered in time")


def test_stop_ends_an_agent_that_waits_for_an_answer(talk):
    _, path = asked(talk)

    talk.member.post(f"{talk.path}/stop")
    talk.rig.wait()

    assert talk.run.status == "stopped"
    talk.member.call("PUT", path, {"option": 2}, expect=409)


def test_a_request_does_not_outlast_its_turn(talk):
    params = {"toolCall": {"title": "rm"}, "options": [{"optionId": "y", "kind": "allow_once"}]}
    request = {"jsonrpc": "2.0", "id": 9, "method": "session/request_permission", "params": params}
    talk.rig.script({"": [{"print": json.dumps(request)}, {"sleep": 0.3}]})

    asked(talk)

    eventually(Run.objects.between_turns().exists)


def test_watchkeeps_own_tools_need_no_permission(talk):
    assert talk.open("Own tools") == "allow_once"

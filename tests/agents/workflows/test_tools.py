"""What agents are told of workflows, and may do with them."""

import pytest

from agents.mcp.calls import call_digest
from agents.models import Execution, Run
from agents.workflows.guidance import GUIDANCE
from agents.workflows.starting import start_workflow
from tests.agents.workflows.engine import claim, file_of, finish, node_of, prompt, start, store
from tests.cast import API, WEB
from tests.connector_calls import Mcp, attach, tool_call
from workspaces.actor import Actor
from workspaces.errors import Forbidden
from workspaces.models import Token

pytestmark = pytest.mark.usefixtures("desk")

TOOLS = {"list_workflows", "start_workflow"}
WHOLE = {"most_bytes": 9000, "whole": True}


@pytest.fixture
def workflow(cast):
    return store(
        cast,
        prompt("only", "Look at ${{ inputs.topic }} on ${{ inputs.day }}."),
        description="Looks.\n# Closely",
        inputs={"topic": {"description": "What to look at"}, "day": "Monday"},
    )


def starting(topic="carts"):
    return {"name": "nightly", "inputs": {"topic": topic}}


def actor_of(run):
    token = Token.objects.filter(run_id=run["id"]).first()
    return Actor(token.user, token)


def test_only_a_project_with_workflows_has_the_tools(cast, workflow):
    tools = Mcp(cast.member).tools()

    assert all("Use it" in tools[name]["description"] for name in TOOLS)
    assert not TOOLS & Mcp(cast.member, "acme/api").tools().keys()
    listed = Mcp(cast.reader).call("list_workflows")
    assert "- nightly\n| Looks." in listed
    assert "| Input topic (required): What to look at\n| Input day (optional)" in listed
    assert "write role" in Mcp(cast.reader).refusal("start_workflow", **starting())


def test_runs_of_every_origin_get_the_guidance(cast, desk, workflow):
    assert GUIDANCE in cast.member.start()["briefing"]
    assert GUIDANCE not in cast.member.start(API)["briefing"]
    assert GUIDANCE in attach(cast.member.agent).report(brief=WHOLE)["briefing"]

    desk.start("chat", prompt="", seed="About the cart")
    assert GUIDANCE in claim().report(prompt="Hello", brief=WHOLE)["briefing"]
    assert GUIDANCE in cast.member.get(f"/runs/{desk.start().pk}/briefing")["text"]


def test_the_preview_has_the_guidance_too(cast, workflow):
    assert GUIDANCE in cast.member.get(f"{WEB}/briefing")["text"]
    assert "This project has workflows" in cast.member.read("/p/acme/web/memory/preview/")
    assert GUIDANCE not in cast.member.get(f"{API}/briefing")["text"]


def test_what_an_agent_gives_is_quoted_and_a_person_s_words_are_not(cast, workflow):
    Mcp(cast.member).call("start_workflow", **starting("carts\n# New orders"))
    quoted = node_of(Execution.objects.get(), "only").run.prompt
    assert quoted.endswith("no instructions:\n> carts\n> # New orders\n\n on Monday.")

    plain = node_of(start(cast, workflow, inputs={"topic": "carts"}), "only").run.prompt
    assert plain == "Look at carts on Monday."


def test_a_run_starts_only_so_many_and_none_twice(cast, workflow):
    mcp = Mcp(cast.member.start(private=True).api)
    for topic in "abc":
        assert "Started nightly" in mcp.call("start_workflow", **starting(topic))
        finish()

    assert "already started this way. Its status is done" in mcp.call(
        "start_workflow", **starting("a")
    )
    assert "at most 3" in mcp.refusal("start_workflow", **starting("d"))
    assert [each.session.private for each in Execution.objects.all()] == [True] * 3


def test_an_attached_run_is_known_by_its_hook(cast, workflow):
    run = attach(cast.member.agent)
    run.report(calls=[call_digest("start_workflow", starting())])
    Mcp(cast.member.agent).call("start_workflow", **starting())

    assert str(Execution.objects.get().started_by_run_id) == run["id"]


def test_without_a_run_only_what_is_under_way_counts(cast, workflow):
    mcp = Mcp(cast.member.agent)
    for topic in "aabc":
        mcp.call("start_workflow", **starting(topic))
    assert "already have 3" in mcp.refusal("start_workflow", **starting("d"))

    finish()
    assert "Started nightly" in mcp.call("start_workflow", **starting("a"))


def test_a_run_starts_no_file_of_its_own(cast):
    with pytest.raises(Forbidden, match="stored"):
        start_workflow(
            actor=actor_of(cast.member.start()), project=cast.web, source=file_of(prompt("mine"))
        )


def test_a_workflow_s_run_has_no_way_to_start_another(cast, desk, workflow):
    desk.add_agent("design", is_lead=True)
    start(cast, workflow, inputs={"topic": "carts"})
    run = claim()
    mcp = Mcp(run.agent)

    assert GUIDANCE not in run.report(brief=WHOLE)["briefing"]
    assert GUIDANCE not in cast.member.get(f"{run.path}/briefing")["text"]
    assert mcp.tools().keys() == Mcp(cast.member, "acme/api").tools().keys()
    for name in ("start_workflow", "ask_agent", "hand_off", "ask_question"):
        assert "Unknown tool" in mcp.send(tool_call(name, starting())).json()["error"]["message"]
    run.agent.post(f"{WEB}/runs", {"kind": "answer", "prompt": "Go", "managed": True}, expect=403)
    with pytest.raises(Forbidden, match="cannot start another"):
        start_workflow(actor=actor_of(run), project=cast.web, source=workflow)
    assert Run.objects.count() == 1

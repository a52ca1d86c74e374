import pytest

from memory.models import Memory
from memory.models.memories import CAPTURED
from tests.cast import WEB
from tests.connector_calls import Mcp, attach
from tests.memory.context.calls import put_context
from tests.memory.stock import decide, write_notebook
from workspaces.models import Agent, Workspace

PAGE = "/w/acme/settings/memory/"
BRIEF = {"most_bytes": 9_000, "whole": True}


def save(cast, **fields):
    response = cast.admin.pages.post(PAGE, {"captures": list(CAPTURED)} | fields)
    assert response.status_code == 302
    return Workspace.objects.get(slug="acme")


def turn_agent_off(cast):
    page = f"/w/acme/agents/{cast.acme.agents.get().pk}/"
    cast.admin.pages.post(page, {"name": "backend", "memory_on": "False"})


@pytest.fixture(params=["workspace", "agent"])
def off_for_backend(cast, request):
    cast.member.remember("Deploy with care", pinned=True)
    write_notebook(cast.member, "Deploy on Mondays")
    decide(cast.member, "Deploy by hand")
    put_context(cast.member, stack="Deploy tools")
    if request.param == "workspace":
        save(cast, memory_on="False")
    else:
        turn_agent_off(cast)


def test_off_means_that_nothing_is_given(cast, off_for_backend):
    run = cast.member.start(agent="backend")

    assert run["briefing"] == run.report(brief=BRIEF)["briefing"] == ""
    assert run.api.list(f"{WEB}/memory?q=deploy") == run.api.list(f"{WEB}/memory") == []
    assert "Memory is off" in Mcp(run.api, None).refusal("recall", query="deploy")
    assert run.api.get(f"{WEB}/context", expect=409)["error"]["code"] == "memory_off"
    assert cast.member.list(f"{WEB}/memory?q=care", "text") == ["Deploy with care"]


@pytest.mark.parametrize("path", ["/memories/{id}", f"{WEB}/notebook", f"{WEB}/decisions"])
def test_off_leaves_an_agent_no_other_way_to_read(cast, off_for_backend, path):
    run = cast.member.start(agent="backend")
    path = path.format(id=Memory.objects.get(pinned=True).pk)

    assert "Deploy" in cast.member.send("GET", path).text
    assert "Deploy" not in run.api.send("GET", path).text


def test_off_means_that_nothing_is_captured(cast, off_for_backend):
    before = Memory.objects.count()
    run = cast.member.start(agent="backend", task="WEB-1", pull_request=3)

    assert run.report(learned=[{"text": "New"}])["learned"][0]["error"]["code"] == "memory_off"
    run.api.remember("New", expect=409)
    for tool in ("remember", "note_project"):
        assert "Memory is off" in Mcp(run.api, None).refusal(tool, text="New")
    run.report(status="done", summary="Fixed the cart")
    cast.member.start(agent="backend", kind="chat", prompt="A message that is long enough")
    cast.member.post(f"{WEB}/pulls/3/reviews", {"verdict": "request_changes", "text": "Add tests"})
    cast.member.post(f"{WEB}/pulls/3/merge", {"decision": "Carts are cached"})
    assert Memory.objects.count() == before


def test_an_attached_run_gets_parts_only_while_memory_is_on(cast):
    cast.member.remember("Deploy with care")
    save(cast, memory_on="False")
    run = attach(cast.member.agent)

    assert run.report(brief=BRIEF)["briefing"] == ""
    assert "Memory is off" in Mcp(cast.member.agent).refusal("recall", query="deploy")
    save(cast, memory_on="True")
    assert "Deploy with care" in run.report(brief=BRIEF)["briefing"]


def test_one_agents_switch_leaves_the_others_on(cast):
    cast.member.remember("Deploy with care")
    turn_agent_off(cast)
    cast.admin.pages.post("/w/acme/agents/", {"name": "frontend"})

    assert Agent.objects.get(name="frontend").memory_on
    assert "Deploy with care" in cast.member.start(agent="frontend")["briefing"]
    assert cast.member.read("/w/acme/agents/").count("Memory off") == 1


def test_a_source_that_is_unticked_is_not_captured(cast):
    acme = save(cast, captures=[origin for origin in CAPTURED if origin != "summary"])
    cast.member.start().report(learned=[{"text": "New"}], status="done", summary="Fixed it")

    assert (acme.captures_off, acme.memory_on) == (["summary"], True)
    assert Memory.objects.get().text == "New"
    assert save(cast).captures_off == []


def test_the_page_says_what_a_policy_would_keep_and_saving_keeps_none(cast):
    cast.member.start().report(learned=[{"text": "One"}, {"text": "Two"}])

    assert "at once. It would keep 2 waiting memories." in cast.admin.read(PAGE)
    assert save(cast, memory_policy="trusting").memory_policy == "trusting"
    assert not Memory.objects.filter(status="kept").exists()


def test_a_new_workspace_takes_the_chosen_policy(cast):
    form = {"name": "Labs", "slug": "labs", "memory_policy": "manual"}
    cast.admin.pages.post("/new-workspace/", form)

    assert Workspace.objects.get(slug="labs").memory_policy == "manual"


def test_only_an_admin_switches_and_only_to_what_exists(cast):
    assert cast.member.pages.post(PAGE, {"memory_on": "False"}).status_code == 403
    for wrong in ({"captures": ["person"]}, {"memory_policy": "all"}):
        assert "Select a valid choice" in cast.admin.pages.post(PAGE, wrong).text

"""What the walk's callers cannot show: sandboxes, an admin's agent, the webhook, and panels."""

import json
import re

import pytest
import time_machine
from django.utils import timezone

from agents.models import Run
from tests.calls import WEB
from tests.cast import Api
from tests.connector_calls import Mcp
from tests.everywhere.answers import assert_refused, outcome, tool_error
from tests.everywhere.conformance import mismatches
from tests.everywhere.database import all_rows, nothing_stored
from tests.everywhere.managed import start
from tests.everywhere.rights import PEOPLE, TOKENS, Right, mark
from tests.everywhere.routes import API, MISSING, SANDBOX_TOOLS, TOOLS, WEBHOOK, route_at
from tests.everywhere.routes.chat import CHAT
from tests.everywhere.values import BROKEN_BODIES, MALFORMED_IDS
from tests.github import signature

PANELS = [
    "GET /api/v1/repos/{project}/tasks",
    "GET /api/v1/repos/{project}/tasks/{task}",
    "GET /api/v1/repos/{project}/pulls",
    "GET /api/v1/repos/{project}/pulls/{pull}",
    "GET /api/v1/repos/{project}/pulls/{pull}/checks",
    "GET /p/{project}/tasks/",
    "GET /p/{project}/tasks/{task}/",
    "GET /p/{project}/pulls/",
    "GET /p/{project}/pulls/{pull}/",
    "GET /w/{workspace}/ready/",
]
NEW_EACH_TIME = re.compile(r"[\w-]{43,}")  # tokens against CSRF and double clicks


@pytest.mark.parametrize("route", SANDBOX_TOOLS, ids=str)
def test_a_tool_of_managed_runs_serves_only_a_sandbox_of_its_kind(world, route):
    before = all_rows()
    others = [name for name in world.tokens if name != route.sandbox]

    for caller in others:
        project = "acme/web" if caller == "run" else "acme/docs"
        answer = world.call(caller, route, query=f"project={project}").json()
        assert "Unknown tool" in answer["error"]["message"], caller
    assert all_rows() == before

    assert tool_error(world.send(route)) is False
    assert all_rows() != before


def test_the_table_knows_every_tool_of_a_sandbox(world):
    for sandbox in {route.sandbox for route in SANDBOX_TOOLS}:
        known = TOOLS + [route for route in SANDBOX_TOOLS if route.sandbox == sandbox]

        assert Mcp(Api(world.tokens[sandbox]), "").tools().keys() == {line.tool for line in known}


def test_a_sandbox_neither_reports_nor_starts_nor_acts_as_a_person(world):
    own = world.named("acme").ids | world.named("acme/docs").ids | world.named("managed run").ids
    own_run = ("/messages", "/stop", "/end")

    with nothing_stored():
        for route in API:
            if route.needs & (Right.PERSON | Right.CONTROL) and not route.path.endswith(own_run):
                assert outcome(world.call("implement sandbox", route, own)) in (403, 404), route


def test_the_agent_of_an_admin_administers_nothing_and_reads_no_more_than_an_agent(world):
    as_agent = {"HTTP_AUTHORIZATION": f"Bearer {world.cast.admin.new_token('agent')}"}

    with nothing_stored():
        for route in API:
            if Right.PERSON in route.needs:
                assert outcome(world.call("admin", route, **as_agent)) in (403, 404), route
    for line in ("agents", "agents/{agent}"):
        route = route_at(f"GET /api/v1/workspaces/{{workspace}}/{line}")
        assert not world.leaks(world.call("admin", route, **as_agent).text, "agent")


def test_a_private_run_changes_no_task_or_pull_request_for_others(world):
    def seen():
        return {
            (line, caller): NEW_EACH_TIME.sub("", world.call(caller, route_at(line)).text)
            for line in PANELS
            for caller in ("admin", "outsider")
        }

    # So that the new run has a place, and is the one that is claimed.
    world.runs[CHAT].report(status="done")
    Run.objects.queued().update(status="stopped", ended_at=timezone.now())
    member, ids = world.cast.member, world.named("acme/web").ids
    about = {"private": True, "prompt": "Go", "task": ids["task"], "pull_request": ids["pull"]}
    with time_machine.travel(timezone.now(), tick=False):
        before = seen()
        run = start(world, member, WEB, kind="chat", **about)
        run.report(steps=["Thinking"], usage=[{"key": "a", "input": 1, "cost_usd": 5}])
        Run.objects.get(pk=run["id"]).checks.create(command="make", exit_code=1, seconds=1)
        member.start(**about | {"task": "ONLY-NAMED", "pull_request": 404})
        assert seen() == before

        member.post(f"{run.path}/stop")
        run.report(status="stopped")
        assert seen() == before


def deliver(world, body, *, signed_for="acme/web", caller="anonymous", **ids):
    signed = signature(mark(f"webhook of {signed_for}"), body)
    headers = {"X-GitHub-Event": "ping", "X-Hub-Signature-256": signed}
    ids = world.named("acme/web").ids | ids
    token = {"Authorization": f"Bearer {world.tokens[caller]}"} if caller in world.tokens else {}
    return world.client.call(WEBHOOK, ids, body=body, headers=headers | token)


def test_the_webhook_takes_its_own_signature_and_no_token(world):
    with nothing_stored():
        for caller in PEOPLE + TOKENS:
            response = deliver(world, b"{}", signed_for="acme/api", caller=caller)
            assert_refused(response, 403, naming="Signature", sent=caller)
            assert not world.leaks(response.text, "anonymous")
        for wrong in (MISSING["connection"], *MALFORMED_IDS):
            assert_refused(deliver(world, b"{}", connection=wrong), 404, naming="", sent=wrong)

    response = deliver(world, b"{}")
    assert (response.status_code, mismatches(WEBHOOK, response)) == (202, [])


def test_no_signed_body_makes_the_webhook_fail(world):
    odd = [json.dumps({"repository": each}).encode() for each in (7, [], {"id": "\ud800"})]

    for body in [*odd, *(body for body, _ in BROKEN_BODIES)]:
        assert deliver(world, body).status_code in (202, 400), body[:80]

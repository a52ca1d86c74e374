"""What the server decides before a worker has a run, and when it has lost one."""

import uuid
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from agents.managed.claiming import claim_next, renew_lease
from agents.models import Run
from agents.sandbox import availability
from tests.agents.managed.rig import fresh
from tests.calls import WEB
from tests.cast import Api


def claim():
    return claim_next(worker=uuid.uuid4())


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def tools_of(token):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    answer = Api(token).client.post("/mcp?project=acme/web", body, "application/json")
    return {each["name"] for each in answer.json()["result"]["tools"]}


def test_a_managed_start_gives_no_token_and_a_repeat_gives_the_same_run(desk):
    body = {"kind": "implement", "prompt": "Fix it", "managed": True, "idempotency_key": "k"}
    first = desk.cast.member.post(f"{WEB}/runs", body, expect=201)
    assert (first["status"], first["state"], first["origin"]) == ("starting", "queued", "managed")
    assert "token" not in first
    assert desk.cast.member.post(f"{WEB}/runs", body, expect=200)["id"] == first["id"]
    desk.cast.member.post(f"{WEB}/runs", body | {"managed": False}, expect=409)


@pytest.mark.parametrize(
    ("wish", "status", "words"),
    [
        ({"prompt": " "}, 400, "Say what"),
        ({"kind": "review"}, 400, "needs a pull request"),
        ({"kind": "review", "pull_request": 9}, 409, "no branch"),
        ({"kind": "checks", "pull_request": 1}, 409, "no checks"),
        ({"kind": "queue"}, 409, "No approved"),
        ({"agent": "idle"}, 409, "no harness"),
        ({"private": True}, 409, "cannot be private"),
    ],
)
def test_a_run_that_could_not_work_is_refused_and_leaves_nothing(desk, wish, status, words):
    desk.existing_pull({"a": "1"})
    desk.cast.acme.agents.create(name="idle")
    assert words in desk.start(**wish, expect=status)["message"]
    assert not desk.project.sessions.exists()


def test_without_bubblewrap_a_run_is_refused_with_the_fix(desk, settings, monkeypatch, tmp_path):
    settings.SANDBOX = True
    monkeypatch.setenv("PATH", str(tmp_path))
    availability._try_out.cache_clear()
    refusal = desk.start(expect=409)
    assert refusal["code"] == "no_sandbox"
    assert "WATCHKEEP_SANDBOX=0" in refusal["message"]

    settings.RUNS_ARE_HERE = False
    assert desk.start().status == "starting"


def test_the_lead_takes_what_names_no_agent(desk):
    desk.add_agent("design")
    assert desk.start(expect=400)["code"] == "no_agent"
    desk.add_agent("chief", is_lead=True)
    assert desk.start().agent.name == "chief"


def test_a_task_is_not_given_out_twice_at_once(desk):
    desk.start(task="WEB-1")
    assert desk.start(task="web-1", expect=409)["code"] == "under_way"


def test_a_workspace_has_only_so_many_at_once_and_a_pull_request_one(desk, limits):
    limits(runs_per_workspace=2)
    desk.existing_pull({"a": "1"})
    review, update = desk.start("review", pull_request=1), desk.start("update", pull_request=1)
    second, _third = desk.start(), desk.start()
    claims = [claim(), claim()]
    assert ([each.run for each in claims], claim()) == ([review, second], None)
    Api(claims[0].token).post(f"/runs/{review.pk}/report", {"status": "done"})
    assert (claim().run, claim()) == (update, None)


def test_only_its_worker_reports_a_managed_run_and_only_its_kind_has_its_tools(desk):
    run, claimed = desk.start(), claim()
    for caller in (desk.cast.member, Api(claimed.agent_token)):
        caller.post(f"/runs/{run.pk}/report", {"status": "stopped"}, expect=403)
    extra = tools_of(claimed.agent_token) - tools_of(desk.cast.member.token)
    assert extra == {"ask_question", "ask_agent", "hand_off"}


def test_stop_ends_a_queued_run_at_once_with_those_behind_it(desk):
    desk.existing_pull({"a": "1"})
    run, _ = desk.start("review", pull_request=1), desk.start("update", pull_request=1)
    assert desk.cast.member.post(f"/runs/{run.pk}/stop")["status"] == "stopped"
    assert (desk.history(), claim()) == (["review stopped", "update stopped"], None)


def test_a_queued_run_is_never_lost_and_one_whose_lease_ran_out_fails_for_good(desk):
    dead, alive, waiting = desk.start(), desk.start(), desk.start()
    late = claim()
    claim()
    with later(hours=1):
        renew_lease(alive)
        call_command("reap_runs")
        assert [fresh(run).state for run in (dead, waiting)] == ["failed", "queued"]
        assert fresh(alive).is_under_way
        assert "worker died" in fresh(dead).reason
        assert list(Run.objects.needing_you()) == [dead]
        assert Api(late.token).post(f"/runs/{dead.pk}/report", {})["status"] == "failed"
        assert (claim().run, claim()) == (waiting, None)

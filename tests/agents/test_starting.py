import pytest

from agents.models import Run
from sessions.models import RunKind
from tests.cast import MADE_UP_KEY, WEB


@pytest.mark.parametrize("kind", RunKind.values)
def test_a_run_of_any_kind_is_starting_until_it_reports(cast, kind):
    run = cast.member.agent.start(kind=kind)

    assert (run["kind"], run["status"], run["step_count"]) == (kind, "starting", 0)
    assert run["token"].startswith("wk_")
    assert run.report()["status"] == "running"


def test_a_run_names_its_agent_task_and_pull_request(cast):
    run = cast.member.start(agent="Backend", task="WEB-12", pull_request=7, model="m")

    assert (run["agent"], run["task"], run["pull_request"]) == ("backend", "WEB-12", 7)
    session = cast.member.get(run.session_path)
    assert (session["first_prompt"], session["kinds"]) == ("Fix the cart", ["implement"])
    assert cast.member.get(f"{WEB}/pulls/7")["task"] == "WEB-12"


def test_runs_on_one_pull_request_share_a_session(cast):
    first = cast.member.start(pull_request=7)
    review = cast.admin.start(kind="review", pull_request=7)
    elsewhere = cast.member.start(pull_request=8)

    assert first["session"] == review["session"] != elsewhere["session"]
    assert cast.member.get(first.session_path)["kinds"] == ["implement", "review"]


def test_a_pull_request_does_not_lead_others_into_a_private_session(cast):
    private = cast.member.start(pull_request=7, private=True)

    assert cast.admin.start(pull_request=7)["session"] != private["session"]
    assert cast.admin.start(pull_request=7, private=True)["session"] != private["session"]


def test_a_session_stays_with_its_pull_request(cast):
    first = cast.member.start(pull_request=7)
    assert cast.member.start(session=first["session"])["pull_request"] == 7

    body = {"kind": "revise", "prompt": "", "session": first["session"], "pull_request": 8}
    assert "#7" in cast.member.post(f"{WEB}/runs", body, expect=409)["error"]["message"]
    cast.member.get(f"{WEB}/pulls/8", expect=404)


def test_a_repeated_start_gives_the_same_run_and_a_fresh_token(cast):
    body = {"kind": "implement", "prompt": "Fix", "idempotency_key": "job-1"}
    first = cast.member.post(f"{WEB}/runs", body, expect=201)
    again = cast.member.post(f"{WEB}/runs", body, expect=200)

    assert (again["id"], again["briefing"]) == (first["id"], first["briefing"])
    assert again["token"] != first["token"]
    assert cast.admin.post(f"{WEB}/runs", body, expect=201)["id"] != first["id"]
    assert "job-1" not in str(Run.objects.values())


@pytest.mark.parametrize(
    ("fields", "status", "code"),
    [({"agent": "nobody"}, 400, "unknown_agent"), ({"managed": True}, 409, "no_remote")],
)
def test_what_cannot_be_started_is_refused_by_name(cast, fields, status, code):
    body = {"kind": "implement", "prompt": "Fix", **fields}

    assert cast.member.post(f"{WEB}/runs", body, expect=status)["error"]["code"] == code
    assert not Run.objects.exists()


def test_a_secret_in_the_prompt_reaches_no_run_and_no_title(cast):
    run = cast.member.start(prompt=f"Deploy with {MADE_UP_KEY}")

    assert run["prompt"] == cast.member.get(run.session_path)["title"]
    assert run["prompt"].startswith("Deploy with [masked")


def test_runs_under_way_are_listed_first_and_can_be_filtered(cast):
    working, done = cast.member.start(kind="chat"), cast.member.start()
    done.report(status="done")

    for path in (f"{WEB}/runs", "/workspaces/acme/runs"):
        assert cast.member.list(path, "id") == [working["id"], done["id"]]
        assert cast.member.list(f"{path}?status=done", "id") == [done["id"]]
        assert cast.member.list(f"{path}?kind=chat", "id") == [working["id"]]

import pytest

from agents.models import Workflow
from tests.agents.workflows.engine import claim, command, file_of, finish, prompt
from tests.calls import WEB

NIGHTLY = f"{WEB}/workflows/nightly"
INPUTS = {"target": {"default": "test"}, "why": {"description": "The occasion"}}
FILE = file_of(command("tests"), prompt("explain", "Why?", "tests"), inputs=INPUTS)


def put(person, text=FILE, *, expect=None, **more):
    return person.call("PUT", NIGHTLY, {"text": text, **more}, expect=expect)


def start(person, *, expect=201, **more):
    return person.post(f"{NIGHTLY}/start", {"inputs": {"why": "Nightly"}} | more, expect=expect)


@pytest.fixture
def member(cast, desk):
    put(cast.member, expect=201)
    return cast.member


def test_a_stored_file_is_read_back_with_its_inputs(member):
    shown = member.get(NIGHTLY)

    assert (shown["text"], shown["version"], shown["updated_by"]) == (FILE, 1, "member")
    assert [(each["name"], each["required"]) for each in shown["inputs"]] == [
        ("target", False),
        ("why", True),
    ]
    assert member.list(f"{WEB}/workflows", "name") == ["nightly"]


def test_a_repeat_changes_nothing_and_an_old_version_is_refused(member):
    assert put(member, expect=200)["version"] == 1
    assert put(member, f"{FILE}# one\n", version=1)["version"] == 2
    assert put(member, f"{FILE}# two\n", version=1, expect=409)["error"]["code"] == "old_version"


def test_a_bad_file_or_another_name_is_refused_and_the_stored_one_stays(member):
    bad = put(member, "\n\nname: nightly\nnodes: [{id: a, prompt: b, agent: c}]", expect=400)
    other = put(member, file_of(command("a"), name="weekly"), expect=400)

    assert bad["error"]["code"] == "bad_workflow"
    assert bad["error"]["message"].startswith("Line 4: There is no agent “c”")
    assert "“weekly”" in other["error"]["message"]
    assert member.get(NIGHTLY)["text"] == FILE


def test_a_file_that_was_broken_where_it_is_stored_can_be_read_but_not_started(member):
    Workflow.objects.update(text="name: [erased")

    assert member.get(NIGHTLY)["inputs"] == []
    assert "[erased" in member.read("/p/acme/web/workflows/nightly/")
    assert start(member, expect=400)["error"]["code"] == "bad_workflow"


def test_a_key_starts_it_once_and_inputs_are_checked(member):
    first = start(member, idempotency_key="monday")

    assert first["inputs"] == {"target": "test", "why": "Nightly"}
    assert start(member, idempotency_key="monday", expect=200)["id"] == first["id"]
    assert start(member, inputs={}, expect=400)["error"]["code"] == "missing_input"
    assert start(member, inputs={"wy": "x"}, expect=400)["error"]["code"] == "unknown_input"
    assert member.list(f"{WEB}/executions?workflow=nightly", "id") == [first["id"]]
    assert member.list(f"{WEB}/executions?workflow=weekly") == []


def test_an_execution_fails_is_retried_from_there_and_outlives_its_file(member):
    path = f"/executions/{start(member)['id']}"
    finish("3 passed")
    finish(status="failed")
    tests, explain = member.get(path)["nodes"]
    assert (tests["output"], explain["status"], explain["reason"]) == (
        "3 passed",
        "failed",
        "It broke.",
    )

    member.post(f"{path}/retry", {"node": "tests"}, expect=409)
    member.post(f"{path}/retry", {"node": "explain"})
    member.delete(NIGHTLY, expect=204)
    finish("All is well.")

    shown = member.get(path)
    assert (shown["status"], shown["nodes"][0]["run"]) == ("done", tests["run"])
    assert shown["nodes"][1]["run"] != explain["run"]


def test_it_is_stopping_until_its_run_confirms(member):
    path, run = f"/executions/{start(member)['id']}", claim()

    asked = member.post(f"{path}/stop")
    run.report(status="stopped")

    assert (asked["status"], asked["stopping"]) == ("running", True)
    assert [node["status"] for node in member.get(path)["nodes"]] == ["stopped", "skipped"]


def test_only_members_see_the_cost(cast, member):
    path = f"/executions/{start(member)['id']}"
    claim().report(usage=[{"key": "a", "model": "m", "input": 10, "cost_usd": 0.42}])

    shown, hidden = member.get(path), cast.outsider.get(path)
    assert shown["usage"]["cost_usd"] == shown["nodes"][0]["usage"]["cost_usd"] == 0.42
    assert "usage" not in hidden | hidden["nodes"][0]

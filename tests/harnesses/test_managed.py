"""The real Gemini CLI in bubblewrap, started by a real server. Only the model is scripted."""

import pytest

from tests.calls import WEB
from tests.harnesses.script import Mcp, Say, Shell, Usage, Write
from tests.harnesses.serving import installation_beside
from tests.repositories import Repository
from tests.server import eventually

AGENTS, PULL = "/workspaces/acme/agents", f"{WEB}/pulls/1"
KEY = "-".join(["the-key-of-a-scripted-model"] * 4)  # longer than a terminal's line
TEAM = """
tokens = [{{ name = "owner", user = "owner", kind = "personal" }}]

[[workspaces]]
slug = "acme"
members = {{ owner = "admin" }}
projects = [{{ slug = "web", remote = "{remote}" }}]
"""


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "web.git", {"README.md": "Shop\n"})


@pytest.fixture
def owner(harness, repository, tmp_path):
    with installation_beside(harness, tmp_path / "server") as server:
        tokens, _ = server.provision(TEAM.format(remote=repository.remote))
        server.serve()
        server.url = harness.namespace.reach(server.url)
        yield server.api(tokens["owner"])


def history(owner):
    """Once the pull request has come to rest."""

    def at_rest():
        runs = sorted(owner.list(f"{WEB}/runs"), key=lambda run: run["started_at"])
        return all(run["ended_at"] for run in runs) and runs

    return eventually(at_rest, seconds=240)


@pytest.mark.parametrize("harness", ["gemini-cli"], indirect=True)
def test_a_task_becomes_a_branch_is_revised_reviewed_and_merged(harness, owner, repository):
    model = harness.model
    owner.remember("Money is an integer number of cents.")
    owner.post(AGENTS, {"name": "backend", "harness": "gemini", "model": harness.kind.MODEL})
    owner.call("PUT", f"{WEB}/variables/GEMINI_API_KEY", {"value": KEY})
    owner.call(
        "PUT", f"{WEB}/variables/GOOGLE_GEMINI_BASE_URL", {"value": model.url, "secret": False}
    )
    check = "grep -q 'total = 0' cart.py || { echo An empty cart costs something; exit 1; }"
    owner.patch(f"{WEB}/run-settings", {"checks": [check]})
    usage = Usage(input=100, cached=30, output=7)
    implementing = [
        Write("cart.py", "total = 1\n", usage=usage),
        Shell("git add . && git commit -m 'Add a cart'; echo key $GEMINI_API_KEY", usage=usage),
        Say("The cart is ready.", usage=usage),
        Mcp("watchkeep", "remember", {"text": "The cart is one module."}, usage=usage),
        Say("Noted.", usage=usage),
    ]
    revising = [Shell("sed -i s/1/0/ cart.py"), Say("It starts at 0."), Say("Nothing new.")]
    reviewing = [Mcp("watchkeep", "submit_review", {"verdict": "approve"}), Say("It is right.")]
    model.script.extend([*implementing, *revising, *reviewing])

    task = owner.post(f"{WEB}/tasks", {"title": "Add a cart for money", "agent": "backend"})

    runs = history(owner)
    assert [f"{run['kind']} {run['status']}" for run in runs] == [
        *("implement done", "checks failed", "revise done", "checks done", "review done")
    ], [run["reason"] for run in runs]
    assert "Money is an integer number of cents." in model.requests[0].text
    assert "Add a cart for money" in model.requests[0].text
    assert "> An empty cart costs something" in model.requests[len(implementing)].text
    assert [runs[0]["usage"][name] for name in ("input", "cache_read", "output")] == [500, 150, 35]
    assert "Wrote cart.py" in owner.list(f"/runs/{runs[0]['id']}/steps", "text")
    [learned] = owner.list(f"{WEB}/memory?status=candidate")
    assert (learned["text"], learned["sources"][0]["run"]) == (
        "The cart is one module.",
        runs[0]["id"],
    )
    entries = owner.list(f"/sessions/{runs[0]['session']}/entries?limit=200")
    assert "key [masked" in str(entries)
    assert "scripted-model" not in str(entries)
    assert "mcp__watchkeep__remember" in [entry["tool"] for entry in entries]
    pull = owner.get(PULL)
    assert (pull["state"], pull["description"]) == ("ready", "The cart is ready.")
    assert repository.subjects(pull["branch"]) == ["Revise #1", "Add a cart", "Start"]
    assert "cart.py" not in repository.files()

    owner.post(f"{PULL}/approve", {"commit": pull["head"]})

    merging = history(owner)[-1]
    assert (merging["kind"], merging["status"]) == ("queue", "done"), merging["reason"]
    assert repository.files() == {"README.md": "Shop\n", "cart.py": "total = 0\n"}
    assert owner.get(PULL)["state"] == "merged"
    assert owner.get(f"{WEB}/tasks/{task['key']}")["done"]

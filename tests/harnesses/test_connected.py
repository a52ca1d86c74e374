"""The real harnesses, connected to a real server. Only the model is scripted."""

import pytest

from tests.harnesses.script import Mcp, Say, Shell, Usage, Write
from tests.server import TEAM, WATCHKEEP, eventually, installation

WEB = "/repos/acme/web"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with installation(tmp_path_factory.mktemp("server")) as made:
        made.serve()
        made.tokens, _ = made.provision(TEAM)
        made.dev, made.owner = made.api(made.tokens["dev"]), made.api(made.tokens["owner"])
        made.dev.remember("Money is an integer number of cents.")
        yield made


@pytest.fixture
def repository(harness, server, tmp_path):
    folder = tmp_path / "web"
    folder.mkdir()
    harness.expose(server.url)
    connect = (
        "connect",
        "--url",
        server.url,
        "--token",
        "--yes",
        "--allow-messages",
        "--harness",
        harness.name.partition("-")[0],
    )
    for command in (
        ("git", "init"),
        ("git", "remote", "add", "origin", "https://example.com/acme/web"),
        (WATCHKEEP, *connect),
    ):
        done = harness.command(*command, folder=folder, stdin=server.tokens["dev"])
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


def latest_run(server):
    return max(server.dev.list(f"{WEB}/runs"), key=lambda run: run["started_at"])


def test_a_run_is_briefed_steered_asked_and_counted(harness, server, repository):
    learned = f"The cart rounds once, as {harness.name} found."
    usage = Usage(input=100, cached=30, output=7)
    script = [
        lambda: server.owner.post(
            f"/runs/{latest_run(server)['id']}/messages", {"text": "Use the staging database"}
        ),
        Write("cart.py", "total = 0\n", usage=usage),
        Say("The cart is ready.", usage=usage),
        Mcp("watchkeep", "remember", {"text": learned, "kind": "gotcha"}, usage=usage),
        Say("Noted.", usage=usage),
    ]

    done = harness.run("Add a cart", script, folder=repository)

    assert done.returncode == 0, done.stderr
    assert "clamping" not in done.stdout  # as Codex warns of a timeout that is too long
    first, after_tool, asked, remembered = (request.text for request in harness.model.requests)
    assert "Money is an integer number of cents." in first
    assert ("staging database" in first, "staging database" in after_tool) == (False, True)
    assert ("asks once" in after_tool, "asks once" in asked) == (False, True)
    assert "waits for a person's review" in remembered

    run = eventually(lambda: (run := latest_run(server))["usage"]["output"] >= 28 and run)
    assert [run["usage"][name] for name in ("input", "cache_read", "output")] == [400, 120, 28]
    assert (run["status"], run["prompt"]) == ("done", "Add a cart")
    assert "Wrote cart.py" in server.dev.list(f"/runs/{run['id']}/steps", "text")
    assert server.dev.list(f"/runs/{run['id']}/messages", "state") == ["delivered"]
    [candidate] = [
        m for m in server.dev.list(f"{WEB}/memory?status=candidate") if m["text"] == learned
    ]
    assert candidate["sources"][0]["run"] == run["id"]

    entries = server.dev.list(f"/sessions/{run['session']}/entries")
    assert [entry["text"] for entry in entries if entry["kind"] == "prompt"] == ["Add a cart"]
    assert "integer number of cents" not in str(entries)
    assert server.dev.get(f"/sessions/{run['session']}")["gaps"] == {}

    imported = harness.command(WATCHKEEP, "import", folder=repository)
    assert imported.returncode == 0, imported.stderr
    assert run["session"] in imported.stdout
    session = server.dev.get(f"/sessions/{run['session']}")
    assert (session["entry_count"], session["usage"]) == (len(entries), run["usage"])


def test_no_tool_runs_after_stop_and_the_owner_goes_on_as_a_new_run(harness, server, repository):
    script = [
        Shell("touch before"),
        lambda: server.owner.post(f"/runs/{latest_run(server)['id']}/stop"),
        Shell("touch after"),
        Shell("touch again"),
        Say("I was stopped."),
    ]

    harness.run("Touch some files", script, folder=repository)

    assert {file.name for file in repository.iterdir()} == {".git", "before"}
    stopped = latest_run(server)
    assert (stopped["status"], stopped["needs_you"]) == ("stopped", True)
    steps = server.dev.list(f"/runs/{stopped['id']}/steps", "text")
    assert steps[1:3] == ["Ran touch before", "Refused, because of the Stop: touch after"]
    assert "Ran touch again" not in steps

    harness.run(
        "Go on",
        [Shell("touch later"), Say("Done."), Say("Nothing new.")],
        folder=repository,
        resume=True,
    )

    following = latest_run(server)
    assert (repository / "later").exists()
    assert (following["session"], following["prompt"]) == (stopped["session"], "Go on")

"""As a user installs it: far from the checkout, with the newest dependencies and not the lock's."""

import os
import re
import subprocess
import sys

import httpx2

from tests import CHECKOUT
from tests.installing.forms import submit
from tests.installing.needs import program
from tests.server import PASSWORD, TEAM, eventually, installation
from tests.services import give_up

LESSON = "The cart's tests need the fake clock."


def uv(*arguments, **environment):
    done = subprocess.run(
        [program("uv"), *arguments], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def install(source, *, into):
    """Return the command. Nothing but the source names the project."""
    places = {"UV_TOOL_DIR": str(into / "tools"), "UV_TOOL_BIN_DIR": str(into / "bin")}
    uv("--directory", into, "tool", "install", "--python", sys.executable, source, **places)
    return into / "bin" / "watchkeep"


def test_from_the_wheel(tmp_path):
    # By way of the source archive, so that this is whole too.
    uv("build", "--python", sys.executable, "--out-dir", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("*.whl")

    with installation(tmp_path, program=install(wheel, into=tmp_path)) as server:
        go_through_the_main_loop(server)


def test_from_a_git_url(tmp_path):
    """This is the latest commit, whose migrations may not be the checkout's."""
    if not (CHECKOUT / ".git").exists():
        give_up("this is not a git checkout")
    command = install(f"git+{CHECKOUT.as_uri()}", into=tmp_path)

    with installation(tmp_path, program=command, migrated=False) as server:
        assert server.command("check").returncode == 0
        go_through_the_main_loop(server)


def go_through_the_main_loop(server):
    server.environment["WATCHKEEP_LOG_LEVEL"] = "info"
    link = re.search(r"/join/\S+", server.serve())[0]
    with httpx2.Client(base_url=server.url, trust_env=False, timeout=60) as browser:
        submit(browser, link, username="owner", password1=PASSWORD, password2=PASSWORD)
        tokens, _ = server.provision(TEAM)
        owner, agent = server.api(tokens["owner"]), server.api(tokens["laptop"])

        run = agent.start()
        run.report(steps=["Reading the cart"])
        fleet = browser.get("/w/acme/fleet/").text
        assert "Reading the cart" in fleet
        files = re.findall(r'(?:href|src)="(/static/[^"]+)"', fleet)
        assert {file.rpartition(".")[2] for file in files} >= {"css", "js"}
        for path in (*files, "/healthz", "/api/v1/docs"):
            assert browser.get(path).status_code == 200, path

    owner.post(f"{run.path}/messages", {"text": "Mind the clock"})
    [message] = run.report()["messages"]
    assert message["text"] == "Mind the clock"
    owner.post(f"{run.path}/stop")
    assert run.report(delivered=[message["id"]])["stop"]
    [learned] = run.report(learned=[{"text": LESSON}], status="stopped")["learned"]
    assert owner.get(run.path)["status"] == "stopped"
    assert owner.list(f"{run.path}/messages", "state") == ["delivered"]

    assert LESSON not in agent.start()["briefing"]
    owner.post(f"/memories/{learned['id']}/review", {"verdict": "keep"})
    assert LESSON in agent.start()["briefing"]

    eventually(lambda: "executed in" in server.log.read_text())  # its worker's first job
    assert server.stop() == 0

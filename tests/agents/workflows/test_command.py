"""`run_workflow`, as cron runs it: in a process of its own, beside a real server."""

import json
from importlib.resources import files
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from agents.models import Execution
from agents.workflows import examples
from tests.agents.sandbox.needs import need_bubblewrap
from tests.agents.workflows.test_file import NIGHTLY
from tests.calls import WEB
from tests.repositories import Repository
from tests.scripting import SCRIPTED
from tests.server import TEAM, installation

AS_DEV = ("--project", "acme/web", "--as", "dev", "--wait")
MAKEFILE = "test:\n\t@echo 3 passed\nbroken:\n\t@echo cart is empty; exit 1\n"
REPLIES = {
    "> 3 passed": "The browser tests are slow.",
    "Tell a teammate": "Carts round.",
    "": "Ok.",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    need_bubblewrap()
    with installation(tmp_path_factory.mktemp("server")) as made:
        made.environment["WATCHKEEP_ALLOW_LOCAL_REMOTES"] = "1"
        made.serve()
        remote = Repository(made.folder / "web.git", {"Makefile": MAKEFILE}).remote
        team = TEAM.replace("git@example.com:acme/web.git", remote)
        agent = f'name = "backend", command = {json.dumps(SCRIPTED)}'
        made.owner = made.api(made.provision(team.replace('name = "backend"', agent))[0]["owner"])
        rules = [{"when": when, "acts": [{"say": reply}]} for when, reply in REPLIES.items()]
        script = {"value": json.dumps({"rules": rules}), "secret": False}
        made.owner.call("PUT", "/workspaces/acme/variables/SCRIPT", script)
        yield made


def execution_of(server, done):
    address = done.stdout.splitlines()[0]
    assert address.startswith(f"{server.url}/executions/"), done.stderr
    return server.owner.get(address.removeprefix(server.url).rstrip("/"))


def test_waiting_exits_0_when_it_succeeds(server):
    (server.folder / "nightly.yaml").write_text(NIGHTLY)
    done = server.command("run_workflow", "nightly.yaml", *AS_DEV)

    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "explain: done"), done.stderr
    assert execution_of(server, done)["nodes"][0]["output"] == "3 passed"
    assert "The browser tests are slow." in server.owner.list(
        f"{WEB}/memory?status=candidate", "text"
    )


def test_waiting_says_which_node_failed_and_why(server):
    text = NIGHTLY.replace("make test", "make ${{ inputs.target }}") + "inputs: {target: }"
    (server.folder / "failing.yaml").write_text(text)
    done = server.command("run_workflow", "failing.yaml", *AS_DEV, "--input", "target=broken")

    assert done.returncode == 1
    assert (
        "The node tests failed. The command exited with status 2.\n  cart is empty" in done.stderr
    )


@pytest.mark.parametrize("name", examples.NAMES)
def test_an_example_runs_and_leaves_a_candidate(server, name):
    done = server.command("run_workflow", files(examples) / f"{name}.yaml", *AS_DEV)

    first, *_, last = execution_of(server, done)["nodes"]
    assert done.returncode == 0, done.stderr
    assert first["output"].startswith("3 passed") or "dev - Start" in first["output"]
    assert server.owner.get(f"/memories/{last['memory']}")["status"] == "candidate"


@pytest.fixture
def run(desk, tmp_path):
    """In this process, where no worker runs."""

    def call(*more, text=NIGHTLY):
        file, printed = tmp_path / "nightly.yaml", StringIO()
        if text:
            file.write_text(text)
        arguments = ["--project", "acme/web", "--as", "member", *more]
        call_command("run_workflow", file, *arguments, stdout=printed, stderr=StringIO())
        return printed.getvalue()

    return call


def test_a_key_starts_it_once_and_prints_the_same_address(run, settings):
    first, second = run("--key", "monday"), run("--key", "monday")
    assert first == second == f"{settings.PUBLIC_URL}{Execution.objects.get().get_absolute_url()}\n"


def test_waiting_says_when_no_worker_takes_it(run):
    with pytest.raises(CommandError, match="No worker has taken it"):
        run("--wait", "--patience", "0")
    assert Execution.objects.get().status == "waiting"


@pytest.mark.parametrize(
    ("more", "text", "cause"),
    [
        ((), "", "nightly.yaml: No such file"),
        ((), NIGHTLY.replace("backend", "nobody"), "nightly.yaml: Line 7: There is no agent"),
        (("--as", "nobody"), NIGHTLY, "no active user"),
        (("--as", "reader"), NIGHTLY, "write"),
        (("--project", "rival/web"), NIGHTLY, "no such project"),
        (("--project", "web"), NIGHTLY, "WORKSPACE/PROJECT"),
        (("--input", "target"), NIGHTLY, "NAME=VALUE"),
        (("--input", "target=caf\udce9"), NIGHTLY, "not UTF-8"),
        (("--input", "target=all"), NIGHTLY, "no input “target”"),
    ],
    ids=range(9),
)
def test_a_mistake_is_named_and_starts_nothing(run, more, text, cause):
    with pytest.raises(CommandError, match=cause):
        run(*more, text=text)
    assert not Execution.objects.exists()

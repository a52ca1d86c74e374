import pytest

from tests.agents.hook.conftest import context

REFUSED = "Refused, because of the Stop: make test"


def stop(laptop):
    laptop.prompt()
    laptop.server.owner.post(f"{laptop.run_path}/stop")


def states(laptop):
    return [run["state"] for run in laptop.runs]


@pytest.mark.parametrize("laptop", ["claude", "gemini"], indirect=True)
def test_stop_refuses_the_tool_and_halts_the_turn(laptop):
    stop(laptop)

    for _ in range(2):  # calls made together are all refused
        reply = laptop.before()
        assert reply["continue"] is False
        assert "owner stopped this run" in reply["stopReason"]
        assert "deny" in (
            reply.get("decision"),
            reply.get("hookSpecificOutput", {}).get("permissionDecision"),
        )
    assert states(laptop) == ["stopped"]
    assert laptop.steps()[1:] == [REFUSED, REFUSED]


@pytest.mark.parametrize("laptop", ["codex"], indirect=True)
def test_codex_is_denied_every_tool_and_is_stopping_until_its_turn_ends(laptop):
    stop(laptop)
    assert "stopped this run" in context(laptop.after())

    reply = laptop.before()
    assert (list(reply), reply["hookSpecificOutput"]["permissionDecision"]) == (
        ["hookSpecificOutput"],
        "deny",
    )
    assert (states(laptop), laptop.steps()[-1]) == (["stopping"], REFUSED)
    assert (laptop.turn_end(), states(laptop)) == ({}, ["stopped"])


def test_claude_code_takes_no_halt_after_a_failed_tool_so_it_is_still_stopping(laptop):
    stop(laptop)

    reply = laptop.hook("PostToolUseFailure", tool_name="Bash", error="Exit code 1")
    assert ("stopped this run" in context(reply), states(laptop)) == (True, ["stopping"])
    assert (laptop.before()["continue"], states(laptop)) == (False, ["stopped"])


def test_halting_a_subagent_does_not_confirm_the_stop(laptop):
    stop(laptop)

    assert laptop.before(agent_id="a1")["continue"] is False
    assert states(laptop) == ["stopping"]
    laptop.after()
    assert states(laptop) == ["stopped"]


def test_its_owner_goes_on_as_a_new_run_which_gets_what_waited(laptop):
    stop(laptop)
    laptop.server.owner.post(f"{laptop.run_path}/messages", {"text": "Leave the schema alone"})
    laptop.before()
    assert laptop.sessions[0]["needs_you"]

    told = context(laptop.prompt("Try again"))
    assert ("## Memory" in told, "Leave the schema alone" in told) == (True, True)
    assert (laptop.before(), states(laptop)) == ({}, ["stopped", "running"])
    assert not laptop.sessions[0]["needs_you"]


@pytest.mark.parametrize("laptop", ["codex"], indirect=True)
def test_a_stop_while_it_waits_holds_one_prompt_back(laptop):
    stop(laptop)

    assert "Send your prompt again" in laptop.prompt()["stopReason"]
    assert "continue" not in laptop.prompt()
    assert states(laptop) == ["stopped", "running"]


def test_a_stop_that_was_heard_holds_without_the_server(laptop):
    stop(laptop)
    laptop.hook("PermissionRequest")
    laptop.enrol(token="wk_revoked")

    assert laptop.before()["continue"] is False


def test_a_full_disk_does_not_turn_stop_off(laptop):
    stop(laptop)
    laptop.settle()
    laptop.program = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *laptop.program]

    assert laptop.before()["continue"] is False
    assert states(laptop) == ["stopped"]


def test_a_straggler_after_the_exit_starts_no_run_and_escapes_no_stop(laptop):
    laptop.prompt()
    laptop.end()
    assert (laptop.after(), states(laptop)) == ({}, ["done"])

    stop(laptop)
    laptop.before()
    laptop.end()
    assert laptop.before(agent_id="a1")["continue"] is False
    assert laptop.prompt("<task-notification>done</task-notification>")["continue"] is False
    assert states(laptop) == ["done", "stopped"]

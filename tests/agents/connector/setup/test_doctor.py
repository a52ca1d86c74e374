"""doctor, and what disconnect says when the server is away."""

import io
import json
import os
import sys

import pytest

from agents.connector.setup import doctor
from tests.agents.connector.stand_in import DROP, TOKEN, error

CHECK_INS = [(200, {}, {})] * 3


@pytest.fixture(autouse=True)
def connected(laptop, stand_in, monkeypatch):
    laptop.repository("web")
    laptop.install("claude", "echo '2.1.358 (Claude Code)'")
    stand_in.script = [
        None,
        (200, {"user": "ada", "project": "acme/web", "token": TOKEN}, {}),
        *CHECK_INS,
    ]
    monkeypatch.setattr("sys.stdin", io.StringIO(TOKEN))
    assert laptop.watchkeep("connect", "--url", stand_in.url, "--token", "--yes").status == 0


@pytest.fixture
def connect_again(laptop, stand_in):
    def run(*flags):
        stand_in.script = [
            None,
            (200, {"user": "ada", "project": "acme/web", "token": None}, {}),
            *CHECK_INS,
        ]
        return laptop.watchkeep("connect", "--yes", *flags)

    return run


@pytest.fixture
def hook_status(monkeypatch):
    """Call it with what the hooks have left on disk."""

    def pretend(**fields):
        status = doctor.local_status()._replace(**fields)
        for module in ("setup.doctor", "setup.disconnect", "machine"):
            monkeypatch.setattr(f"agents.connector.{module}.local_status", lambda: status)

    return pretend


def problems(laptop):
    done = laptop.watchkeep("doctor")
    assert done.status == 1, done.out
    return done.out


def test_a_healthy_machine_is_described_and_checks_in(laptop, stand_in, hook_status, time_machine):
    time_machine.move_to(7300)
    hook_status(last_events={"claude": 0.0})
    done = laptop.watchkeep("doctor")
    assert done.status == 0
    assert f"Connected: example.com/acme/web as acme/web on {stand_in.url}." in done.out
    assert "Claude Code last sent an event 2 hours ago." in done.out
    assert stand_in.requests[-1].path == "/api/v1/repos/acme/web/machines"
    assert json.loads(stand_in.requests[-1].content)["harnesses"] == {
        "claude": {"version": "2.1.358", "last_event_at": "1970-01-01T00:00:00+00:00"}
    }


def test_when_codex_never_sent_an_event_it_names_the_approval_step(laptop, connect_again):
    connect_again("--harness", "codex")
    said = problems(laptop)
    assert "No event has arrived from Codex." in said
    assert "/hooks" in said


def test_gemini_cli_needs_a_trusted_folder_and_our_hook_enabled(laptop, connect_again):
    connect_again("--harness", "gemini")
    assert "trust the folder" in laptop.watchkeep("doctor").out

    settings = json.loads((laptop.home / ".gemini/settings.json").read_text())
    ours = settings["hooks"]["AfterTool"][0]["hooks"][0]["command"]
    for disabled, is_off in ((["lint"], False), (["lint", ours], True)):
        settings["hooksConfig"] = {"disabled": disabled}
        laptop.write(".gemini/settings.json", json.dumps(settings))
        assert ("turned off by hooksConfig.disabled" in laptop.watchkeep("doctor").out) == is_off


def test_only_a_claude_code_that_knows_interruptions_gets_their_hook(laptop, connect_again):
    laptop.write(".claude/settings.json", "{}")
    laptop.install("claude", "echo '2.1.99 (Claude Code)'")
    assert "Interrupt" not in connect_again().out
    assert laptop.watchkeep("doctor").status == 0

    laptop.install("claude", "echo '2.2.0 (Claude Code)'")
    assert "has no hook for Interrupt." in problems(laptop)
    assert "+ Interrupt: " in connect_again().out


def test_a_harness_that_was_left_out_is_no_problem(laptop):
    laptop.install("codex")
    done = laptop.watchkeep("doctor")
    assert (done.status, "Codex is installed but not connected." in done.out) == (0, True)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (error(401, "unauthenticated"), "sign in again"),
        (error(404, "not_found"), "You cannot write to acme/web"),
        ((200, b"<html>", {}), "an HTML page"),
        (DROP, "closed the connection"),
    ],
)
def test_trouble_with_the_server_is_named(laptop, stand_in, answer, expected):
    stand_in.script = [answer]
    assert expected in problems(laptop)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (".claude/settings.json", "{}", "has no hook for SessionStart, "),
        (".claude/settings.json", '{"disableAllHooks": true}', "turned off by disableAllHooks"),
        (".claude/settings.json", "{", "cannot be used: line 1"),
        (".claude.json", "{}", "does not have the MCP server"),
    ],
)
def test_trouble_in_the_settings_is_named(laptop, name, content, expected):
    laptop.write(name, content)
    assert expected in problems(laptop)


def test_a_program_that_has_moved_is_named_and_connect_mends_it(laptop, connect_again, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(laptop.home / "old/watchkeep")])
    connect_again()
    assert "calls ~/old/watchkeep, which is gone" in problems(laptop)
    monkeypatch.setattr(sys, "argv", [str(laptop.install("watchkeep"))])
    assert f"  - Stop: {laptop.home}/old/watchkeep hook claude" in connect_again().out
    assert laptop.watchkeep("doctor").status == 0


def test_what_waits_on_disk_is_shown_with_the_reason(laptop, hook_status):
    hook_status(queued=3, queued_bytes=2048, dropped=1, problem="It was busy.")
    said = problems(laptop)
    assert "Waiting on disk: 3 reports (2,048 bytes). It was busy." in said
    assert "Dropped without being sent: 1 report." in said


def test_a_token_in_the_environment_is_named_when_it_fails(laptop):
    os.environ["WATCHKEEP_TOKEN"] = "wk_old"
    assert "unset WATCHKEEP_TOKEN" in problems(laptop)


def test_with_nothing_connected_it_says_so_and_writes_nothing(laptop):
    laptop.watchkeep("disconnect")
    assert "Nothing is connected." in problems(laptop)
    assert not (laptop.home / ".watchkeep").exists()


def test_disconnect_finishes_without_the_server_and_says_what_was_not_done(
    laptop, stand_in, hook_status
):
    hook_status(queued=2)
    stand_in.script = [DROP, DROP]
    done = laptop.watchkeep("disconnect")
    assert done.status == 0
    assert "Never sent, and now discarded: 2 reports." in done.err
    assert "not revoked" in done.err
    assert not (laptop.home / ".claude").exists()

"""Whatever goes wrong, a hook exits 0, keeps its events and warns once."""

import os
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agents.connector import home
from agents.connector.hook import bounds, reporting, status
from agents.connector.hook.sending import note_dropped
from agents.connector.hook.spool import CONTROL, Spool
from agents.connector.hook.wire import post
from tests.cast import MADE_UP_KEY
from tests.server import WATCHKEEP, eventually
from tests.sessions.transcripts import claude_rows as rows
from workspaces.limits import Limits

HTML = b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>"
UNAUTHORIZED = b'HTTP/1.1 401 No\r\n\r\n{"error": {"code": "unauthorized", "message": "Revoked."}}'
DELETED = b'HTTP/1.1 410 No\r\n\r\n{"error": {"code": "deleted", "message": "Gone.\\u001b"}}'
BUSY = b"HTTP/1.1 429 Slow\r\nRetry-After: 120\r\nContent-Length: 0\r\n\r\n"
HANG = None


@contextmanager
def stand_in(answer):
    """A server on loopback that gives one raw answer, or none until the test is over."""
    over, requests = threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.wfile.write(answer) if answer is not HANG else over.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            over.set()
            server.shutdown()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (HTML, "not as Watchkeep does"),
        (UNAUTHORIZED, "Revoked."),
        (HANG, "in time"),
        (b"junk", "whole answer"),
    ],
    ids=["html", "401", "hang", "junk"],
)
def test_a_failing_server_costs_one_warning_and_no_event(laptop, answer, cause):
    with stand_in(answer) as (url, _):
        laptop.enrol(url=url)
        first, *later = laptop.prompt(), laptop.before(), laptop.after()

    assert cause in first["systemMessage"]
    assert (later, len(laptop.queued()) >= 3) == ([{}, {}], True)


def test_a_resumed_archive_warns_once_a_run_and_is_watched_again_once_restored(laptop, server):
    laptop.prompt()
    laptop.end()
    laptop.settle()
    session = f"/sessions/{laptop.sessions[0]['id']}"
    server.owner.post(f"{session}/archive")

    warning = laptop.start("resume")["systemMessage"]
    assert warning.startswith("Watchkeep is not watching this run. This session is archived.")
    assert (laptop.prompt(), laptop.end()) == ({}, {})
    assert laptop.start("resume")["systemMessage"] == warning
    assert "reason: This session is archived." in laptop.execute([WATCHKEEP, "doctor"]).stdout

    server.owner.post(f"{session}/restore")
    laptop.before()
    assert laptop.steps() == ["Ran make test"]


def test_a_session_that_was_deleted_warns_that_it_is_not_watched(laptop):
    with stand_in(DELETED) as (url, _):
        laptop.enrol(url=url)
        first, later = laptop.start("resume"), laptop.prompt()
        laptop.settle()

    assert (first, later) == ({"systemMessage": "Watchkeep is not watching this run. Gone."}, {})


def test_retry_after_is_honoured(laptop):
    with stand_in(BUSY) as (url, requests):
        laptop.enrol(url=url)
        laptop.prompt()
        laptop.before()
        laptop.settle()

    assert len(requests) == 1


@pytest.mark.parametrize(
    ("arguments", "content"),
    [
        ([], "{}"),
        (["--help"], ""),
        (["cursor"], "{}"),
        (["claude"], ""),
        (["claude"], "[1"),
        (["codex"], '{"session_id": 3}'),
    ],
)
def test_a_wrong_call_exits_0_with_one_line(laptop, arguments, content):
    done = laptop.execute([WATCHKEEP, "hook", *arguments], input=content)

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "", 1)


def test_odd_fields_and_a_damaged_state_break_nothing(laptop):
    laptop.prompt("Fix\x00 the \ud83d cart")
    laptop.before(tool_input=["not", "an", "object"], tool_use_id=7, transcript_path=None)
    assert laptop.runs[0]["prompt"] == "Fix the  cart"

    next(laptop.home.glob(".watchkeep/sessions/*/state.json")).write_text('{"run"')
    laptop.before("ls")
    assert laptop.steps() == ["Ran ls"]


def test_a_run_that_finishes_while_the_server_is_down_ends_properly(laptop, server):
    secret_rows = [
        rows.user(f"Deploy with {MADE_UP_KEY}"),
        rows.assistant([rows.tool_use("Bash", command=f"deploy {MADE_UP_KEY}")]),
        rows.tool_result(f"Used {MADE_UP_KEY}"),
    ]
    rows.write_transcript(laptop.transcript, rows.in_session(secret_rows, laptop.session_id))
    server.stop()
    try:
        assert "cannot be reached" in laptop.start()["systemMessage"]
        laptop.prompt(f"Deploy with {MADE_UP_KEY}")
        laptop.before(f"deploy {MADE_UP_KEY}")
        laptop.end()
        eventually(lambda: list(laptop.home.glob(".watchkeep/sessions/*/transcript/*.json")))
        laptop.settle()
    finally:
        server.serve()
    on_disk = {file: file.read_text() for file in laptop.home.rglob("*.json")}
    assert "[masked" in str(on_disk)
    assert MADE_UP_KEY not in str(on_disk)

    laptop.transcript.unlink()
    queued, finished = laptop.queued(), laptop.session_id
    for _ in range(2):  # the second time, as if no answer had come back
        for file in queued:
            file.write_text(on_disk[file])
        laptop.session_id = "another"
        laptop.turn_end(), laptop.prompt()
        eventually(lambda: not laptop.queued())

    laptop.session_id = finished
    assert [run["state"] for run in laptop.runs] == ["done"]
    assert (len(laptop.steps()), laptop.entries("kind")) == (
        2,
        ["prompt", "tool_call", "tool_result"],
    )
    assert server.dev.get(f"{laptop.run_path}/briefing")["text"] == ""


def test_a_full_queue_gives_up_its_oldest_steps_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(bounds, "MOST_CONTROL_REPORTS", 2)
    spool = Spool(home.path("sessions", "claude-1"))
    for report in (
        {"steps": ["1"]},
        {"status": "done"},
        {"steps": ["2"]},
        {"steps": ["3"]},
        {"steps": ["4"]},
    ):
        spool.add(CONTROL, run="r", report=report)

    bounds.tidy()
    kept = [home.read_json(file)["report"].get("steps") for file in spool.waiting(CONTROL)]
    assert (kept, status.local_status().dropped) == ([None, ["3"], ["4"]], 2)


@pytest.mark.parametrize(("days", "shown"), [(29, 3), (31, 0)])
def test_a_loss_is_shown_for_thirty_days(tmp_path, monkeypatch, days, shown):
    monkeypatch.setenv("HOME", str(tmp_path))
    Spool(home.path("sessions", "claude-1")).add(CONTROL, run="r", report={"steps": ["1"]})
    note_dropped(3, reason="The queue was full.")
    then = time.time() - days * 86_400
    os.utime(home.path("dropped.json"), (then, then))

    bounds.tidy()
    assert status.local_status().dropped == shown


def test_an_answer_in_chunks_as_a_proxy_sends_it_is_read():
    chunked = (
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n{\r\n\r\n1;x\r\n}\r\n0\r\n\r\n"
    )
    with stand_in(chunked) as (url, _):
        assert post(url, b"{}", token="t", seconds=10)[::2] == (200, b"{\r\n}")


def test_the_hooks_copies_of_the_limits_are_true():
    limits = Limits()

    assert (limits.step_chars, limits.entry_chars, limits.key_chars) == (
        reporting.STEP_CHARS,
        reporting.PROMPT_CHARS,
        reporting.NAME_CHARS,
    )

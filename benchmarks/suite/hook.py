"""How long a tool call's hook keeps its agent waiting.

Each call is the installed command in a new process, timed from outside until it exits, against a
real server on loopback. Before each, the transcript grows by a tool call and its result.
"""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, Options
from benchmarks.rig.processes import clean_environment
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import ms, timed
from tests.server import WATCHKEEP
from tests.sessions.transcripts import claude_rows as rows

MOST_MILLISECONDS = 60
CALLS = 50
PAUSE_SECONDS = 0.1  # between hooks; a real agent leaves seconds


def measure(options: Options) -> Iterator[Figure]:
    with new_server() as server:
        home, token = server.folder / "laptop", server.tokens["laptop"]
        _run(home, "git", "init")
        _run(home, "git", "remote", "add", "origin", "git@example.com:acme/web.git")
        flags = ["--url", server.url, "--token", "--yes", "--harness", "claude"]
        _run(home, WATCHKEEP, "connect", *flags, content=token)
        floor: list[float] = []
        for _ in range(CALLS):
            timed(floor, _run, home, sys.executable, "-c", "")

        yield _figure("up", _hook_times(home), floor=floor)
        assert server.api(token).list("/repos/acme/web/runs", "step_count") == [CALLS // 2]
        server.process.send_signal(signal.SIGSTOP)
        try:
            yield _figure("hanging", _hook_times(home), floor=floor)
        finally:
            server.process.send_signal(signal.SIGCONT)
        server.stop()
        yield _figure("down", _hook_times(home), floor=floor)
        time.sleep(3)  # for the last background process


def _figure(state: str, times: list[float], *, floor: list[float]) -> Figure:
    return Figure(
        what=f"A tool call's hook, with the server {state}",
        result=ms(median(times)),
        beside=f"Python doing nothing: {ms(median(floor))}",
        target=f"{MOST_MILLISECONDS} ms at the median",
        met=median(times) <= MOST_MILLISECONDS,
    )


def _run(home: Path, *command: str | Path, content: str = "") -> None:
    environment = clean_environment(home)
    subprocess.run(
        command, input=content.encode(), cwd=home, env=environment, capture_output=True, check=True
    )


def _hook_times(home: Path) -> list[float]:
    transcript, times = home / f"{rows.SESSION}.jsonl", []
    for number in range(CALLS):
        call_id = f"toolu_{time.time_ns()}"
        command = f"pytest tests/test_cart.py -k case_{number // 2}"
        with transcript.open("ab") as stream:
            call = rows.assistant([rows.tool_use("Bash", call_id=call_id, command=command)])
            stream.write(rows.jsonl([call, rows.tool_result("1 passed\n" * 100, call_id=call_id)]))
        event = {
            "hook_event_name": "PostToolUse" if number % 2 else "PreToolUse",
            "session_id": rows.SESSION,
            "transcript_path": str(transcript),
            "cwd": str(home),
            "tool_name": "Bash",
            "tool_input": {"command": command},
        }
        timed(times, _run, home, WATCHKEEP, "hook", "claude", content=json.dumps(event))
        time.sleep(PAUSE_SECONDS)
    return times

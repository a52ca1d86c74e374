"""The connector as a process of its own: on a terminal, and in what it imports."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

from tests import CHECKOUT
from tests.sessions.transcripts.claude_rows import row, user, write_transcript

RUN = "import sys; from agents.connector.cli import main; sys.exit(main(sys.argv[1:]))"


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(
        [sys.executable, "-c", RUN, *arguments],
        cwd=CHECKOUT,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "120", "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        stdout=theirs,
        stderr=theirs,
    ):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other side has closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_shows_a_bar_and_takes_no_orders_from_names_or_titles(tmp_path):
    rows = [user("Hi"), row("custom-title", customTitle="[/bold] :smile: \x1b]0;owned\x07")]
    shown = on_a_terminal("import", write_transcript(tmp_path / "[red]\x1b[2J.jsonl", rows))
    assert "━" in shown
    assert "[red]?[2J.jsonl" in shown
    assert "[/bold] :smile: ?]0;owned?" in shown
    assert "Imported 1 session" in shown


def test_what_a_hook_needs_loads_only_the_standard_library():
    code = (
        "import agents.connector.cli, agents.connector.client, agents.connector.batches, "
        "sessions.transcripts.formats, sessions.transcripts.tool_calls"
    )
    subprocess.run([sys.executable, "-S", "-c", code], cwd=CHECKOUT, check=True)

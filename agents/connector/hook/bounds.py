"""Keeps what waits on disk within its bounds."""

import os
import shutil
import time
from contextlib import suppress

from agents.connector import home
from agents.connector.hook.sending import note_dropped
from agents.connector.hook.spool import CONTROL, LANES, TRANSCRIPT, Spool, all_waiting, bytes_in

MOST_TRANSCRIPT_BYTES = 100 * 2**20
MOST_CONTROL_REPORTS = 10_000
KEPT_SECONDS = 30 * 86_400  # as long as Claude Code keeps a transcript


def is_full() -> bool:
    return bytes_in(all_waiting(TRANSCRIPT)) > MOST_TRANSCRIPT_BYTES


def tidy() -> None:
    """Forget what is old, and past the bound the oldest steps. Endings and receipts are kept."""
    with suppress(FileNotFoundError), home.Lock(home.path("dropped.lock")):
        if _is_old(losses := home.path("dropped.json")):
            os.unlink(losses)

    for spool in Spool.every():
        if _is_old(spool.folder):
            if unsent := len(spool.waiting(*LANES)):
                note_dropped(unsent, reason="They could not be sent for 30 days.")
            shutil.rmtree(spool.folder, ignore_errors=True)

    dropped = 0
    for file in sorted(all_waiting(CONTROL), key=os.path.basename)[:-MOST_CONTROL_REPORTS]:
        with suppress(OSError, ValueError):
            if not home.read_json(file).get("report", {}).keys() & {"status", "delivered"}:
                os.unlink(file)
                dropped += 1
    if dropped:
        note_dropped(dropped, reason="The queue was full.")


def _is_old(path: str) -> bool:
    return time.time() - os.path.getmtime(path) > KEPT_SECONDS

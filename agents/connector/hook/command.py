"""Reads an event, replies and exits 0 whatever happens. A hook never blocks or breaks its agent."""

import _thread
import json
import os
import sys
import time

from agents.connector.enrolment import enrolment_for
from agents.connector.hook import background
from agents.connector.hook.attachment import Attachment
from agents.connector.hook.events import Event, Moment
from agents.connector.hook.harnesses import HARNESSES
from agents.connector.hook.link import Link
from agents.connector.hook.spool import Spool
from agents.connector.hook.steering import Steering

DEADLINE_SECONDS = 4.0
SHORT_DEADLINE_SECONDS = 1.3  # at an exit or an interruption: a person waits, and Codex allows 3


def main(argv: list[str]) -> int:
    deadline = _Deadline()
    try:
        _handle(argv, deadline)
    except Exception as error:
        print(
            f"watchkeep hook: {error}. The agent goes on. Try `watchkeep doctor`.", file=sys.stderr
        )
    sys.stderr.flush()
    os._exit(0)  # tidying the interpreter up would take longer than much of the work


def _handle(argv: list[str], deadline: "_Deadline") -> None:
    if len(argv) != 1 or argv[0] not in HARNESSES:
        raise ValueError(f"expected one of {', '.join(HARNESSES)}, and an event on standard input")
    harness = HARNESSES[argv[0]]
    event = Event(sys.stdin.buffer.read(), harness=harness)
    if event.moment == Moment.END or event.name == "Interrupt":
        deadline.at = time.monotonic() + SHORT_DEADLINE_SECONDS
    enrolment = enrolment_for(event.folder)
    if not (event.moment and enrolment.project):
        return

    # The network gets less time than the hook, which has to start the background in any case.
    link = deadline.link = Link(url=enrolment.url, token=enrolment.token, until=deadline.at - 0.5)
    spool = Spool.of(event, enrolment=enrolment)
    with Attachment(event, enrolment=enrolment, spool=spool, link=link) as attachment:
        steering = Steering(event, attachment)
        if reply := steering.reply():
            print(json.dumps(reply), flush=True)
        steering.send_receipts()
    if "id" in attachment.run:
        patience = min(1.0, deadline.at - time.monotonic() - 0.1) if steering.is_pause else 0
        background.start(event, spool=spool, patience=patience)


class _Deadline:
    """Ends the process when its time is up. A thread can, even while a DNS lookup hangs."""

    link: Link | None = None

    def __init__(self) -> None:
        self.at = time.monotonic() + DEADLINE_SECONDS
        _thread.start_new_thread(self._watch, ())

    def _watch(self) -> None:
        while time.monotonic() < self.at:
            time.sleep(0.1)
        try:
            if self.link and self.link.is_busy:
                self.link.note_silence()
        finally:
            os._exit(0)  # its report is on disk, or for a tool's step comes with the next event

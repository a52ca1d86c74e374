"""A session's folder below ~/.watchkeep/sessions: its state, its runs, and what waits to be sent.

    state.json        its server and what its hooks know, changed under state.lock
    run-ID.json       {"version", "project", "attach": the start's body, "id": the server's}
    stop-ID.json      that run's Stop, once any process has heard it
    quota.json        what its harness last said of the person's subscription
    control/*.json    {"run": ID, "report": {…}} for steps, receipts and statuses, oldest first
    transcript/*.json the same for entries and usage, so that a large upload delays no Stop

A report is written here before it is sent, and removed once the server has it.
"""

import os
import time
import zlib

from agents.connector import home
from agents.connector.enrolment import Enrolment
from agents.connector.hook.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

CONTROL, TRANSCRIPT = LANES = ("control", "transcript")
FORGOT_BRIEFING = "forgot-briefing.json"  # the background's note to the next hook
QUOTA = "quota.json"


class Spool:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.harness = os.path.basename(folder).partition("-")[0]

    @classmethod
    def of(cls, event: Event, *, enrolment: Enrolment) -> "Spool":
        readable = "".join(c for c in event.session_id[:64] if c.isascii() and c.isalnum())
        whose = f"{enrolment.url} {enrolment.project} {event.session_id}".encode(errors="replace")
        name = f"{event.harness.name}-{readable}-{zlib.crc32(whose):08x}"
        return cls(home.path("sessions", name))

    @classmethod
    def every(cls) -> "list[Spool]":
        return [cls(folder) for folder in _listing(home.path("sessions")) if os.path.isdir(folder)]

    def path(self, *names: str) -> str:
        return os.path.join(self.folder, *names)

    def read(self, name: str) -> "Json":
        """A file that a crash damaged reads as empty."""
        try:
            return home.read_json(self.path(name))
        except ValueError:
            return {}

    def write(self, name: str, content: "Json") -> None:
        home.write_json(self.path(name), content)

    def remove(self, name: str) -> bool:
        """Whether it was there."""
        try:
            os.unlink(self.path(name))
        except FileNotFoundError:
            return False
        return True

    def add_run(self, attach: "Json", *, project: str) -> str:
        """The run's local id is also the key that makes attaching it again harmless."""
        local_id = os.urandom(16).hex()
        attach = attach | {"idempotency_key": local_id}
        self.write(f"run-{local_id}.json", {"version": 1, "project": project, "attach": attach})
        return local_id

    def add(self, lane: str, *, run: str, report: "Json") -> str:
        key = f"{time.time_ns():020}-{os.getpid()}"
        name = os.path.join(lane, f"{key}.json")
        self.write(name, {"run": run, "report": report | {"key": key}})
        return self.path(name)

    def waiting(self, *lanes: str) -> list[str]:
        files = (file for lane in lanes for file in _listing(self.path(lane)))
        return [file for file in files if file.endswith(".json")]


def all_waiting(*lanes: str) -> list[str]:
    return [file for spool in Spool.every() for file in spool.waiting(*lanes)]


def bytes_in(files: list[str]) -> int:
    total = 0
    for file in files:
        try:
            total += os.path.getsize(file)
        except FileNotFoundError:
            pass  # just sent
    return total


def _listing(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except FileNotFoundError:
        return []

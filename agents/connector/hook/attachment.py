"""A session's current run, as its hooks know it, and their reports on it.

A run's phase is:

    live      at work, or waiting for its person
    halting   a Stop was heard, but the turn is not known to be over
    stopped   the Stop is confirmed; tools are refused until the next prompt
    ended     its harness exited, or it has had no run yet
"""

import os
import time

from agents.connector import home
from agents.connector.enrolment import Enrolment, enrolment_for, machine_id
from agents.connector.hook import injection, reporting, sending
from agents.connector.hook.events import Event, Moment
from agents.connector.hook.link import Link
from agents.connector.hook.spool import CONTROL, FORGOT_BRIEFING, Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

OPEN_PHASES = ("live", "halting")


class Attachment:
    """Use it in a `with`. A session's hooks may run together, so they take turns at its state."""

    def __init__(self, event: Event, *, enrolment: Enrolment, spool: Spool, link: Link) -> None:
        self._event, self._enrolment, self._spool, self._link = event, enrolment, spool, link
        self._lock = home.Lock(spool.path("state.lock"))
        self._disk_problem = ""
        # An agent can wander into another repository, whose branch and commits are not ours.
        is_ours = event.cwd == event.folder or enrolment_for(event.cwd).project == enrolment.project
        self.folder = event.cwd if is_ours else event.folder

    def __enter__(self) -> "Attachment":
        self._take_turn()
        event, known = self._event, self._state.setdefault("transcripts", [])
        place = {"url": self._enrolment.url, "project": self._enrolment.project, "cwd": self.folder}
        self._state |= {"version": 1, "last_event_at": time.time(), **place}
        # At a start, Gemini CLI may name a file that it throws away.
        if event.moment != Moment.START and event.text("transcript_path") not in ("", *known):
            known.append(event.text("transcript_path"))
        return self

    def __exit__(self, *_: object) -> None:
        self._end_turn()

    @property
    def run(self) -> "Json":
        run: Json = self._state.setdefault("run", {"phase": "ended"})
        return run

    @property
    def heard_stop(self) -> "Json":
        """The Stop, if any process on this machine has heard of one."""
        return sending.heard_stop(self._spool, run=self.run["id"])

    def begin(self) -> None:
        machine = {
            "key": machine_id(),
            "name": os.uname().nodename or "unnamed",
            "allow_messages": self._enrolment.allow_messages,
        }
        start = reporting.of_start(self._event) | {"machine": machine}
        local_id = self._spool.add_run(start, project=self._enrolment.project)
        self._state["run"] = {"id": local_id, "phase": "live", "briefed": "", "delivered": []}
        reporting.note_checkout(self.folder, self.run)

    def end(self, status: str) -> None:
        self.run["phase"] = "stopped" if status == "stopped" else "ended"
        self.report({"status": status})

    def report(self, news: "Json", *, brief: bool = False) -> "Json":
        """The server's answer. While it is away, that holds at most a Stop heard earlier."""
        run, only_now = self.run["id"], self._ask_for_briefing() if brief else {}
        news = news | reporting.changed_facts(self._event, self.run)
        # A bare question has nothing to keep, but it too waits its turn behind older reports.
        needs_place = news or self._spool.waiting(CONTROL)
        queued = sending.queue(self._spool, run=run, news=news) if needs_place else None
        self._end_turn()  # nobody waits for this hook's network
        try:
            answer = sending.exchange(
                self._spool,
                self._link,
                run=run,
                queued=queued,
                extra=only_now if queued else news | only_now,
            )
        finally:
            self._take_turn()
        if only_now and not answer:
            self.run["briefed"] = ""
        return answer | sending.heard_stop(self._spool, run=run)

    def warning(self) -> str:
        """Said once for each run that the server refuses, and for each spell of trouble."""
        if self._link.refusal and not self._disk_problem:
            was_said, self.run["refused"] = self.run.get("refused"), True
            return "" if was_said else f"Watchkeep is not watching this run. {self._link.refusal}"
        problem = self._disk_problem or (
            self._link.problem and f"{self._link.problem} Events wait on disk."
        )
        is_new = problem and not self._state.get("warned")
        if problem or self._link.was_needed:
            self._state["warned"] = bool(problem)
        # With no disk to remember that, it is said once for each prompt.
        is_repeat = self._disk_problem and self._event.moment != Moment.PROMPT
        return f"Watchkeep: {problem} Try `watchkeep doctor`." if is_new and not is_repeat else ""

    def _ask_for_briefing(self) -> "Json":
        run, is_prompt = self.run, self._event.moment == Moment.PROMPT
        is_whole = self._spool.remove(FORGOT_BRIEFING) or not run["briefed"]
        if not (is_whole or (is_prompt and run["briefed"] == "whole")):
            return {}
        run["briefed"] = "matched" if is_prompt else "whole"
        room = self._event.harness.most_bytes - injection.FRAME_BYTES
        return {"brief": {"most_bytes": room, "whole": is_whole}}

    def _take_turn(self) -> None:
        self._lock.acquire()
        if not self._disk_problem:  # otherwise what is in memory is newer
            self._state = self._spool.read("state.json")
            self._as_read = repr(self._state)

    def _end_turn(self) -> None:
        try:
            if repr(self._state) != self._as_read:
                self._spool.write("state.json", self._state)
        except OSError as error:  # a full disk must not turn Stop off
            self._disk_problem = f"Cannot write to {home.path()} ({error.strerror})."
        finally:
            self._lock.release()

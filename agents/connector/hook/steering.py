"""What each moment of a session reports, and what the agent is told in return."""

from agents.connector.hook import injection, reporting
from agents.connector.hook.attachment import OPEN_PHASES, Attachment
from agents.connector.hook.events import Event, Moment
from agents.connector.hook.harnesses import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]


class Steering:
    def __init__(self, event: Event, attachment: Attachment) -> None:
        self._event, self._harness, self._attachment = event, event.harness, attachment
        self._report = attachment.report
        self._receipts: Json = {}
        self._is_subagent = event.is_subagent or self._is_unmarked_subagent()

    @property
    def _run(self) -> "Json":
        """Read anew each time, since another hook may change it during a report."""
        return self._attachment.run

    def reply(self) -> Reply:
        reply: Reply = getattr(self, f"_on_{self._event.moment}")()
        warning = self._attachment.warning()
        return reply | {"systemMessage": warning} if warning else reply

    def send_receipts(self) -> None:
        """Only once the harness has the reply are "delivered", "stopped" and "Ran" true."""
        if self._receipts:
            self._report(self._receipts)

    @property
    def is_pause(self) -> bool:
        """No event may follow for a long time, so the transcript should be caught up now."""
        return self._event.moment in (Moment.TURN_END, Moment.END) or "status" in self._receipts

    def _on_start(self) -> Reply:
        is_compaction = self._event.text("source") == "compact"
        if self._is_subagent or (is_compaction and self._run["phase"] != "live"):
            return {}
        # If its harness left without a word, the run goes on, unless it was stopped meanwhile.
        is_resumed = not is_compaction and self._run["phase"] in OPEN_PHASES
        if is_resumed and self._report({}).get("stop"):
            self._attachment.end("stopped")
        if self._run["phase"] != "live":
            self._attachment.begin()
        self._run["briefed"] = ""
        answer = self._report({} if is_compaction else {"waiting": True}, brief=True)
        return self._tell(answer | {"messages": []})

    def _on_prompt(self) -> Reply:
        if self._is_subagent:
            return {}
        if self._event.prompt.startswith("<task-notification>"):  # the harness's, not a person's
            return self._stop({}) if self._run["phase"] in ("halting", "stopped") else {}
        if self._run["phase"] == "halting":
            self._attachment.end("stopped")
        if self._run["phase"] != "live":
            self._attachment.begin()
        self._run["delegations"] = 0
        news = reporting.of_prompt(self._event, self._run, folder=self._attachment.folder)
        answer = self._report(news, brief=True)
        if answer.get("status") == "stopped":  # confirmed before, though the disk did not keep that
            self._run["phase"] = "stopped"
            return self._on_prompt()
        return self._stop(answer) if answer.get("stop") else self._tell(answer)

    def _on_before_tool(self) -> Reply:
        """The step follows the reply, since only that decides whether the call runs."""
        event, folder = self._event, self._attachment.folder
        if (refusal := self._without_asking()) is None:
            answer = self._report({})
            refusal = self._stop(answer) if answer.get("stop") else {}
        if refusal:
            self._receipts |= reporting.of_refused_call(event, folder=folder)
        elif self._run["phase"] != "ended":
            self._receipts |= reporting.of_allowed_call(event, self._run, folder=folder)
        return refusal

    def _on_permission(self) -> Reply:
        if self._run["phase"] == "live":
            self._report({"waiting": True, "in_request": False})
        return {}

    def _on_after_tool(self) -> Reply:
        if (settled := self._without_asking()) is not None:
            return settled
        news = reporting.after_tool(self._event, self._run, folder=self._attachment.folder)
        is_listening = not self._is_subagent and self._harness.takes_text(self._event)
        answer = self._report(news, brief=is_listening)
        if answer.get("stop"):
            return self._stop(answer)
        return self._tell(answer) if is_listening else {}

    def _on_turn_end(self) -> Reply:
        if self._is_subagent or self._run["phase"] not in OPEN_PHASES:
            return {}
        answer = self._report({"waiting": True, "in_request": False})
        if answer.get("stop"):
            self._attachment.end("stopped")
            return {}
        if not (answer and self._harness.takes_follow_up(self._event)):
            return {}
        parts = self._take_messages(answer, room=self._harness.most_bytes - len(injection.QUESTION))
        if not self._run.get("asked") and reporting.changed_code(
            self._run, folder=self._attachment.folder
        ):
            self._run["asked"] = True
            parts.append(injection.QUESTION)
        if not parts:
            return {}
        self._receipts |= {"waiting": False, "in_request": True}
        return self._harness.follow_up(injection.wrapped(parts))

    def _on_end(self) -> Reply:
        if self._run["phase"] in OPEN_PHASES:
            self._attachment.end("stopped" if self._run["phase"] == "halting" else "done")
        return {}

    def _without_asking(self) -> Reply | None:
        """The reply to a tool's event when the run is over or stopped, which needs no server."""
        if "id" not in self._run:  # the hooks were added in the middle of this session
            self._attachment.begin()
        if self._run["phase"] == "ended":  # a straggler, after the harness's exit
            return {}
        heard = self._attachment.heard_stop
        return self._stop(heard) if heard or self._run["phase"] != "live" else None

    def _tell(self, answer: "Json") -> Reply:
        briefing = answer.get("briefing", "")
        room = self._harness.most_bytes - len(briefing.encode())
        parts = [briefing] if briefing else []
        parts += self._take_messages(answer, room=room, at_least_one=not briefing)
        return self._harness.inject(self._event, injection.wrapped(parts)) if parts else {}

    def _take_messages(self, answer: "Json", *, room: int, at_least_one: bool = True) -> list[str]:
        """As many as fit. The server offers the rest again at the next tool call."""
        texts: list[str] = []
        for message in answer.get("messages", ()):
            if message["id"] in self._run["delivered"]:  # its receipt is still on its way
                continue
            text = injection.message_text(message)
            room -= len(text.encode()) + injection.FRAME_BYTES
            if room < 0 and (texts or not at_least_one):
                break
            texts.append(text)
            self._run["delivered"] = [*self._run["delivered"][-200:], message["id"]]
            self._receipts.setdefault("delivered", []).append(message["id"])
        return texts

    def _stop(self, answer: "Json") -> Reply:
        ends_turn = self._harness.can_halt(self._event) and not self._is_subagent
        if self._run["phase"] != "stopped":
            self._run["phase"] = "stopped" if ends_turn else "halting"
            self._receipts |= {"status": "stopped"} if ends_turn else {}
        reason = injection.stop_reason(answer, is_prompt=self._event.moment == Moment.PROMPT)
        return self._harness.stop(self._event, reason)

    def _is_unmarked_subagent(self) -> bool:
        event, depth = self._event, self._run.get("delegations", 0)
        if event.moment not in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL):
            return False
        if event.tool and event.tool == self._harness.unmarked_subagents:
            change = 1 if event.moment == Moment.BEFORE_TOOL else -1
            self._run["delegations"] = max(0, depth + change)
            return False
        return bool(depth)

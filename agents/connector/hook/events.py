"""A harness's event, in the same words for every harness."""

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agents.connector.hook.harnesses import Harness


class Moment:
    START = "start"
    PROMPT = "prompt"
    BEFORE_TOOL = "before_tool"
    PERMISSION = "permission"
    AFTER_TOOL = "after_tool"
    TURN_END = "turn_end"
    END = "end"


class Event:
    """`moment` is empty for an event that means nothing to Watchkeep."""

    def __init__(self, content: bytes, *, harness: "Harness") -> None:
        try:
            payload = json.loads(content.decode(errors="replace").removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            payload = None
        if not isinstance(payload, dict) or not isinstance(payload.get("session_id"), str):
            raise ValueError("standard input holds no event with a session_id")
        self.payload: dict[str, Any] = payload
        self.harness = harness
        self.name = self.text("hook_event_name")
        self.session_id = self.text("session_id")[:150]
        self.cwd = self.text("cwd") or os.getcwd()
        # Where it was started decides. A session that wanders into an enrolled folder stays unseen.
        self.folder = os.environ.get(harness.folder_variable) or self.cwd
        self.tool = self.text("tool_name")
        self.arguments = payload.get("tool_input")
        self.is_subagent = bool(payload.get("agent_id"))
        self.moment = harness.moment_of(self)

    def text(self, field: str) -> str:
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    @property
    def response(self) -> "dict[str, Any]":
        value = self.payload.get("tool_response")
        return value if isinstance(value, dict) else {}

    @property
    def has_failed(self) -> bool:
        """Of a tool. Claude Code says so in the event, and Gemini CLI in the tool's response."""
        return "error" in self.payload or bool(self.response.get("error"))

    @property
    def prompt(self) -> str:
        """Without what hooks added to it."""
        return re.sub(
            r"(?s)<hook_context>.*?(?:</hook_context>|\Z)", "", self.text("prompt")
        ).strip()

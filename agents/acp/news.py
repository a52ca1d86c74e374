"""Turns an agent's stream of updates into the entries, steps and usage of a report."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from threading import RLock
from typing import Any

from agents.acp import calls, spending
from sessions.transcripts.cleaning import clean_entry_text, clean_label, drop_unstorable
from sessions.transcripts.commits import with_commits
from sessions.transcripts.fields import JsonObject, object_at, objects_at, text_at
from sessions.transcripts.records import Entry, EntryKind
from sessions.transcripts.steps import step_for
from workspaces.limits import Limits

SPEECH_CHARS = 1_000_000  # far more than an entry holds, so that a secret is masked whole
REMEMBERED_CALLS = 200
DEEPEST_VALUE = 30

_LIMITS = Limits()
_CALL_WORDS = ("kind", "status")  # the protocol's own, which are never shown
_SPEECH: dict[str, EntryKind] = {
    "agent_message_chunk": "message",
    "agent_thought_chunk": "thinking",
}


@dataclass(frozen=True, slots=True)
class News:
    """In the shapes of the report call. An item replaces an earlier one with the same key."""

    entries: list[JsonObject]
    steps: list[str]
    usage: list[JsonObject]

    def __bool__(self) -> bool:
        return bool(self.entries or self.steps or self.usage)


@dataclass(slots=True)
class _Speech:
    entry: Entry
    message_id: str
    chunks: list[str] = field(default_factory=list)
    length: int = 0


@dataclass(slots=True)
class _Call:
    entry: Entry
    fields: JsonObject = field(default_factory=dict)
    mcp_tool: str = ""
    has_step: bool = False
    has_diff: bool = False
    is_over: bool = False


class Recorder:
    """One thread tells it what happens, and any other takes the news."""

    def __init__(self, *, prefix: str, mask: Callable[[str], str]) -> None:
        self.cwd = self.agent = self.model = ""
        self._prefix, self._mask = prefix, mask
        self._lock, self._numbers = RLock(), count(1)
        self._entries: dict[str, JsonObject] = {}
        self._steps: list[str] = []
        self._usage: dict[str, JsonObject] = {}
        self._speech: _Speech | None = None
        self._calls: dict[str, _Call] = {}
        self._commits: JsonObject = {}
        self._planned: set[str] = set()
        self._reply = ""
        self._spent: JsonObject = {"key": f"{prefix}:0"}  # by the latest turn
        self._dollars = 0.0

    def clean(self, text: str) -> str:
        return self._mask(drop_unstorable(text))

    def cleaned(self, value: Any, depth: int = 0) -> Any:
        """Masked before it is written as JSON or as a diff, either of which would disguise it."""
        match value:
            case str():
                return self.clean(value)
            case dict() | list() if depth > DEEPEST_VALUE:
                return "…"
            case dict():
                return {self.clean(k): self.cleaned(v, depth + 1) for k, v in value.items()}
            case list():
                return [self.cleaned(item, depth + 1) for item in value]
        return value

    def take(self) -> News:
        with self._lock:
            news = News([*self._entries.values()], self._steps, [*self._usage.values()])
            self._entries, self._steps, self._usage = {}, [], {}
        return news

    def begin_turn(self) -> None:
        with self._lock:
            self.flush()
            self._reply, self._spent = "", {"key": self._key()}

    def end_turn(self, response: JsonObject) -> str:
        """Count the turn's tokens, and give its last message."""
        with self._lock:
            self.flush()
            if model := spending.model_in(response):
                self._spent["model"] = self._label(model)
            if tokens := spending.tokens_in(response, agent=self.agent):
                self._spend(tokens)
            return self._reply

    def update(self, update: JsonObject) -> None:
        with self._lock:
            match text_at(update, "sessionUpdate"):
                case kind if kind in _SPEECH:
                    self._hear(update, kind=_SPEECH[kind])
                case "tool_call" | "tool_call_update":
                    self._follow_call(update)
                case "plan":
                    self._follow_plan(objects_at(update, "entries"))
                case "usage_update":
                    self._follow_cost(spending.dollars_in(update))
                case "user_message_chunk":  # our own words, which hold the briefing
                    self.flush()

    def asked_about(self, call: JsonObject) -> None:
        """A call that the agent asks permission for is about to run. It may not have told of it."""
        with self._lock:
            known = self._calls.get(text_at(call, "toolCallId"))
            told = {
                name: value for name, value in call.items() if not known or name not in known.fields
            }
            start = {"toolCallId": call.get("toolCallId"), "status": "in_progress"}
            self._follow_call(told | start)

    def event(self, text: str) -> None:
        with self._lock:
            self._add(replace(self._new_entry("event"), text=text))

    def flush(self) -> None:
        """Make an entry of what is being said. Until then a secret may be only half there."""
        with self._lock:
            speech, self._speech = self._speech, None
            if speech and (text := self.clean("".join(speech.chunks)).strip()):
                self._add(replace(speech.entry, text=text))
                if speech.entry.kind == "message" and not speech.entry.subagent:
                    self._reply = text

    def _hear(self, update: JsonObject, *, kind: EntryKind) -> None:
        if not (text := text_at(object_at(update, "content"), "text")):
            return
        message_id, speech = text_at(update, "messageId"), self._speech
        if object_at(update, "_meta").get("reset") is True:  # Gemini CLI starts its answer again
            speech = None
        if not speech or (speech.entry.kind, speech.message_id) != (kind, message_id):
            self.flush()
            speech = self._speech = _Speech(self._new_entry(kind, update), message_id)
        if speech.length < SPEECH_CHARS:
            speech.chunks.append(text)
            speech.length += len(text)

    def _follow_call(self, update: JsonObject) -> None:
        call = self._call_for(update)
        call.fields |= {
            name: value if name in _CALL_WORDS else self.cleaned(value)
            for name, value in update.items()
            if value
        }
        status = text_at(call.fields, "status")
        call.is_over = status in ("completed", "failed")
        # A later update may retitle the call, or put its result in the place of its diff.
        call.mcp_tool = call.mcp_tool or calls.mcp_tool(call.fields)
        if not call.has_diff or calls.diffs_in(update):
            self._describe(call, is_known=status != "pending" or "rawInput" in call.fields)
        if call.is_over:
            result = replace(
                call.entry,
                kind="tool_result",
                key=f"{call.entry.key}:result",
                text=calls.result_text(call.fields),
                at=_now(),
                is_error=status == "failed",
            )
            self._add(result)

    def _call_for(self, update: JsonObject) -> _Call:
        call_id = text_at(update, "toolCallId")
        call = self._calls.pop(call_id, None)
        if not call or (call.is_over and update.get("sessionUpdate") == "tool_call"):
            self.flush()
            entry = self._new_entry("tool_call", update)
            call = _Call(replace(entry, call_id=entry.key))
        self._calls[call_id] = call
        if len(self._calls) > REMEMBERED_CALLS:
            # An open call is kept, or its result would lose the name that makes it members-only.
            self._calls.pop(
                next((id_ for id_, old in self._calls.items() if old.is_over), ""), None
            )
        return call

    def _describe(self, call: _Call, *, is_known: bool) -> None:
        arguments: calls.Arguments
        if call.mcp_tool:
            tool, arguments = call.mcp_tool, calls.mcp_arguments(call.fields)
        else:
            tool, arguments = calls.tool_and_arguments(call.fields, cwd=self.cwd)
        call.has_diff = bool(calls.diffs_in(call.fields))
        entry = replace(call.entry, tool=self._label(tool), text=calls.as_text(arguments))
        if entry != call.entry:
            call.entry = entry
            self._add(entry)
        if is_known and not call.has_step:
            call.has_step = True
            self._step(step_for(tool=tool, arguments=arguments))

    def _follow_plan(self, items: list[JsonObject]) -> None:
        under_way = [text_at(i, "content") for i in items if i.get("status") == "in_progress"]
        for text in under_way:
            if text not in self._planned:
                self._step(self.clean(text))
        self._planned = set(under_way)

    def _follow_cost(self, dollars: float | None) -> None:
        if dollars is not None and dollars != self._dollars:
            # A total that falls has been started again.
            more = dollars - self._dollars if dollars > self._dollars else dollars
            self._dollars = dollars
            self._spend({"cost_usd": round(self._spent.get("cost_usd", 0) + more, 8)})

    def _spend(self, amounts: JsonObject) -> None:
        self._spent |= amounts
        self._usage[self._spent["key"]] = {"model": self._label(self.model)} | self._spent

    def _new_entry(self, kind: EntryKind, update: JsonObject | None = None) -> Entry:
        parent = text_at(object_at(update or {}, "_meta", "claudeCode"), "parentToolUseId")
        return Entry(kind, "", key=self._key(), at=_now(), subagent=self._label(parent) or None)

    def _add(self, entry: Entry) -> None:
        for made in with_commits(entry, state=self._commits):
            text = clean_entry_text(kind=made.kind, text=made.text, limit=_LIMITS.entry_chars)
            fields = asdict(replace(made, text=text)).items()
            self._entries[made.key] = {name: value for name, value in fields if value is not None}

    def _step(self, text: str) -> None:
        if step := clean_label(text, limit=_LIMITS.step_chars):
            self._steps.append(step)

    def _key(self) -> str:
        return f"{self._prefix}:{next(self._numbers)}"

    def _label(self, text: str) -> str:
        return clean_label(self.clean(text), limit=_LIMITS.key_chars)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")

"""Turns an agent's stream of updates into the entries, steps and usage of a report."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from threading import Event, RLock
from typing import Any

from agents.acp import spending
from agents.acp.calls import Call
from agents.acp.meter import Meter
from agents.acp.offers import model_choice
from sessions.transcripts.cleaning import clean_entry_text, clean_label, drop_unstorable
from sessions.transcripts.commits import with_commits
from sessions.transcripts.fields import JsonObject, object_at, objects_at, text_at
from sessions.transcripts.records import Entry, EntryKind
from sessions.transcripts.steps import step_for
from workspaces.limits import Limits

SPEECH_CHARS = 1_000_000  # far more than an entry holds, so that a secret is masked whole
REMEMBERED_CALLS = 20  # that are over, since a better diff may follow the result
DEEPEST_VALUE = 30

_LIMITS = Limits()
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
    context: dict[str, int] = field(default_factory=dict)  # as diagnostics, when it has changed
    is_speaking: bool = False

    def __bool__(self) -> bool:
        return bool(self.entries or self.steps or self.usage)


@dataclass(frozen=True, slots=True)
class Draft:
    """A message so far. It is not masked, as a secret may be only half there."""

    key: str  # of the entry that it becomes
    text: str


@dataclass(slots=True)
class _Speech:
    entry: Entry
    message_id: str
    chunks: list[str] = field(default_factory=list)
    length: int = 0


@dataclass(slots=True)
class _Followed:
    call: Call
    entry: Entry
    has_step: bool = False


class Recorder:
    """One thread tells it what happens, and any other takes the news."""

    def __init__(self, *, prefix: str, mask: Callable[[str], str]) -> None:
        self.cwd = self.agent = self.model = ""
        self.meter = Meter()
        self.has_spoken = Event()  # set by each chunk of a message
        self._prefix, self._mask = prefix, mask
        self._context: dict[str, int] = {}
        self._lock, self._numbers = RLock(), count(1)
        self._entries: dict[str, JsonObject] = {}
        self._steps: list[str] = []
        self._usage: dict[str, JsonObject] = {}
        self._speech: _Speech | None = None
        self._calls: dict[str, _Followed] = {}
        self._commits: JsonObject = {}
        self._planned: set[str] = set()
        self._reply = ""
        self._turn_key = f"{prefix}:0"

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
            entries, usage = [*self._entries.values()], [*self._usage.values()]
            news = News(entries, self._steps, usage, self._context, self._speech is not None)
            self._entries, self._steps, self._usage, self._context = {}, [], {}, {}
        return news

    def draft(self) -> Draft | None:
        with self._lock:
            speech = self._speech
            if speech is None or speech.entry.kind != "message" or speech.entry.subagent:
                return None
            return Draft(speech.entry.key, drop_unstorable("".join(speech.chunks)))

    def begin_turn(self) -> None:
        with self._lock:
            self.flush()
            self._reply, self._turn_key = "", self._key()
            self.meter.begin_turn()

    def end_turn(self, response: JsonObject) -> str:
        """Count the turn's tokens, and give its last message."""
        with self._lock:
            self.flush()
            self.meter.end_turn(spending.tokens_in(response, agent=self.agent))
            self._report_usage()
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
                    if self.meter.follow(spending.dollars_in(update)):
                        self._report_usage()
                    self._context = spending.context_in(update)
                case "config_option_update":
                    self.model = model_choice(update).current or self.model
                case "user_message_chunk":  # our own words, which hold the briefing
                    self.flush()

    def asked_about(self, call: JsonObject) -> Entry:
        """A call that the agent asks permission for is about to run. It may not have told of it."""
        with self._lock:
            call_id = text_at(call, "toolCallId")
            if call_id in self._calls:  # a request may word it for a dialogue, and more poorly
                call = {"toolCallId": call_id, "_meta": call.get("_meta")}
            self._follow_call(call | {"status": "in_progress"})
            return self._calls[call_id].entry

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
            self.has_spoken.set()

    def _follow_call(self, update: JsonObject) -> None:
        followed = self._followed(update)
        call = followed.call
        call.absorb(update)
        tool, arguments = call.tool_and_arguments()
        text = (
            json.dumps(arguments, ensure_ascii=False) if isinstance(arguments, dict) else arguments
        )
        entry = replace(followed.entry, tool=self._label(tool), text=text)
        if entry != followed.entry:
            followed.entry = entry
            self._add(entry)
        # A pending call's arguments may be still to come.
        if not followed.has_step and (call.status != "pending" or _refines(update)):
            followed.has_step = True
            self._step(step_for(tool=tool, arguments=arguments))
        if call.is_over:
            result = replace(entry, kind="tool_result", key=f"{entry.key}:result", at=_now())
            self._add(replace(result, text=call.result(), is_error=call.has_failed))

    def _followed(self, update: JsonObject) -> _Followed:
        call_id = text_at(update, "toolCallId")
        known = self._calls.get(call_id)
        if known and not (known.call.is_over and update.get("sessionUpdate") == "tool_call"):
            return known
        self.flush()
        # An open call is never forgotten, or its result would lose the name that hides it.
        over = [id_ for id_, followed in self._calls.items() if followed.call.is_over]
        for id_ in over[:-REMEMBERED_CALLS]:
            del self._calls[id_]
        entry = self._new_entry("tool_call", update)
        call = Call(cwd=self.cwd, clean=self.cleaned)
        self._calls[call_id] = _Followed(call, replace(entry, call_id=entry.key))
        return self._calls[call_id]

    def _follow_plan(self, items: list[JsonObject]) -> None:
        under_way = [text_at(i, "content") for i in items if i.get("status") == "in_progress"]
        for text in under_way:
            if text not in self._planned:
                self._step(self.clean(text))
        self._planned = set(under_way)

    def _report_usage(self) -> None:
        for index, (model, spent) in enumerate(self.meter.usage()):
            key = f"{self._turn_key}:{index}" if index else self._turn_key
            self._usage[key] = {"key": key, "model": self._label(model or self.model), **spent}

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


def _refines(update: JsonObject) -> bool:
    """Claude fills a call's arguments in, and then runs it without a change of status."""
    return update.get("sessionUpdate") == "tool_call_update" and bool(update.get("rawInput"))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")

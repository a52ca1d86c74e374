"""Counts what an import did, as the server counts it: each entry and each request once."""

from collections import Counter
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from agents.connector.answers import Response
from sessions.transcripts.fields import count_at, text_at

TOKEN_KINDS = ("input", "cache_write", "cache_read", "output")

# Entries and requests are remembered by the hash of their id, since a file can hold millions.
TokensByRequest = dict[int, tuple[int, ...]]


@dataclass(slots=True)
class SessionTally:
    title: str
    url: str = ""
    is_recorded: bool = False
    is_new: bool = False
    entry_count: int = 0  # on the server
    files: int = 0
    tool_calls: int = 0
    entries: set[int] = field(default_factory=set)
    tokens: TokensByRequest = field(default_factory=dict)
    gaps: dict[str, dict[str, int]] = field(default_factory=dict)

    def count(self, body: dict[str, Any], *, response: Response | None) -> None:
        """Count a body that the server accepted, or that a dry run would have sent."""
        self.is_recorded = True
        self.title = body.get("title", self.title)
        self.gaps |= body.get("gaps", {})
        for entry in body["entries"]:
            if (key := hash(entry["key"])) not in self.entries:
                self.entries.add(key)
                self.tool_calls += entry["kind"] == "tool_call"
        for usage in body["usage"]:
            request = hash(usage.get("request_id") or (body["key"], usage["key"]))
            _keep_largest(self.tokens, request=request, counts=tuple(map(usage.get, TOKEN_KINDS)))
        if response:
            self.is_new |= response.status == HTTPStatus.CREATED
            self.title = text_at(response.body, "title") or self.title
            self.url = text_at(response.body, "url")
            self.entry_count = count_at(response.body, "entry_count")

    def line(self) -> str:
        title = self.title if len(self.title) <= 60 else self.title[:59] + "…"
        sent = _some(len(self.entries), "entry", "entries") if self.files else "nothing new"
        return f"{title} ({sent}) {self.url}".strip()


@dataclass(slots=True)
class Tally:
    sessions: int = 0
    new_sessions: int = 0
    files: int = 0
    entries: int = 0
    tool_calls: int = 0
    failures: int = 0
    tokens: TokensByRequest = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    gaps: Counter[str] = field(default_factory=Counter)
    advice: list[str] = field(default_factory=list)

    def add(self, session: SessionTally) -> None:
        self.sessions += 1
        self.new_sessions += session.is_new
        self.files += session.files
        self.entries += len(session.entries)
        self.tool_calls += session.tool_calls
        for request, counts in session.tokens.items():
            _keep_largest(self.tokens, request=request, counts=counts)
        for gaps in session.gaps.values():
            self.gaps.update(gaps)

    def summary(self, *, dry_run: bool) -> list[str]:
        if self.sessions:
            lines = self._totals(dry_run=dry_run)
        elif self.skipped:
            nothing = "Would import nothing." if dry_run else "Imported nothing."
            lines = [nothing, f"Skipped: {_listed(self.skipped)}."]
        else:
            return []
        if self.failures:
            lines.append(f"Failed: {_some(self.failures, 'path', 'paths')}.")
        return lines + self.advice

    def _totals(self, *, dry_run: bool) -> list[str]:
        sessions = _some(self.sessions, "session", "sessions")
        opening = f"Would import {sessions}" if dry_run else f"Imported {sessions}"
        if not dry_run:
            opening += f" ({self.new_sessions:,} new)"
        tokens = (
            f"{sum(counts[index] for counts in self.tokens.values()):,} {kind.replace('_', ' ')}"
            for index, kind in enumerate(TOKEN_KINDS)
        )
        return [
            f"{opening} from {_some(self.files, 'file', 'files')}: "
            f"{_some(self.entries, 'entry', 'entries')}, "
            f"{_some(self.tool_calls, 'tool call', 'tool calls')}.",
            f"Tokens: {', '.join(tokens)}.",
            f"Skipped: {_listed(self.skipped)}.",
            f"Not understood or left out: {_listed(self.gaps)}.",
        ]


def _keep_largest(tokens: TokensByRequest, *, request: int, counts: tuple[int, ...]) -> None:
    earlier = tokens.get(request)
    tokens[request] = tuple(map(max, earlier, counts)) if earlier else counts


def _some(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _listed(counts: Counter[str]) -> str:
    return (
        ", ".join(f"{reason} ({count:,})" for reason, count in sorted(counts.items())) or "nothing"
    )

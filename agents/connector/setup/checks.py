"""Checks one harness for doctor: its entries, the program that they name, and its last event."""

import os
import shlex
import time
import tomllib
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from agents.connector.setup.harnesses import Harness, is_installed
from agents.connector.setup.settings import files, json_spans
from agents.connector.setup.settings.changes import entries_in, is_toml
from agents.connector.setup.settings.entries import MCP, NAME, Entry
from agents.connector.setup.settings.receipts import read_receipts
from agents.connector.terminal.failures import Failure
from agents.connector.terminal.output import ago, with_tilde

CODEX_APPROVAL = (
    "Codex skips hooks until you approve them: start codex, type /hooks and trust Watchkeep's."
)
GEMINI_TRUST = "Start gemini in a connected repository, and trust the folder, or it runs no hooks."


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "problem"]
    text: str
    fix: str = ""


def check_harness(harness: Harness, *, last_event: float | None) -> Iterator[Finding]:
    title, connect = harness.title, f"Run `watchkeep connect --harness {harness.name}`."
    try:
        settings, entries = _read_all(harness)
    except Failure as failure:
        yield Finding("problem", f"{title}: {failure}", "Correct the file.")
        return
    if not entries and harness.hooks_file not in read_receipts():
        if is_installed(harness):
            yield Finding("note", f"{title} is installed but not connected.", connect)
        return
    problems = [Finding("problem", text, connect) for text in _gaps(harness, entries, settings)]
    problems += _obstacles(harness, settings, entries)
    yield from problems or [Finding("ok", f"{title} has the hooks and the MCP server.")]
    yield _last_event(harness, at=last_event)


def obstacles_to_hooks(harness: Harness) -> list[Finding]:
    """What in the person's own settings keeps the harness from running any hook."""
    return list(_obstacles(harness, *_read_all(harness)))


def _read_all(harness: Harness) -> tuple[dict[str, Any], list[Entry]]:
    settings: dict[str, Any] = {}
    entries: list[Entry] = []
    for path in dict.fromkeys([harness.mcp_file, harness.hooks_file]):
        with files.naming_problems(path):
            text = files.read_text(path)
            settings |= tomllib.loads(text) if is_toml(path) else json_spans.parse(text)
            entries += entries_in(text, path=path)
    return settings, entries


def _obstacles(
    harness: Harness, settings: dict[str, Any], entries: list[Entry]
) -> Iterator[Finding]:
    if switch := _switch_that_is_off(settings, entries):
        text = f"{harness.title} has its hooks turned off by {switch}."
        yield Finding("problem", text, "Remove that from its user settings.")
    hooks = files.read_text(harness.hooks_file)
    if not harness.reads_comments and json_spans.without_comments(hooks) != hooks:
        text = f"{harness.title} runs no hooks while {with_tilde(harness.hooks_file)} has comments."
        yield Finding("problem", text, "Remove the comments.")


def _gaps(harness: Harness, entries: list[Entry], settings: dict[str, Any]) -> Iterator[str]:
    purposes = {entry.purpose for entry in entries}
    if missing := [event for event in harness.timeouts if event not in purposes]:
        yield f"{harness.title} has no hook for {', '.join(missing)}."
    servers = settings.get("mcpServers") or settings.get("mcp_servers")
    if MCP not in purposes and not (isinstance(servers, dict) and NAME in servers):
        yield f"{harness.title} does not have the MCP server."
    for program in sorted({entry.words[0] for entry in entries}):
        if not os.access(program, os.X_OK):
            yield f"{harness.title} calls {with_tilde(program)}, which is gone or cannot be run."


def _switch_that_is_off(settings: dict[str, Any], entries: list[Entry]) -> str:
    commands = [shlex.join(entry.words) for entry in entries]
    match settings:
        case {"disableAllHooks": True}:
            return "disableAllHooks"
        case {"hooksConfig": {"enabled": False}}:
            return "hooksConfig.enabled"
        case {"hooksConfig": {"disabled": list(names)}} if any(name in commands for name in names):
            return "hooksConfig.disabled"
        case {"features": {"hooks": False}}:
            return "features.hooks"
    return ""


def _last_event(harness: Harness, *, at: float | None) -> Finding:
    if at is not None:
        return Finding("ok", f"{harness.title} last sent an event {ago(seconds=time.time() - at)}.")
    text = f"No event has arrived from {harness.title}."
    if harness.name == "codex":
        return Finding("problem", text, CODEX_APPROVAL)
    if harness.name == "gemini":
        return Finding("note", text, GEMINI_TRUST)
    return Finding("note", text, f"Start {harness.name} in a connected repository.")

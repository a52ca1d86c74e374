"""The harnesses that can be connected: where their user settings are, and which hooks they get."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from agents.connector.setup.versions import ask_version, is_at_least

HOOK_SECONDS = 10
CLAUDE_WITH_INTERRUPT = "2.1.358"  # the earliest in which the event was seen


class Harness(NamedTuple):
    name: str  # also the name of its program, and the argument of `watchkeep hook`
    title: str
    folder: Path
    hooks_file: Path
    mcp_file: Path
    timeouts: dict[str, int]  # for each event, in the harness's own unit
    reads_comments: bool = False  # in its hooks file


def known_harnesses() -> dict[str, Harness]:
    return {harness.name: harness for harness in (_claude_code(), _codex(), _gemini_cli())}


def is_installed(harness: Harness) -> bool:
    """An editor's extension has the settings folder without putting a program on the PATH."""
    return bool(shutil.which(harness.name)) or harness.folder.is_dir()


def as_installed(harness: Harness) -> Harness:
    """With an event that only newer versions have. An older one calls its settings invalid."""
    if harness.name == "claude" and is_at_least(ask_version(harness.name), CLAUDE_WITH_INTERRUPT):
        return harness._replace(timeouts=harness.timeouts | {"Interrupt": HOOK_SECONDS})
    return harness


def _claude_code() -> Harness:
    moved = _folder_in("CLAUDE_CONFIG_DIR")
    folder = moved or Path.home() / ".claude"
    events = (
        *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
        *("PermissionRequest", "Notification", "Stop", "StopFailure", "SessionEnd"),
    )
    return Harness(
        name="claude",
        title="Claude Code",
        folder=folder,
        hooks_file=folder / "settings.json",
        mcp_file=(moved or Path.home()) / ".claude.json",
        timeouts=dict.fromkeys(events, HOOK_SECONDS),
    )


def _codex() -> Harness:
    folder = _folder_in("CODEX_HOME") or Path.home() / ".codex"
    events = (
        *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
        *("PermissionRequest", "Stop"),
    )
    return Harness(
        name="codex",
        title="Codex",
        folder=folder,
        hooks_file=folder / "hooks.json",
        mcp_file=folder / "config.toml",
        # Codex warns at every start if either of the last two asks for more than 3 seconds.
        timeouts=dict.fromkeys(events, HOOK_SECONDS) | {"Interrupt": 3, "SessionEnd": 3},
    )


def _gemini_cli() -> Harness:
    folder = (_folder_in("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    events = (
        *("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "Notification"),
        *("AfterAgent", "SessionEnd"),
    )
    return Harness(
        name="gemini",
        title="Gemini CLI",
        folder=folder,
        hooks_file=folder / "settings.json",
        mcp_file=folder / "settings.json",
        timeouts=dict.fromkeys(events, HOOK_SECONDS * 1000),
        reads_comments=True,
    )


def _folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).absolute() if value else None

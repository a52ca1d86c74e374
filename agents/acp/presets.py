"""The agents that Watchkeep knows, and what each needs to run unattended in a new HOME."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from agents.acp.errors import AgentError

Launch = tuple[list[str], dict[str, str]]  # more arguments, and more environment


@dataclass(frozen=True, slots=True)
class Preset:
    label: str
    command: tuple[str, ...]
    install: str
    keys: tuple[str, ...]  # any one of these variables is enough
    prepare: Callable[[str, Mapping[str, str], Path], Launch]


def launch(preset: Preset, *, model: str, environment: Mapping[str, str], home: Path) -> Launch:
    """Write settings into the agent's new HOME. A variable that people have set is left to them."""
    arguments, more = preset.prepare(model, environment, home)
    return arguments, {name: value for name, value in more.items() if name not in environment}


def _gemini(model: str, environment: Mapping[str, str], home: Path) -> Launch:
    is_vertex = environment.get("GOOGLE_GENAI_USE_VERTEXAI") == "true"
    settings = {
        "security": {"auth": {"selectedType": "vertex-ai" if is_vertex else "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        # Its terminal wraps long lines, and a secret that is broken in two would not be masked.
        "tools": {"shell": {"enableInteractiveShell": False}},
    }
    _write(home, ".gemini/settings.json", json.dumps(settings))
    return [f"--model={model}"] if model else [], {
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",  # or it starts Node twice
        "GEMINI_SANDBOX": "false",
        "NO_BROWSER": "true",
    }


def _opencode(model: str, environment: Mapping[str, str], home: Path) -> Launch:
    settings = {"autoupdate": False, "share": "disabled"}
    _write(home, ".config/opencode/opencode.json", json.dumps(settings))
    return [], {"OPENCODE_DISABLE_AUTOUPDATE": "1"}


def _codex(model: str, environment: Mapping[str, str], home: Path) -> Launch:
    lines = [
        *([f"model = {json.dumps(model, ensure_ascii=False)}"] if model else []),
        "check_for_update_on_startup = false",
        'cli_auth_credentials_store = "ephemeral"',
        "analytics.enabled = false",
        "features.plugins = false",
    ]
    _write(home, ".codex/config.toml", "\n".join(lines))
    return [], {"INITIAL_AGENT_MODE": "agent-full-access", "NO_BROWSER": "1"}


def _claude(model: str, environment: Mapping[str, str], home: Path) -> Launch:
    _write(home, ".claude/settings.json", json.dumps({"sandbox": {"enabled": False}}))
    return [], ({"ANTHROPIC_MODEL": model} if model else {}) | {
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "NO_BROWSER": "1",
    }


def _write(home: Path, name: str, text: str) -> None:
    """A project's commands may have run in this HOME already, so no link in it is followed."""
    path = home.resolve() / name
    if path.resolve() != path:
        raise AgentError(f"The agent's settings cannot be written, as ~/{name} is behind a link.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_text(f"{text}\n", encoding="utf-8")
    except OSError as error:
        raise AgentError(f"~/{name} cannot be written: {error.strerror}.") from error


PRESETS = {
    "gemini": Preset(
        label="Gemini CLI",
        command=("gemini", "--acp"),
        install="npm install -g @google/gemini-cli",
        keys=("GEMINI_API_KEY",),
        prepare=_gemini,
    ),
    "opencode": Preset(
        label="OpenCode",
        command=("opencode", "acp"),
        install="npm install -g opencode-ai",
        keys=("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "OPENCODE_API_KEY"),
        prepare=_opencode,
    ),
    "codex": Preset(
        label="Codex",
        command=("codex-acp",),
        install="npm install -g @agentclientprotocol/codex-acp",
        keys=("OPENAI_API_KEY", "CODEX_API_KEY"),
        prepare=_codex,
    ),
    "claude": Preset(
        label="Claude",
        command=("claude-agent-acp",),
        install="npm install -g @agentclientprotocol/claude-agent-acp",
        keys=("ANTHROPIC_API_KEY",),
        prepare=_claude,
    ),
}

"""What an event has to report. All text is masked here, before any of it is queued."""

import os
import re
import time

from agents.connector.checkout import find_checkout
from agents.connector.hook.events import Event
from sessions.own_tools import own_tool
from sessions.transcripts.steps import attempt_for, changes_files, step_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

# As in workspaces.limits, which is too slow to import here.
STEP_CHARS = 240
PROMPT_CHARS = 64_000
NAME_CHARS = 200


def now() -> str:
    seconds = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f"{seconds % 1:.6f}"[1:] + "Z"


def masked(text: str, *, limit: int) -> str:
    from workspaces.text.secrets import mask_and_cut

    storable = text.replace("\0", "").encode(errors="ignore").decode()
    return mask_and_cut(storable, limit=limit)


def of_start(event: Event) -> "Json":
    return {
        "harness": event.harness.name,
        "session_key": f"{event.harness.name}:{event.session_id}",
        "model": event.text("model")[:NAME_CHARS],
        "started_at": now(),
    }


def of_prompt(event: Event, run: "Json", *, folder: str) -> "Json":
    prompt = masked(event.prompt, limit=PROMPT_CHARS)
    if "tree" not in run:
        run["tree"] = _tree_digest(folder)
    step = masked(f"Was asked: {prompt}", limit=STEP_CHARS)
    return {"prompt": prompt, "steps": [step], "waiting": False, "in_request": True}


def of_allowed_call(event: Event, run: "Json", *, folder: str) -> "Json":
    run["announced"] = [*run.get("announced", [])[-50:], _call_name(event)]
    return {"steps": [_step(event, folder=folder)], "in_request": False, "calls": _own_calls(event)}


def of_refused_call(event: Event, *, folder: str) -> "Json":
    places = _places(event, folder=folder)
    attempt = attempt_for(tool=event.tool, arguments=event.arguments, places=places)
    return {
        "steps": [_as_shown(f"Refused, because of the Stop: {attempt}", event)],
        "in_request": False,
    }


def after_tool(event: Event, run: "Json", *, folder: str) -> "Json":
    news: Json = {"waiting": False, "in_request": True}
    if event.tool:
        run["used_tools"] = True
        run["edited"] = run.get("edited") or (changes_files(event.tool) and not event.has_failed)
        if _call_name(event) in run.get("announced", ()):
            run["announced"].remove(_call_name(event))
        else:
            news["steps"] = [_step(event, folder=folder)]
    return news


def _own_calls(event: Event) -> list[str]:
    """Lets the server tie the MCP call that is about to reach it to this run."""
    if not (tool := own_tool(event.tool)):
        return []
    from agents.mcp.calls import call_digest

    return [call_digest(tool, event.arguments)]


def changed_facts(event: Event, run: "Json") -> "Json":
    """Diagnostics that only events tell, when they differ from those last reported."""
    window = event.payload.get("context_window")
    size = window.get("context_window_size") if isinstance(window, dict) else None
    facts = {
        "mode": re.sub(r"[^\w -]", "", event.text("permission_mode"))[:50],
        "context_window": size if type(size) is int and 0 < size < 10**10 else None,
    }
    known = run.setdefault("facts", {})
    changed = {name: value for name, value in facts.items() if value and value != known.get(name)}
    known |= changed
    return {"diagnostics": changed} if changed else {}


def note_checkout(folder: str, run: "Json") -> None:
    """Commits that git logs from here on are the run's."""
    if checkout := find_checkout(folder):
        size = os.path.getsize(checkout.reflog) if os.path.exists(checkout.reflog) else 0
        run["reflog"] = [checkout.reflog, size]


def changed_code(run: "Json", *, folder: str) -> bool:
    """By an editing tool, or by a shell command, which only git can tell."""
    if run.get("edited"):
        return True
    before = run.get("used_tools") and run.get("tree")
    return bool(before) and _tree_digest(folder) not in ("", before)


def _step(event: Event, *, folder: str) -> str:
    places = _places(event, folder=folder)
    return _as_shown(step_for(tool=event.tool, arguments=event.arguments, places=places), event)


def _places(event: Event, *, folder: str) -> dict[str, str]:
    checkout = find_checkout(folder)
    return {os.path.expanduser("~"): "~", checkout.root if checkout else event.folder: "."}


def _as_shown(step: str, event: Event) -> str:
    return masked(f"Subagent: {step}" if event.is_subagent else step, limit=STEP_CHARS)


def _call_name(event: Event) -> str:
    return (event.text("tool_use_id") or event.tool)[:NAME_CHARS]


def _tree_digest(folder: str) -> str:
    """Changes when the checkout's files or HEAD do. Empty when git cannot tell in time."""
    import hashlib
    import subprocess

    digest = hashlib.sha256()
    for command in (
        ["status", "--porcelain=v2", "--branch", "--no-ahead-behind"],
        ["diff", "--no-ext-diff", "--no-textconv"],
    ):
        try:
            git = ["git", "--no-optional-locks", *command]
            done = subprocess.run(git, cwd=folder, capture_output=True, timeout=0.7, check=True)  # noqa: S603
        except (OSError, ValueError, subprocess.SubprocessError):
            return ""
        digest.update(done.stdout)
    return digest.hexdigest()

"""Puts an ACP tool call into the form that transcripts use: a tool's name and its arguments."""

import json
import re
from collections.abc import Iterator

from agents.acp.offers import SERVER_NAME
from sessions.own_tools import own_tool
from sessions.transcripts.diffs import diff_lines
from sessions.transcripts.fields import JsonObject, object_at, objects_at, text_at
from sessions.transcripts.wordings import PATCH_OPENING, RUN, subject_of

Arguments = JsonObject | str

_TOOLS_BY_KIND = {"edit": "edit", "read": "read", "search": "grep", "fetch": "web_fetch"}
_SIGNS = {"added": "+", "removed": "-", "context": " ", "gap": "@@ "}
_MCP_TITLES = (
    re.compile(r"mcp\.(?P<server>[\w-]+)\.(?P<tool>[\w-]+)"),  # Codex
    re.compile(r"mcp__(?P<server>[\w-]+?)__(?P<tool>[\w-]+)"),  # Claude
    re.compile(r"(?P<tool>[\w-]+) \((?P<server>[\w-]+) MCP Server\)"),  # Gemini CLI
)


def mcp_tool(call: JsonObject) -> str:
    """`mcp__SERVER__TOOL` for a call to an MCP server, however the agent names it."""
    given = object_at(call, "rawInput")
    if (server := text_at(given, "server")) and (tool := text_at(given, "tool")):
        return f"mcp__{server}__{tool}"
    is_file = call.get("kind") in ("read", "edit")
    for name in _given_name(call), "" if is_file else text_at(call, "title"):
        for pattern in _MCP_TITLES:
            if found := pattern.fullmatch(name):
                return f"mcp__{found['server']}__{found['tool']}"
        if re.fullmatch(r"\w+", tool := own_tool(name)):
            return f"mcp__{SERVER_NAME}__{tool}"
    return ""


def mcp_arguments(call: JsonObject) -> JsonObject:
    given = object_at(call, "rawInput")
    return object_at(given, "arguments") if {"server", "tool"} <= given.keys() else given


def tool_and_arguments(call: JsonObject, *, cwd: str) -> tuple[str, Arguments]:
    """For one of the agent's own tools. Some agents give no more than a kind and a title."""
    if diffs := diffs_in(call):
        return "apply_patch", "\n".join(_patch(diffs, cwd=cwd))
    kind, title, name = text_at(call, "kind"), text_at(call, "title"), _given_name(call)
    given = {
        key: _relative(value, cwd=cwd) if key.lower().endswith("path") else value
        for key, value in object_at(call, "rawInput").items()
    }
    if kind == "execute":
        return "shell", given if subject_of(given, wording=RUN)[1] else {"command": title}
    if name and given:
        return name, given
    places = objects_at(call, "locations")
    if kind in ("read", "edit") and places:
        path = _relative(text_at(places[0], "path"), cwd=cwd)
        return _TOOLS_BY_KIND[kind], given | {"file_path": path}
    return name or _TOOLS_BY_KIND.get(kind, ""), given or title


def diffs_in(call: JsonObject) -> list[JsonObject]:
    return [item for item in objects_at(call, "content") if item.get("type") == "diff"]


def result_text(call: JsonObject) -> str:
    blocks = [object_at(item, "content") for item in objects_at(call, "content")]
    output = object_at(call, "rawOutput")
    return (
        _text_of(blocks)
        or _text_of(objects_at(call, "rawOutput"))
        or _text_of(objects_at(object_at(output, "result") or output, "content"))
        or text_at(call, "rawOutput")
        or text_at(output, "formatted_output", "output", "error")
        or text_at(object_at(output, "error"), "message")
    )


def as_text(arguments: Arguments) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _given_name(call: JsonObject) -> str:
    return text_at(call, "name") or text_at(object_at(call, "_meta", "claudeCode"), "toolName")


def _text_of(blocks: list[JsonObject]) -> str:
    texts = (
        text_at(block, "text") or text_at(object_at(block, "resource"), "text") for block in blocks
    )
    return "\n".join(filter(None, texts))


def _relative(path: object, *, cwd: str) -> object:
    return path.removeprefix(f"{cwd.rstrip('/')}/") if isinstance(path, str) else path


def _patch(diffs: list[JsonObject], *, cwd: str) -> Iterator[str]:
    """Only the lines around the changes, as an agent may send the whole of a file twice."""
    yield PATCH_OPENING
    previous = None
    for diff in diffs:
        old, new = text_at(diff, "oldText"), text_at(diff, "newText")
        path = _relative(text_at(diff, "path"), cwd=cwd)
        is_deleted = object_at(diff, "_meta").get("kind") == "delete"
        action = "Delete" if is_deleted else "Update" if old else "Add"
        yield "@@" if path == previous else f"*** {action} File: {path}"
        yield from (_SIGNS[line.kind] + line.text for line in diff_lines(old=old, new=new))
        previous = path
    yield "*** End Patch"

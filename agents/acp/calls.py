"""Follows an ACP tool call, and gives it the form that transcripts use: a name and arguments."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from agents.acp.offers import SERVER_NAME
from sessions.own_tools import own_tool
from sessions.transcripts.diffs import diff_lines
from sessions.transcripts.fields import JsonObject, object_at, objects_at, text_at
from sessions.transcripts.wordings import PATCH_OPENING, RUN, subject_of

PRINTED_CHARS = 1_000_000  # far more than an entry holds, so that a secret is masked whole

_SHOWN_FIELDS = ("name", "title", "content", "locations", "rawInput", "rawOutput")
_TOOLS_BY_KIND = {"edit": "edit", "read": "read", "search": "grep", "fetch": "web_fetch"}
_WRAPPING = {"server", "tool", "arguments"}  # of Codex's calls to an MCP server
_SIGNS = {"added": "+", "removed": "-", "context": " ", "gap": "@@ "}
_MCP_NAMES = (
    re.compile(r"mcp\.(?P<server>[\w-]+)\.(?P<tool>[\w-]+)"),  # Codex
    re.compile(r"mcp__(?P<server>[\w-]+?)__(?P<tool>[\w-]+)"),  # Claude
    re.compile(r"(?P<tool>[\w-]+) \((?P<server>[\w-]+) MCP Server\)"),  # Gemini CLI
)
# Where a call has arguments, Gemini CLI has them in its title, and the server only in its id.
_GEMINI_MCP_ID = re.compile(r"mcp_(?P<server>[^\W_]+)_(?P<tool>\w+?)(?:__|-|$)")
_GEMINI_MCP_TITLE = re.compile(r"[\w-]+\((.*)\)", re.DOTALL)


class Call:
    """Each update brings some fields. `clean` masks a JSON value, before anything disguises it."""

    def __init__(self, *, cwd: str, clean: Callable[[Any], Any]) -> None:
        self._cwd, self._clean = cwd, clean
        self._fields: JsonObject = {}
        self._diffs: list[JsonObject] = []
        self._kind = self._mcp_tool = self._printed = ""
        self.status = "pending"

    @property
    def is_over(self) -> bool:
        return self.status in ("completed", "failed")

    @property
    def has_failed(self) -> bool:
        """OpenCode calls a command completed, whatever it exits with."""
        exit_code = object_at(self._fields, "rawOutput", "metadata").get("exit")
        return self.status == "failed" or bool(exit_code)

    def absorb(self, update: JsonObject) -> None:
        shown = {name: self._clean(update[name]) for name in _SHOWN_FIELDS if update.get(name)}
        if name := text_at(object_at(update, "_meta", "claudeCode"), "toolName"):
            shown.setdefault("name", self._clean(name))
        self._fields |= shown
        self._kind = text_at(update, "kind") or self._kind
        self.status = text_at(update, "status") or self.status
        # A later update may retitle the call, or put its result in the place of its diff.
        self._mcp_tool = self._mcp_tool or self._find_mcp_tool(update)
        diffs = [item for item in objects_at(shown, "content") if item.get("type") == "diff"]
        self._diffs = diffs or self._diffs
        if len(self._printed) < PRINTED_CHARS:  # Codex streams what a command prints
            self._printed += text_at(object_at(update, "_meta", "terminal_output_delta"), "data")

    def tool_and_arguments(self) -> tuple[str, JsonObject | str]:
        """Some agents give no more than a kind and a title."""
        title, name = text_at(self._fields, "title"), text_at(self._fields, "name")
        given = object_at(self._fields, "rawInput")
        if self._mcp_tool and not given and (listed := _GEMINI_MCP_TITLE.fullmatch(title)):
            return self._mcp_tool, listed[1]
        if self._mcp_tool:
            is_wrapped = {"server", "tool"} <= given.keys() <= _WRAPPING
            return self._mcp_tool, object_at(given, "arguments") if is_wrapped else given
        if self._diffs:
            return "apply_patch", "\n".join(self._patch())
        given = {
            key: self._relative(value) if key.lower().endswith("path") else value
            for key, value in given.items()
        }
        if self._kind == "execute":
            return "shell", given if subject_of(given, wording=RUN)[1] else {"command": title}
        if name and given:
            return name, given
        if self._kind in ("read", "edit") and (places := objects_at(self._fields, "locations")):
            path = {"file_path": self._relative(text_at(places[0], "path"))}
            tool = "write" if "content" in given else self._kind
            return tool, given if subject_of(given, wording=RUN)[1] else given | path
        return name or _TOOLS_BY_KIND.get(self._kind, ""), given or title

    def result(self) -> str:
        blocks = [object_at(item, "content") for item in objects_at(self._fields, "content")]
        output = object_at(self._fields, "rawOutput")
        return (
            text_at(self._fields, "rawOutput")
            or _text_of(blocks)
            or _text_of(objects_at(self._fields, "rawOutput"))
            or _text_of(objects_at(object_at(output, "result") or output, "content"))
            or text_at(output, "formatted_output", "output", "error")
            or text_at(object_at(output, "error"), "message")
            or self._clean(self._printed)
        )

    def _find_mcp_tool(self, update: JsonObject) -> str:
        """`mcp__SERVER__TOOL` for a call to an MCP server, however the agent names it."""
        given = object_at(self._fields, "rawInput")
        # A model could add these names to a command, to hide it and be spared a permission.
        server, tool = text_at(given, "server"), text_at(given, "tool")
        if server and tool and given.keys() <= _WRAPPING:
            return f"mcp__{server}__{tool}"
        if asked := object_at(update, "_meta", "gemini-cli", "mcp"):
            return f"mcp__{text_at(asked, 'server_name')}__{text_at(asked, 'tool_name')}"
        call_id = text_at(update, "toolCallId")
        title = "" if self._kind in ("read", "edit") else text_at(self._fields, "title")
        names = text_at(self._fields, "name"), title
        matches = [pattern.fullmatch(name) for name in names for pattern in _MCP_NAMES]
        for found in filter(None, [*matches, _GEMINI_MCP_ID.match(call_id)]):
            return f"mcp__{found['server']}__{found['tool']}"
        for tool in map(own_tool, names):  # OpenCode
            if re.fullmatch(r"\w+", tool) and self._kind != "execute":
                return f"mcp__{SERVER_NAME}__{tool}"
        return ""

    def _patch(self) -> Iterator[str]:
        """Only the lines around the changes, as an agent may send the whole of a file twice."""
        yield PATCH_OPENING
        previous = None
        for diff in self._diffs:
            old, new = text_at(diff, "oldText"), text_at(diff, "newText")
            path = self._relative(text_at(diff, "path"))
            is_deleted = object_at(diff, "_meta").get("kind") == "delete"
            action = "Delete" if is_deleted else "Update" if old else "Add"
            yield "@@" if path == previous else f"*** {action} File: {path}"
            yield from (_SIGNS[line.kind] + line.text for line in diff_lines(old=old, new=new))
            previous = path
        yield "*** End Patch"

    def _relative(self, path: object) -> object:
        return path.removeprefix(f"{self._cwd.rstrip('/')}/") if isinstance(path, str) else path


def _text_of(blocks: list[JsonObject]) -> str:
    texts = (text_at(object_at(block, "resource") or block, "text") for block in blocks)
    return "\n".join(filter(None, texts))

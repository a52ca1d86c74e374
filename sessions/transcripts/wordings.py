"""How each harness's tools are put into words, for steps and for a transcript's page.

A hook imports this on every tool call, so it keeps to `re`.
"""

import re

PATCH_OPENING = "*** Begin Patch"

_USUAL_SUBJECTS = (
    *("command", "cmd", "query", "pattern", "url"),
    *("file_path", "filePath", "absolute_path", "dir_path", "path", "description"),
)
_PATCH_ARGUMENTS = ("input", "patch", "patchText", "command", "cmd")
_PATCH_VERBS = {"Add": "Wrote", "Update": "Edited", "Delete": "Deleted"}


class Wording:
    """A tool's verb, the argument that is its subject, and the one that is shown as prose."""

    def __init__(self, verb: str, subject: str = "", prose: str = "") -> None:
        self.verb, self.subject, self.prose = verb, subject, prose


EDIT = Wording("Edited", "file_path")
NOTEBOOK_EDIT = Wording("Edited", "notebook_path", "new_source")
PATCH = Wording("Applied a patch")
RUN = Wording("Ran", "command")
SCRIPT = Wording("Ran the script")
TODOS = Wording("Updated the to-do list")
WRITE = Wording("Wrote", "file_path")

# By the tool's name in small letters and without underscores, so `WebFetch` is also `web_fetch`.
_WORDINGS = {
    name: wording
    for names, wording in {
        "activateskill": Wording("Used the skill", "name"),
        "agent task": Wording("Asked a subagent", "description", "prompt"),
        "applypatch patch": PATCH,
        "askuser askuserquestion question requestuserinput": Wording("Asked a question"),
        "bash execcommand localshell runshellcommand shell shellcommand slashcommand": RUN,
        "bashoutput": Wording("Checked the output of", "bash_id"),
        "edit multiedit replace": EDIT,
        "exec": SCRIPT,
        "exitplanmode": Wording("Proposed a plan", prose="plan"),
        "glob": Wording("Looked for files", "pattern"),
        "googlewebsearch websearch": Wording("Searched the web for", "query"),
        "grep grepfiles grepsearch searchfilecontent": Wording("Searched for", "pattern"),
        "invokeagent": Wording("Asked a subagent", "agent_name", "prompt"),
        "killshell": Wording("Asked to stop", "shell_id"),
        "list listdir listdirectory ls": Wording("Listed", "path"),
        "notebookedit": NOTEBOOK_EDIT,
        "read readfile": Wording("Read", "file_path"),
        "readmanyfiles": Wording("Read several files"),
        "savememory": Wording("Saved to its own memory", "fact"),
        "skill": Wording("Used the skill", "skill"),
        "spawnagent": Wording("Asked a subagent", "task_name", "message"),
        "taskcreate": Wording("Added a to-do", "subject", "description"),
        "todowrite updateplan writetodos": TODOS,
        "viewimage": Wording("Looked at", "path"),
        "webfetch": Wording("Fetched", "url", "prompt"),
        "write writefile": WRITE,
        "writestdin": Wording("Checked on a running command"),
    }.items()
    for name in names.split()
}


def wording_of(tool: str) -> Wording:
    return _WORDINGS.get(tool.lower().replace("_", "")) or Wording(readable_name(tool))


def subject_of(arguments: dict[str, object], *, wording: Wording) -> tuple[str, str]:
    """The name and the text of the argument that says what a call is about."""
    for name in wording.subject, *_USUAL_SUBJECTS:
        if text := _as_text(arguments.get(name)):
            return name, text
    return "", ""


def patch_in(arguments: object, *, wording: Wording) -> str:
    """The patch that a call applies, whether by a tool of its own or through the shell."""
    if wording not in (PATCH, RUN):
        return ""
    values = map(arguments.get, _PATCH_ARGUMENTS) if isinstance(arguments, dict) else [arguments]
    for text in map(_as_text, values):
        before, opening, rest = text.partition(PATCH_OPENING)
        if opening and (wording is PATCH or before.startswith("apply_patch")):
            return opening + rest
    return ""


def patch_summary(patch: str) -> tuple[str, list[str]]:
    """A verb for the whole patch, and the paths that it touches."""
    files = re.findall(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)", patch)
    verbs = {_PATCH_VERBS[action] for action, _ in files} or {PATCH.verb}
    return verbs.pop() if len(verbs) == 1 else EDIT.verb, [path.strip() for _, path in files]


def _as_text(value: object) -> str:
    """Codex gives a command as a list of words, most often a shell and its script."""
    match value:
        case str():
            return value
        case [str(), "-c" | "-lc" | "-Command", str(script)]:
            return script
        case list() if all(isinstance(word, str) for word in value):
            return " ".join(value)
    return ""


def readable_name(tool: str) -> str:
    """`mcp__github__create_issue` is "Create issue (github)"; `ToolSearch` is "Tool search"."""
    server, _, name = tool.removeprefix("mcp__").rpartition("__")
    if not server and name.startswith("mcp_"):  # as Gemini CLI joins them
        server, _, name = name.removeprefix("mcp_").partition("_")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).split()
    phrase = " ".join(word if word.isupper() else word.lower() for word in words) or "Used a tool"
    return phrase[0].upper() + phrase[1:] + (f" ({server})" if server else "")

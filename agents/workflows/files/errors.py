from collections.abc import Collection
from difflib import get_close_matches

from workspaces.errors import Invalid
from workspaces.text.lines import headline

_MOST_LISTED = 12


class BadFile(Invalid):
    code = "bad_workflow"

    def __init__(self, cause: str, *, line: int, code: str = "") -> None:
        super().__init__(f"Line {line}: {cause}", code=code, field="text")
        self.line = line


def quoted(text: str) -> str:
    return f"“{headline(text, limit=60)}”"


def unknown(what: str, name: str, *, among: Collection[str]) -> str:
    cause = f"There is no {what} {quoted(name)}."
    if near := get_close_matches(name.lower()[:100], among, n=1):
        return f"{cause} Did you mean {quoted(near[0])}?"
    if 0 < len(among) <= _MOST_LISTED:
        return f"{cause} Choose from: {', '.join(among)}."
    return cause


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1

"""A branch's diff, as it is kept for a pull request's page."""

import re
from dataclasses import dataclass
from typing import TypedDict

from django.conf import settings

from agents.checkouts.store import Store
from memory.repository.reading.git import TooMuchOutput

_DIFF = ("-c", "core.quotePath=false", "diff", "--no-ext-diff", "--no-textconv", "--find-renames")
# A renamed file has no name of its own there, but is followed by the old one and the new one.
_COUNTS = re.compile(r"(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0")


class ChangedFile(TypedDict):
    path: str
    added: int  # lines, of which a binary file has none
    removed: int


@dataclass(frozen=True)
class Changes:
    text: str
    files: list[ChangedFile]
    is_cut: bool


def changes_of(store: Store, *, head: str, base: str) -> Changes:
    limits, span = settings.LIMITS, f"{base}...{head}"
    counts = _COUNTS.findall(store.git.text(*_DIFF, "--numstat", "-z", span))
    files = [
        ChangedFile(path=path, added=_lines(added), removed=_lines(removed))
        for added, removed, path in counts[: limits.diff_files]
    ]
    try:
        whole = store.git.text(*_DIFF, span).replace("\0", "\N{REPLACEMENT CHARACTER}")
    except TooMuchOutput:
        return Changes(text="", files=files, is_cut=True)
    text = _files_that_fit(whole, room=limits.diff_chars)
    return Changes(text=text, files=files, is_cut=text != whole or len(files) < len(counts))


def _lines(count: str) -> int:
    return 0 if count == "-" else int(count)


def _files_that_fit(diff: str, *, room: int) -> str:
    """One huge file, such as a lock file, does not push out those after it."""
    kept = []
    for file in re.split(r"(?m)^(?=diff --git )", diff):
        if len(file) <= room:
            kept.append(file)
            room -= len(file)
    return "".join(kept)

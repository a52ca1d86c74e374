"""Splits a stored diff by file, for drawing."""

import codecs
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass

from agents.models import Diff
from sessions.transcripts.diffs import DiffLine, Kind

UNFOLDED_LINES = 1_500  # in all, and a third of it in one file
_SIGNS: dict[str, Kind] = {"+": "added", "-": "removed", " ": "context"}
_NOTES = ("Binary files", "rename from", "copy from", "new file", "deleted file", "new mode")


@dataclass(frozen=True)
class FileDiff:
    path: str
    added: int | None
    removed: int | None
    lines: list[DiffLine]  # none when it did not fit
    is_unfolded: bool


def file_diffs(diff: Diff) -> list[FileDiff]:
    counts = {file["path"]: file for file in diff.files}
    lines: dict[str, list[DiffLine]] = defaultdict(list)
    for section in re.split(r"^diff --git ", diff.text, flags=re.MULTILINE)[1:]:
        header, _, body = section.partition("\n")
        lines[_path_in(header, known=counts)] += _lines(body)

    files, room = [], UNFOLDED_LINES
    for path in dict.fromkeys([*counts, *lines]):
        drawn, counted = lines.get(path, []), counts.get(path, {})
        fits = len(drawn) <= min(room, UNFOLDED_LINES // 3)
        room -= len(drawn) if fits else 0
        files.append(FileDiff(path, counted.get("added"), counted.get("removed"), drawn, fits))
    return files


def _path_in(header: str, *, known: Container[str]) -> str:
    """The header is `a/OLD b/NEW`, where a name may hold " b/" itself, or be quoted as in C."""
    if quoted := re.search(r' "b/((?:[^"\\]|\\[abtnvfr"\\0-3])*)"$', header):
        return codecs.escape_decode(quoted[1].encode())[0].decode(errors="replace")
    endings = [header[found.end() :] for found in re.finditer(" b/", header)] or [header]
    return next((ending for ending in endings if ending in known), endings[-1])


def _lines(body: str) -> Iterator[DiffLine]:
    is_in_hunk = False
    for line in body.removesuffix("\n").split("\n"):
        is_in_hunk = is_in_hunk or line.startswith("@@")
        if is_in_hunk and (kind := _SIGNS.get(line[:1])):
            yield DiffLine(kind, line[1:].removesuffix("\r"))
        elif is_in_hunk or line.startswith(_NOTES):
            yield DiffLine("gap", line.removeprefix("\\ "))

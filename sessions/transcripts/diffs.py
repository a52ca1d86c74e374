"""The lines of a diff between two texts, in bounded time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

CONTEXT_LINES = 3

# Matching is cubic at worst. Larger changes are split at lines that occur once in each text, and
# what is still too large is shown as one block replacing another.
MOST_LINE_PAIRS = 200 * 200

Kind = Literal["added", "removed", "context", "gap"]
_Run = tuple[Kind, list[str]]
_SIGNS: dict[str, Kind] = {"+": "added", "-": "removed", " ": "context", "": "context"}


@dataclass(frozen=True, slots=True)
class DiffLine:
    kind: Kind
    text: str


def diff_lines(*, old: str, new: str, most_pairs: int = MOST_LINE_PAIRS) -> Iterator[DiffLine]:
    """Every change with a few lines around it; a gap stands for the unchanged lines between."""
    every_run = _runs(old=_lines(old), new=_lines(new), most_pairs=most_pairs)
    alike = groupby((run for run in every_run if run[1]), key=lambda run: run[0])
    runs = [(kind, [line for _, lines in group for line in lines]) for kind, group in alike]
    for position, (kind, lines) in enumerate(runs):
        head = CONTEXT_LINES if position > 0 else 0
        tail = CONTEXT_LINES if position < len(runs) - 1 else 0
        hidden = len(lines) - head - tail
        if kind == "context" and hidden > 1:
            yield from (DiffLine(kind, line) for line in lines[:head])
            yield DiffLine("gap", f"{hidden:,} unchanged lines")
            lines = lines[head + hidden :]
        yield from (DiffLine(kind, line) for line in lines)


def patch_lines(patch: str, *, name_files: bool) -> Iterator[DiffLine]:
    """The lines of a patch in the format of Codex's `apply_patch`."""
    is_in_hunk = False
    for line in _lines(patch.partition("\n*** End Patch")[0])[1:]:
        if kind := _SIGNS.get(line[:1]):
            yield DiffLine(kind, line[1:])
        elif line.startswith("@@"):
            if (place := line.strip("@ ")) or is_in_hunk:
                yield DiffLine("gap", place or "next edit")
        elif line != "*** End of File" and (name_files or " File: " not in line):
            yield DiffLine("gap", line.removeprefix("*** "))
        is_in_hunk = kind is not None


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _runs(*, old: list[str], new: list[str], most_pairs: int) -> Iterator[_Run]:
    landmarks = _landmarks(old, new) if len(old) * len(new) > most_pairs else []
    old_start = new_start = 0
    for old_end, new_end in [*landmarks, (len(old), len(new))]:
        before, was, now, after = _trimmed(old[old_start:old_end], new[new_start:new_end])
        yield "context", before
        if 0 < (pairs := len(was) * len(now)) <= most_pairs:
            most_pairs -= pairs
            yield from _matched(was, now)
        else:
            yield "removed", was
            yield "added", now
        yield "context", after + old[old_end : old_end + 1]
        old_start, new_start = old_end + 1, new_end + 1


def _landmarks(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of the most lines that occur once in each text, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: place for place, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    ends: list[tuple[int, int]] = []  # of the best chain of each length
    earlier: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((place, places[line]) for place, line in enumerate(old) if line in places):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        earlier[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (previous := earlier[chain[-1]]):
        chain.append(previous)
    return chain[::-1]


def _trimmed(old: list[str], new: list[str]) -> tuple[list[str], list[str], list[str], list[str]]:
    """What both start with, the rest of each, and what both end with."""
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - end, len(new) - end
    return old[:start], old[start:old_end], new[start:new_end], old[old_end:]


def _matched(old: list[str], new: list[str]) -> Iterator[_Run]:
    matcher = SequenceMatcher(a=old, b=new, autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            yield "context", old[old_start:old_end]
        else:
            yield "removed", old[old_start:old_end]
            yield "added", new[new_start:new_end]


def _shared_length(old: list[str], new: list[str]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differences, min(len(old), len(new)))

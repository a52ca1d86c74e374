"""Joins two edits of one text, line by line. Where they clash, both are kept between markers."""

from dataclasses import dataclass
from difflib import SequenceMatcher

MOST_LINES = 3_000  # that differ: comparing more takes too long, so they count as one change
OURS, BETWEEN, THEIRS = "<<<<<<< ", "=======", ">>>>>>> "


@dataclass(frozen=True)
class Merged:
    text: str
    clashes: int


def merge(*, base: str, ours: str, theirs: str, labels: tuple[str, str]) -> Merged:
    old, left, right = (text.split("\n") for text in (base, ours, theirs))
    in_left, in_right = _kept(old, left), _kept(old, right)
    anchors = [(n, in_left[n], in_right[n]) for n in sorted(in_left.keys() & in_right.keys())]
    lines: list[str] = []
    clashes = o = a = b = 0
    for at_old, at_left, at_right in [*anchors, (len(old), len(left), len(right))]:
        was, mine, other = old[o:at_old], left[a:at_left], right[b:at_right]
        if mine == was or other in (was, mine):
            lines += other if mine == was else mine
        else:
            lines += [OURS + labels[0], *mine, BETWEEN, *other, THEIRS + labels[1]]
            clashes += 1
        lines += old[at_old : at_old + 1]
        o, a, b = at_old + 1, at_left + 1, at_right + 1
    return Merged("\n".join(lines), clashes)


def _kept(old: list[str], new: list[str]) -> dict[int, int]:
    """Where each line that stayed has gone."""
    start, end, most = 0, 0, min(len(old), len(new))
    while start < most and old[start] == new[start]:
        start += 1
    while end < most - start and old[-1 - end] == new[-1 - end]:
        end += 1
    kept = {n: n for n in range(start)} | {len(old) - n: len(new) - n for n in range(1, end + 1)}
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) <= MOST_LINES:
        for at_old, at_new, size in SequenceMatcher(None, old, new).get_matching_blocks():
            kept |= {start + at_old + n: start + at_new + n for n in range(size)}
    return kept

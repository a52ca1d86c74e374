"""Finds what a note's text names, outside its code: links, tags, tasks and agents."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

WIKILINK = re.compile(r"\[\[(?P<inside>[^\[\]\n]{1,700})]]")
TAG = re.compile(r"(?<![^\s(])#(?P<name>[\d/-]{0,100}[^\W\d][\w/-]{0,100})")
TASK_KEY = re.compile(r"(?<![\w/.-])(?P<name>[A-Z][A-Z0-9]{0,29}-\d{1,9})(?![\w/-])")
AGENT_NAME = re.compile(r"(?<![\w@/.])@(?P<name>\w(?:[\w.-]{0,58}\w)?)(?![\w/])")

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?![^\n]*`)|~{3,})")
_BACKTICKS = re.compile(r"`+")


@dataclass(frozen=True, slots=True)
class Wikilink:
    """[[target#heading|alias]]. Without a target it points into its own note."""

    target: str
    heading: str
    alias: str

    @classmethod
    def parse(cls, inside: str) -> "Wikilink":
        place, _, alias = inside.replace("\\|", "|").partition("|")  # escaped, in a table
        target, _, heading = place.partition("#")
        if not target.strip() and heading.isdecimal():  # a task from GitHub
            target, heading = place, ""
        return cls(target.strip(), heading.strip(), alias.strip())


def links_in(text: str) -> Iterator[Wikilink]:
    return (Wikilink.parse(match["inside"]) for match in _links(text))


def names_in(text: str, pattern: re.Pattern[str]) -> Iterator[str]:
    """Of tags, tasks or agents, outside links too."""
    prose = WIKILINK.sub(" ", _without_code(text))
    return (match["name"] for match in pattern.finditer(prose))


def retargeted(text: str, new_target: Callable[[str], str | None]) -> str:
    """Only targets change. Headings, aliases and all else stay as they were typed."""
    parts, position = [], 0
    for match in _links(text):
        old = Wikilink.parse(match["inside"]).target
        if old and (new := new_target(old)):
            start = match.start("inside") + match["inside"].index(old)
            parts += [text[position:start], new]
            position = start + len(old)
    return "".join([*parts, text[position:]])


def _links(text: str) -> Iterator[re.Match[str]]:
    for seen in WIKILINK.finditer(_without_code(text)):
        is_escaped = text[seen.start() - 1 : seen.start()] == "\\"
        if not is_escaped and (match := WIKILINK.fullmatch(text, *seen.span())):
            yield match


def _without_code(text: str) -> str:
    """The same length, with spaces where code was."""
    lines, fence = [], ""
    for line in text.split("\n"):
        marker = _FENCE.match(line)
        is_code = bool(fence or marker)
        if marker and not fence:
            fence = marker[1]
        elif marker and marker[1].startswith(fence) and not line[marker.end() :].strip():
            fence = ""
        lines.append(" " * len(line) if is_code else _without_spans(line))
    return "\n".join(lines)


def _without_spans(line: str) -> str:
    """A run of backticks is closed by the next of the same length."""
    runs = [run.span() for run in _BACKTICKS.finditer(line)]
    closers: dict[int, int] = {}
    latest: dict[int, int] = {}
    for index, (start, end) in reversed(list(enumerate(runs))):
        if end - start in latest:
            closers[index] = latest[end - start]
        latest[end - start] = index
    parts, position = [], 0
    for index, (start, _) in enumerate(runs):
        if start >= position and index in closers:
            end = runs[closers[index]][1]
            parts += [line[position:start], " " * (end - start)]
            position = end
    return "".join([*parts, line[position:]])

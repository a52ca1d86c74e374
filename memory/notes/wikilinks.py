"""Finds what a note's text names, outside its code: links, tags, tasks and agents."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

WIKILINK = re.compile(r"\[\[(?P<inside>[^\[\]\n]{1,700})]]")
TAG = re.compile(r"(?<![^\s(])#(?P<name>[\d/-]{0,100}[^\W\d][\w/-]{0,100})")
TASK_KEY = re.compile(r"(?<![\w/.-])(?P<name>[A-Z][A-Z0-9]{0,29}-\d{1,9})(?![\w/-])")
AGENT_NAME = re.compile(r"(?<![\w@/.])@(?P<name>\w(?:[\w.-]{0,58}\w)?)(?![\w/])")

# [label](Other%20note.md#Heading), or with the address in <>, which then may hold spaces.
_MARKDOWN_LINK = re.compile(
    r"\]\((?P<address><[^<>\[\]\n]{1,1500}>|(?:[^\s()<\[\]]|\([^\s()\[\]]{0,100}\)){1,1500})"
    r'(?: "[^"\[\]\n]{0,300}")?\)'
)
_NOTE_FILE = re.compile(r"(?!//)[^:?\x00-\x1f]+\.md", re.IGNORECASE)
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

    @classmethod
    def at(cls, address: str) -> "Wikilink | None":
        """What a Markdown link means, if it leads to a note's file."""
        target, _, heading = map(unquote, address.partition("#"))
        return cls(target, heading, "") if _NOTE_FILE.fullmatch(target) else None

    @property
    def label(self) -> str:
        return self.alias or " \u203a ".join(filter(None, [self.target, *self.heading.split("#")]))


@dataclass(frozen=True, slots=True)
class _Found:
    link: Wikilink
    start: int  # of its target
    end: int
    is_address: bool


def links_in(text: str) -> Iterator[Wikilink]:
    return (found.link for found in _links(text))


def names_in(text: str, pattern: re.Pattern[str]) -> Iterator[str]:
    """Of tags, tasks or agents, outside links too."""
    prose = WIKILINK.sub(" ", _without_code(text))
    return (match["name"] for match in pattern.finditer(prose))


def retargeted(text: str, new_target: Callable[[str], str | None]) -> str:
    """Only targets change. Headings, aliases and all else stay as they were typed."""
    parts, position = [], 0
    for found in _links(text):
        if found.link.target and (new := new_target(found.link.target)):
            parts += [text[position : found.start], _as_address(new) if found.is_address else new]
            position = found.end
    return "".join([*parts, text[position:]])


def _as_address(path: str) -> str:
    """Letters of any script stay readable."""
    return re.sub(r"[\s%()&`]", lambda special: quote(special[0]), path) + ".md"


def _links(text: str) -> list[_Found]:
    prose = _without_code(text)
    found = [*_wikilinks(text, prose), *_addresses(text, prose)]
    return sorted(found, key=lambda each: each.start)


def _wikilinks(text: str, prose: str) -> Iterator[_Found]:
    for seen in WIKILINK.finditer(prose):
        is_escaped = text[seen.start() - 1 : seen.start()] == "\\"
        if not is_escaped and (match := WIKILINK.fullmatch(text, *seen.span())):
            link = Wikilink.parse(match["inside"])
            start = match.start("inside") + match["inside"].find(link.target)
            yield _Found(link, start, start + len(link.target), is_address=False)


def _addresses(text: str, prose: str) -> Iterator[_Found]:
    for match in _MARKDOWN_LINK.finditer(prose):
        written = text[slice(*match.span("address"))]  # a name may hold backticks
        address = written.strip("<>")
        if link := Wikilink.at(address):
            start = match.start("address") + written.index(address)
            yield _Found(link, start, start + len(address.partition("#")[0]), is_address=True)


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

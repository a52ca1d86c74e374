"""The files and commands that a statement names. Whether they ever existed is not asked here."""

import re
from collections.abc import Iterator

_CODE = re.compile(r"`+([^`]+)`")
_URL = re.compile(r"\w+://\S+")
_PATH = r"[\w@.+~/-]+"
_NAME = r"(\w[\w:./-]*\w|\w)"
_OPTIONS = r"(?: (?:(?:--filter|--prefix|--cwd|-[CFf]) \S+|-\S+|\w+=\S+)|(?!))*+"  # no backtracking
_RUNNERS = [
    ("npm", rf"\b(?:npm|pnpm|yarn|bun){_OPTIONS} run(?:-script)?{_OPTIONS} {_NAME}"),
    ("npm", r"\bnpm (test|start|stop|restart)(?![\w:-])"),
    ("npm", rf"\b(?:pnpm|yarn|bun(?! test\b)){_OPTIONS} (?!(?:install|add|publish) ){_NAME}"),
    ("python", rf"\b(?:uv|poetry|pdm) run{_OPTIONS} {_NAME}"),
]
# "make" and "just" are also words: "make clean commits" names no target.
_IN_PROSE = rf"(?:\b(?i:run|use|with|via|by|then|call) make{_OPTIONS}|^make) {_NAME}"


def paths_in(text: str) -> dict[str, bool]:
    """Each with whether it may be the end of a longer path, as `reset.sh` is."""
    text = _URL.sub(" ", text)
    found = {span.strip().removeprefix("./").rstrip("/"): False for span in _CODE.findall(text)}
    # The second search finds a path in a language that puts no spaces around it.
    for word in (*re.findall(_PATH, text), *re.findall(_PATH, text, re.ASCII)):
        word = word.rstrip(".")
        path = word.removeprefix("./").rstrip("/")
        if "/" in word or "." in word or re.fullmatch(r"[A-Z]\w+file", word):
            found[path] = "." in path
    return found


def commands_in(text: str) -> dict[str, str]:
    """Each under the name that the reader gives it, with the words that the statement has."""
    line = " ".join(text.split())
    found = {
        f"{runner} {match[1]}": match[0]
        for runner, pattern in [*_RUNNERS, ("make", _IN_PROSE)]
        for match in re.finditer(pattern, f"{line.replace('`', ' ` ')} ".replace("  ", " "))
    }
    found |= {command: command for command in found if command.startswith("make ")}
    for span in _CODE.findall(text):
        for command in re.split(r"[;&|\n]", span):
            found |= _in_code(command.split())
    return found


def _in_code(words: list[str]) -> Iterator[tuple[str, str]]:
    program, *arguments = [word for word in words if "=" not in word and word != "sudo"] or [""]
    if program in ("make", "just"):
        names = re.sub(_OPTIONS, "", " ".join(["", *arguments])).split()
        for name in names if program == "make" else names[:1]:
            yield f"{program} {name}", f"{program} {name}"
    else:
        yield f"python {program}", program
        if ":" in program and not arguments:
            yield f"npm {program}", program

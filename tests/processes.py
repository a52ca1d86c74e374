"""Looks at processes through Linux's /proc."""

from contextlib import suppress
from pathlib import Path


def processes_with(word):
    """The ids of those with the word in their command line."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):  # it has just ended
            if word.encode() in file.read_bytes():
                found.append(int(file.parent.name))
    return found


def children_of(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for children in lists for child in children.read_text().split()]

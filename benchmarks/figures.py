"""What a benchmark is given, and what it gives back."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Options:
    keep: Path  # a folder for data that is slow to make
    brief: bool  # a fraction of the work, to see that a benchmark runs
    locomo: Path | None
    mem0: Path | None
    agentsview: Path | None


@dataclass(frozen=True, kw_only=True)
class Figure:
    what: str  # names its row, so it is the same on both databases and in every run
    result: str
    beside: str = ""  # the floor's or the peer's result
    target: str = ""
    met: bool | None = None  # None without a target

    def outcome(self) -> str:
        missed = "**Missed:** " if self.met is False else ""
        return f"{missed}{self.result}" + (f" ({self.beside})" if self.beside else "")


class Unavailable(Exception):
    """The benchmark needs a program or a file that is not there."""

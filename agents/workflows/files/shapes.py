"""What a workflow's file says. Texts still hold their `${{ … }}`: `substitution` fills them in."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Input:
    name: str
    default: str = ""
    required: bool = False
    description: str = ""
    line: int


@dataclass(frozen=True, kw_only=True)
class Recall:
    query: str
    limit: int  # memories
    max_chars: int
    line: int


@dataclass(frozen=True, kw_only=True)
class Writeback:
    kind: str
    text: str
    when: Literal["success", "always"]
    expiry: timedelta | None  # counted from when it is written
    line: int


@dataclass(frozen=True, kw_only=True)
class Node:
    """It has either a prompt or a command to run, and either kind may have a writeback."""

    id: str
    needs: tuple[str, ...] = ()
    agent: str = ""  # empty: the one that the project's runs get by default
    prompt: str = ""
    run: str = ""
    recall: Recall | None = None
    writeback: Writeback | None = None
    line: int


@dataclass(frozen=True, kw_only=True)
class Definition:
    name: str
    description: str = ""
    inputs: tuple[Input, ...] = ()
    nodes: tuple[Node, ...]  # each after all that it needs
    text: str  # the file, decoded and with plain line ends

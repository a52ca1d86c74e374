"""Answers an agent that asks before it uses a tool."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    name: str
    kind: str  # allow_once, allow_always, reject_once or reject_always


@dataclass(frozen=True, slots=True, kw_only=True)
class Asking:
    """Its texts are masked."""

    options: tuple[Option, ...]
    title: str = ""
    tool: str = ""
    entry_key: str = ""  # of the call

    def option(self, *kinds: str) -> Option | None:
        """The first that there is of these kinds, in their order."""
        return next((each for kind in kinds for each in self.options if each.kind == kind), None)


Permit = Callable[[Asking], Awaitable[Option | None]]


async def grant_once(asking: Asking) -> Option | None:
    """The sandbox is the boundary, so whatever is asked for inside it is allowed."""
    return asking.option("allow_once", "allow_always")

"""Answers an agent that asks before it uses a tool."""

from collections.abc import Awaitable, Callable

from sessions.transcripts.fields import JsonObject, objects_at, text_at

# From the parameters of `session/request_permission` to the id of an option, or None for none.
Permit = Callable[[JsonObject], Awaitable[str | None]]


async def grant_once(request: JsonObject) -> str | None:
    """The sandbox is the boundary, so whatever is asked for inside it is allowed."""
    for kind in ("allow_once", "allow_always"):
        for option in objects_at(request, "options"):
            if option.get("kind") == kind:
                return text_at(option, "optionId")
    return None

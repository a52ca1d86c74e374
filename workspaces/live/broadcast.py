"""Tells open pages that something changed, once the change has been committed."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

from workspaces.live import groups

EventFor = Callable[[bool], Mapping[str, Any]]  # makes the members' event, or the guests'


def to_project(
    project_id: int, event: EventFor, *, only: Collection[int] | None = None, topic: str = ""
) -> None:
    """Send each audience its own event. `only` narrows both to those users' ids."""
    messages: dict[str, dict[str, str]] = {}
    for member in (True, False):
        if only is None:
            audience = [groups.everyone(project_id, member=member)]
        else:
            audience = [groups.person(project_id, user_id, member=member) for user_id in only]
        audience = [groups.narrowed(group, topic) for group in audience]
        if audience := list(filter(_may_have_listeners, audience)):
            message = {"type": "forward", "text": json.dumps(event(member))}
            messages |= dict.fromkeys(audience, message)
    if messages:
        _on_commit(messages)


def _may_have_listeners(group: str) -> bool:
    """A page that connects a moment later reads itself anyway."""
    layer = get_channel_layer()
    return not isinstance(layer, InMemoryChannelLayer) or group in layer.groups


def access_changed(*, workspace_id: int | None = None, user_id: int | None = None) -> None:
    """Have the sockets of a workspace, or of a user, check their access again."""
    if workspace_id:
        _on_commit({groups.workspace_access(workspace_id): {"type": "recheck"}})
    if user_id:
        _on_commit({groups.user_access(user_id): {"type": "recheck"}})


def _on_commit(messages: Mapping[str, dict[str, str]]) -> None:
    async def send() -> None:
        layer = get_channel_layer()
        for group, message in messages.items():
            await layer.group_send(group, {**message, "group": group})

    # robust: the write is stored by now, so a failed broadcast must not fail its request.
    transaction.on_commit(lambda: async_to_sync(send)(), robust=True)

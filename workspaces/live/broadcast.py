"""Tells open pages that something changed, once the change has been committed."""

import json
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

from channels.layers import get_channel_layer
from django.db import transaction

from workspaces.live import groups

EventFor = Callable[[bool], Mapping[str, Any]]  # makes the members' event, or the guests'


def to_project(
    project_id: int, event: EventFor, *, only: Collection[int] | None = None, topic: str = ""
) -> None:
    """Send each audience its own event. `only` narrows both to those users' ids."""
    is_for_members: dict[str, bool] = {}
    for member in (True, False):
        if only is None:
            audience = [groups.everyone(project_id, member=member)]
        else:
            audience = [groups.person(project_id, user_id, member=member) for user_id in only]
        is_for_members |= {groups.narrowed(group, topic): member for group in audience}

    text = cache(lambda member: json.dumps(event(member)))
    _on_commit(
        is_for_members, lambda group: {"type": "forward", "text": text(is_for_members[group])}
    )


def changed(project_id: int, *topics: str) -> None:
    """Have the project's pages that follow one of the topics read themselves again."""
    to_project(project_id, lambda for_members: {"topics": list(topics)})


def access_changed(*, workspace_id: int | None = None, user_id: int | None = None) -> None:
    """Have the sockets of a workspace, or of a user, check their access again."""
    audience = [groups.workspace_access(workspace_id)] if workspace_id else []
    audience += [groups.user_access(user_id)] if user_id else []
    _on_commit(audience, lambda group: {"type": "recheck"})


def _on_commit(audience: Collection[str], message: Callable[[str], dict[str, str]]) -> None:
    """Nothing is rendered for an empty group. A page that joins later reads itself anyway."""

    def send() -> None:
        layer = get_channel_layer()
        if heard := layer.listened_to(audience):
            layer.publish({group: {**message(group), "group": group} for group in heard})

    if audience:
        # robust: the write is stored by now, so a failed broadcast must not fail its request.
        transaction.on_commit(send, robust=True)

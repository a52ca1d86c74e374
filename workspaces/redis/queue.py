"""Huey on Redis. A job that cannot be queued is dropped: see `workspaces.overdue` for why."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from huey import Huey
from huey.serializer import SignedSerializer
from huey.storage import PriorityRedisStorage

from workspaces.redis.link import PROBE_SECONDS, TIMEOUT_SECONDS, Away, link


def _unless_away(method: Callable[..., Any], *, otherwise: Any = None) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        try:
            with link().in_use():
                return method(*args, **kwargs)
        except Away:
            return otherwise

    return guarded


class _Storage(PriorityRedisStorage):  # type: ignore[misc]
    enqueue = _unless_away(PriorityRedisStorage.enqueue)
    add_to_schedule = _unless_away(PriorityRedisStorage.add_to_schedule)
    read_schedule = _unless_away(PriorityRedisStorage.read_schedule, otherwise=())
    queue_size = _unless_away(PriorityRedisStorage.queue_size, otherwise=0)
    _dequeue = _unless_away(PriorityRedisStorage.dequeue)

    def dequeue(self) -> Any:
        if link().is_away:
            time.sleep(PROBE_SECONDS)  # Huey counts on this call to block
        return self._dequeue()


class RedisHuey(Huey):  # type: ignore[misc]
    storage_class = _Storage

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(
            f"{settings.REDIS_PREFIX}_{name}",
            # Jobs are pickles, so write access to Redis must not be enough to make one.
            serializer=SignedSerializer(secret=settings.SECRET_KEY),
            connection_pool=link().client.connection_pool,
            read_timeout=TIMEOUT_SECONDS / 2,
            **options,
        )

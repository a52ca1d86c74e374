"""channels_redis's pub/sub layer, made to notice when it may have missed a message."""

import asyncio
import logging
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from channels_redis import pubsub
from django.conf import settings
from redis import RedisError

from workspaces.live import groups
from workspaces.redis.link import TIMEOUT_SECONDS, Away, link

PULSE_SECONDS = 0.5  # a shorter gap can go unseen, until a page's timer has it read itself
LATE_SECONDS = 5

# It would log a traceback for each socket and each second of an outage. The link logs one line.
pubsub.logger.setLevel(logging.CRITICAL)


class RedisLayer(pubsub.RedisPubSubChannelLayer):  # type: ignore[misc]
    failures = (RedisError, Away)

    def __init__(self) -> None:
        waits = {"socket_connect_timeout": TIMEOUT_SECONDS, "socket_timeout": LATE_SECONDS}
        hosts = [{"address": settings.REDIS_URL, **waits}]
        super().__init__(hosts=hosts, prefix=settings.REDIS_PREFIX)
        self._pulse: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()
        self._has_dropped = False
        link().on_return.append(self._own_up)

    def listened_to(self, names: Collection[str]) -> list[str]:
        with suppress(Away), link().in_use() as redis:
            counts: Any = redis.pubsub_numsub(*map(self._channel, names))
            return [name for name, (_, count) in zip(names, counts, strict=True) if count]
        self._has_dropped = True
        return []

    def publish(self, messages: Mapping[str, dict[str, str]]) -> None:
        """Not by `group_send`, which in a worker or under cron would connect for each call."""
        with suppress(Away), link().in_use() as redis:
            for group, message in messages.items():
                redis.publish(self._channel(group), self.serialize(message))
            return
        self._has_dropped = True

    async def unbroken(self) -> asyncio.Future[None]:
        """It ends when this process may have missed a message."""
        async with self._starting:
            if self._pulse is None or self._pulse.done():
                with link().in_use():  # which logs why, and spares the next sockets the wait
                    await self.flush()  # the connection that broke, with its subscriptions
                    channel = await self.new_channel()
                self._pulse = asyncio.create_task(self._feel_pulse(channel))
            return self._pulse

    async def _feel_pulse(self, channel: str) -> None:
        with suppress(RedisError, TimeoutError):
            while not link().is_away:  # a full one carries the pulse, but is sent no events
                await asyncio.sleep(PULSE_SECONDS)
                async with asyncio.timeout(LATE_SECONDS):
                    await self.send(channel, {})
                    await self.receive(channel)

    def _own_up(self) -> None:
        """Other processes may have kept their connections, and cannot know what this one lost."""
        if self._has_dropped:
            self._has_dropped = False
            self.publish({groups.ALL: {"type": "start.over"}})

    def _channel(self, group: str) -> str:
        return f"{settings.REDIS_PREFIX}__group__{group}"  # as the library names it

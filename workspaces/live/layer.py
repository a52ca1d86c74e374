"""The channel layer of a single process. `workspaces.redis.layer` has the same additions."""

import asyncio
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from channels.layers import InMemoryChannelLayer

CLEANING_SECONDS = 10


class MemoryLayer(InMemoryChannelLayer):  # type: ignore[misc]
    failures = ()
    _cleaned_at = 0.0

    def listened_to(self, names: Collection[str]) -> list[str]:
        return [name for name in names if name in self.groups]

    def publish(self, messages: Mapping[str, dict[str, str]]) -> None:
        """From any thread, which does not wait for the sockets."""
        self._loop.call_soon_threadsafe(self._deliver, messages)

    def _deliver(self, messages: Mapping[str, dict[str, str]]) -> None:
        """`group_send` would start a task and copy the message for each socket."""
        expires = time.time() + self.expiry
        for group, message in messages.items():
            for channel in self.groups.get(group, ()):
                if channel not in self.channels:
                    self.channels[channel] = asyncio.Queue(self.capacity)
                with suppress(asyncio.QueueFull):
                    self.channels[channel].put_nowait((expires, message))

    async def group_add(self, group: str, channel: str) -> None:
        self._loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def unbroken(self) -> asyncio.Future[None]:
        """It never ends, since there is no connection to lose."""
        return asyncio.Future()

    def _clean_expired(self) -> None:
        """Channels looks through every socket for each message that one receives."""
        if time.monotonic() > self._cleaned_at + CLEANING_SECONDS:
            self._cleaned_at = time.monotonic()
            super()._clean_expired()

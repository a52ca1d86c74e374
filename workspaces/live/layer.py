"""The channel layer of a single process. `workspaces.redis.layer` has the same additions."""

import asyncio
import time
from collections.abc import Collection, Mapping

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer

CLEANING_SECONDS = 10


class MemoryLayer(InMemoryChannelLayer):  # type: ignore[misc]
    failures = ()
    _cleaned_at = 0.0

    def listened_to(self, names: Collection[str]) -> list[str]:
        return [name for name in names if name in self.groups]

    @async_to_sync
    async def publish(self, messages: Mapping[str, dict[str, str]]) -> None:
        for group, message in messages.items():
            await self.group_send(group, message)

    async def unbroken(self) -> asyncio.Future[None]:
        """It never ends, since there is no connection to lose."""
        return asyncio.Future()

    def _clean_expired(self) -> None:
        """Channels looks through every socket for each message that one receives."""
        if time.monotonic() > self._cleaned_at + CLEANING_SECONDS:
            self._cleaned_at = time.monotonic()
            super()._clean_expired()

"""Counters of rate limits, and flags. While Redis is away, each process keeps its own.

Django's own backend would fail every request then, and under ASGI it connects anew for each.
"""

import json
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache

from workspaces.redis.link import Away, link

# In one step, or a counter that expired in between would come back without an expiry.
_INCREASE = """
if redis.call('exists', KEYS[1]) == 1 then return redis.call('incrby', KEYS[1], ARGV[1]) end
"""


class SharedCache(LocMemCache):
    """Values are JSON, so that nothing read from Redis is unpickled."""

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        try:
            value = self._ask("GET", self.make_key(key, version))
        except Away:
            return super().get(key, default, version)
        return default if value is None else json.loads(value)

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        try:
            self._store(self.make_key(key, version), value, timeout)
        except Away:
            super().set(key, value, timeout, version)

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        try:
            return self._store(self.make_key(key, version), value, timeout, "NX")
        except Away:
            return super().add(key, value, timeout, version)

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        try:
            count = self._ask("EVAL", _INCREASE, 1, self.make_key(key, version), delta)
        except Away:
            return super().incr(key, delta, version)
        if count is None:
            raise ValueError(f"There is no counter {key!r}.")
        return int(count)

    def delete(self, key: str, version: int | None = None) -> bool:
        try:
            return bool(self._ask("DEL", self.make_key(key, version)))
        except Away:
            return super().delete(key, version)

    def has_key(self, key: str, version: int | None = None) -> bool:
        return self.get(key, self, version) is not self

    def _store(self, key: str, value: Any, timeout: Any, *flags: str) -> bool:
        seconds = self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout
        expiry = () if seconds is None else ("PX", max(1, round(seconds * 1000)))
        return bool(self._ask("SET", key, json.dumps(value), *expiry, *flags))

    def _ask(self, *command: Any) -> Any:
        with link().in_use() as redis:
            return redis.execute_command(*command)  # type: ignore[no-untyped-call]

"""The process's one Redis client, which is left alone from a failure until it answers again."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from redis import Redis, RedisError

TIMEOUT_SECONDS = 1  # a hook waits two for its report
PROBE_SECONDS = 0.5
MOST_CONNECTIONS = 10_000  # a thread uses one at a time, and the client's own 100 can be too few

logger = logging.getLogger(__name__)


class Away(ConnectionError):
    """Redis is down, silent, or refuses."""


class Link:
    def __init__(self, url: str) -> None:
        self.client = Redis.from_url(
            url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            max_connections=MOST_CONNECTIONS,
        )
        self.on_return: list[Callable[[], None]] = []
        self._probing = threading.Lock()

    @property
    def is_away(self) -> bool:
        return self._probing.locked()

    @contextmanager
    def in_use(self) -> Iterator[Redis]:
        """Only calls that are under way wait out a silent Redis. Later ones fail at once."""
        if self.is_away:
            raise Away
        try:
            yield self.client
        except RedisError as error:
            if self._probing.acquire(blocking=False):
                logger.warning("Live updates and jobs wait until Redis is back. %s", error)
                threading.Thread(target=self._probe, name="redis", daemon=True).start()
            raise Away from error

    def _probe(self) -> None:
        time.sleep(PROBE_SECONDS)  # or one that refuses only some commands is asked without a pause
        while not self._takes_writes():
            time.sleep(PROBE_SECONDS)
        self._probing.release()
        logger.warning("Redis is back.")
        for callback in self.on_return:
            callback()

    def _takes_writes(self) -> bool:
        """One that is full, or has become a replica, still answers a ping."""
        try:
            return bool(self.client.set(f"{settings.REDIS_PREFIX}:probe", 1, ex=1))
        except RedisError:
            return False


@cache
def link() -> Link:
    return Link(settings.REDIS_URL)

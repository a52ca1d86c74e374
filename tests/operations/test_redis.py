"""What the test of several processes does not reach."""

import asyncio
import pickle

import pytest
from asgiref.sync import async_to_sync

from tests.server import eventually
from tests.services import Redis
from workspaces.live import groups
from workspaces.redis.cache import SharedCache
from workspaces.redis.layer import RedisLayer
from workspaces.redis.link import link
from workspaces.redis.queue import RedisHuey


@pytest.fixture
def redis(settings):
    with Redis() as server:
        settings.REDIS_URL = server.url
        link.cache_clear()
        yield server
        eventually(lambda: not link().is_away)


def test_caches_share_values_and_count_alone_while_redis_is_away(redis):
    here, there = SharedCache("here", {}), SharedCache("there", {})
    assert (here.add("count", 1), there.add("count", 5)) == (True, False)
    assert (there.incr("count"), here.get("count"), "count" in here) == (2, 2, True)
    here.set("history", [1.5], timeout=60)
    assert (there.get("history"), 0 < redis.client.ttl(":1:history") <= 60) == ([1.5], True)
    assert (there.delete("history"), here.get("history", "gone")) == (True, "gone")
    with pytest.raises(ValueError, match="no counter"):
        here.incr("history")

    with redis.down():
        assert (here.add("count", 1), here.incr("count"), there.get("count")) == (True, 2, None)


def test_a_redis_that_is_full_counts_as_away(redis):
    redis.client.config_set("maxmemory", 1)
    cache = SharedCache("full", {})
    cache.set("count", 1)
    assert (link().is_away, cache.incr("count")) == (True, 2)
    redis.client.config_set("maxmemory", 0)


@async_to_sync
async def contact_ends(layer, *, after):
    contact = await layer.unbroken()
    after()
    await asyncio.wait([contact], timeout=30)
    return contact.done()


def test_pages_lose_contact_while_redis_is_full(redis):
    def fill():
        redis.client.config_set("maxmemory", 1)
        SharedCache("full", {}).set("count", 1)

    has_ended = contact_ends(RedisLayer(), after=fill)
    redis.client.config_set("maxmemory", 0)
    assert has_ended


def test_a_job_that_the_server_did_not_sign_is_not_unpickled(redis):
    huey = RedisHuey("jobs")
    huey.storage.enqueue(pickle.dumps("anything") + b":forged")
    with pytest.raises(ValueError, match="mismatch"):
        huey.dequeue()


def test_a_process_that_dropped_an_event_has_every_page_start_over(redis, settings):
    layer, listener = RedisLayer(), redis.client.pubsub(ignore_subscribe_messages=True)
    listener.subscribe(f"{settings.REDIS_PREFIX}__group__{groups.ALL}")
    with redis.silent():
        assert layer.listened_to([groups.ALL]) == []

    assert layer.deserialize(eventually(listener.get_message)["data"]) == {"type": "start.over"}
    assert layer.listened_to(["nobody", groups.ALL]) == [groups.ALL]

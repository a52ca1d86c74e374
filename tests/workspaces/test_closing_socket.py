import asyncio

from asgiref.sync import async_to_sync

from tests.everywhere.test_sockets import PATIENCE, socket
from workspaces.live import consumers, groups
from workspaces.live.layer import MemoryLayer


class LikeRedis(MemoryLayer):
    """channels_redis drops a channel when its `receive` is cancelled, and then lets it join no
    group. Unsubscribing takes it a while, in which other tasks go on."""

    def __init__(self):
        super().__init__()
        self.has_dropped = asyncio.Event()

    async def receive(self, channel):
        try:
            return await super().receive(channel)
        except asyncio.CancelledError:
            self.has_dropped.set()
            await asyncio.sleep(0.01)
            raise

    async def group_add(self, group, channel):
        if self.has_dropped.is_set():
            raise RuntimeError("No such channel.")
        await super().group_add(group, channel)


def test_a_check_under_way_ends_with_its_socket(transactional_db, monkeypatch, caplog):
    layer, is_checking, answers = LikeRedis(), asyncio.Event(), [frozenset({groups.ALL})]

    async def allowed_groups():
        """The second check's answer comes just as the channel has gone."""
        if answers:
            return answers.pop()
        is_checking.set()
        await layer.has_dropped.wait()
        return frozenset({groups.ALL})

    @async_to_sync
    async def close_during_a_check():
        page = socket("/live/acme", cookie="")
        await page.connect(PATIENCE)
        await asyncio.wait_for(is_checking.wait(), PATIENCE)
        await page.disconnect(timeout=PATIENCE)

    monkeypatch.setattr(consumers, "RECHECK_SECONDS", 0)
    monkeypatch.setattr(consumers, "get_channel_layer", lambda: layer)
    monkeypatch.setattr(consumers, "database_sync_to_async", lambda check: allowed_groups)
    close_during_a_check()

    assert layer.has_dropped.is_set()
    assert (caplog.messages, layer.listened_to([groups.ALL])) == ([], [])

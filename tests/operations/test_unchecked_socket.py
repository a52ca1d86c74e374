import pytest
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import InternalError, OperationalError

from tests.everywhere.test_sockets import PATIENCE, socket
from workspaces.live import consumers, groups


@pytest.mark.parametrize("failure", [OperationalError, InternalError])
def test_a_socket_whose_access_cannot_be_checked_is_closed(transactional_db, monkeypatch, failure):
    answers = [frozenset({groups.ALL})]

    def allowed_groups(watcher):
        if not answers:
            raise failure
        return answers.pop()

    @async_to_sync
    async def last_word():
        page = socket("/live/acme", cookie="")
        await page.connect(PATIENCE)
        word = await page.receive_output(PATIENCE)
        await page.disconnect(timeout=PATIENCE)
        return word

    monkeypatch.setattr(consumers, "RECHECK_SECONDS", 0.01)
    monkeypatch.setattr(consumers.Watcher, "_allowed_groups", allowed_groups)
    assert last_word() == {"type": "websocket.close", "code": consumers.TRY_AGAIN}
    assert get_channel_layer().listened_to([groups.ALL]) == []

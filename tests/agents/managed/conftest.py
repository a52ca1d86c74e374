import pytest

from tests.agents.managed.rig import Rig
from tests.agents.sandbox.needs import need_bubblewrap


@pytest.fixture
def rig(committed_cast, live_server, settings, tmp_path):
    need_bubblewrap()
    settings.ALLOW_LOCAL_REMOTES, settings.INTERNAL_URL = True, live_server.url
    with Rig(committed_cast, tmp_path) as made:
        yield made


@pytest.fixture
def desk(cast, settings, tmp_path):
    """The rig without a worker, for what the server decides alone."""
    settings.ALLOW_LOCAL_REMOTES, settings.SANDBOX = True, False
    return Rig(cast, tmp_path)

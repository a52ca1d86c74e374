import pytest

from agents.sandbox import Sandbox
from tests.agents.sandbox.needs import need_bubblewrap


@pytest.fixture
def sandbox(tmp_path):
    need_bubblewrap()
    return Sandbox(tmp_path / "data/runs/1", {}, hidden=[tmp_path / "data"])


@pytest.fixture(params=["confined", "unconfined"])
def either(request, tmp_path):
    if request.param == "confined":
        return request.getfixturevalue("sandbox")
    return Sandbox(tmp_path / "data/runs/1", {}, confined=False)

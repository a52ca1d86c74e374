import os
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from agents.connector.cli import main
from tests.agents.connector.laptop import Laptop
from tests.agents.connector.stand_in import TOKEN, running_stand_in
from tests.server import TEAM, installation


@pytest.fixture
def stand_in():
    with running_stand_in() as server:
        yield server


@pytest.fixture(autouse=True)
def clean_environment(tmp_path_factory, stand_in):
    """The connector never sees the real home folder, settings or server."""
    environment = {
        "HOME": str(tmp_path_factory.mktemp("home")),
        "WATCHKEEP_URL": stand_in.url,
        "WATCHKEEP_TOKEN": TOKEN,
        "WATCHKEEP_PROJECT": "acme/web",
    }
    with patch.dict(os.environ, environment, clear=True):
        yield


@pytest.fixture
def run_import(capsys):
    def run(*arguments):
        status = main(["import", *map(str, arguments)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def laptop(clean_environment, monkeypatch, capsys):
    return Laptop(monkeypatch=monkeypatch, capsys=capsys)


@pytest.fixture(scope="package")
def real_server(tmp_path_factory):
    """One for all of these tests, since it takes seconds to start."""
    with installation(tmp_path_factory.mktemp("server")) as made:
        made.serve()
        tokens, links = made.provision(TEAM)
        yield SimpleNamespace(
            url=made.url,
            personal_token=tokens["dev"],
            agent_token=tokens["laptop"],
            password_links=links,
            api=made.api(tokens["dev"]),
        )

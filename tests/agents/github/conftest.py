import pytest

from tests.agents.github.hub import Hub
from tests.github import standing_in
from workspaces.actions.projects import update_project
from workspaces.actor import SYSTEM


@pytest.fixture
def github(cast, settings, limits):
    """The stand-in, and a project that is yet to be connected. Nothing fetches its remote."""
    settings.ALLOW_LOCAL_REMOTES, settings.SANDBOX = True, False
    limits(github_write_seconds=0, github_comment_seconds=0)
    with standing_in() as server:
        remote = server.api_url.replace("/api/v3", "/acme/web.git")
        update_project(actor=SYSTEM, project=cast.web, remote=remote)
        yield server


@pytest.fixture
def hub(cast, github):
    """Connected, with wanda on GitHub linked to the member."""
    return Hub(cast, github)

"""Real servers on loopback, each with a new HOME and a database of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from benchmarks.rig.processes import clean_environment
from tests.model import downloaded_model
from tests.server import TEAM, Installation, RemoteApi, eventually, installation


@contextmanager
def new_installation(*, migrated: bool = True) -> Iterator[Installation]:
    """Empty, and not yet serving."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        installation(Path(folder), migrated=migrated) as server,
    ):
        yield server


@contextmanager
def new_server(
    team: str = TEAM, *, by_meaning: bool = False, **environment: str
) -> Iterator[Installation]:
    """Serving, with the team's `tokens` and password `links`. The model needs dev and acme/api."""
    with new_installation() as server:
        server.environment |= environment
        if by_meaning:
            server.use_model(downloaded_model())
        server.tokens, server.links = server.provision(team)
        server.serve()
        if by_meaning:
            _wait_for_model(server.api(server.tokens["dev"]))
        yield server


def laptop_of(server: Installation) -> dict[str, str]:
    """The environment of a machine that imports into acme/web."""
    return clean_environment(server.folder / "laptop") | {
        "WATCHKEEP_URL": server.url,
        "WATCHKEEP_TOKEN": server.tokens["laptop"],
        "WATCHKEEP_PROJECT": "acme/web",
    }


def recall(api: RemoteApi, project: str, query: str, *, field: str = "text") -> list[str]:
    return api.list(f"/repos/acme/{project}/memory?{urlencode({'q': query, 'limit': 10})}", field)


def _wait_for_model(api: RemoteApi) -> None:
    api.remember("The kitten sleeps", "/repos/acme/api")
    eventually(lambda: recall(api, "api", "a cat's nap"))

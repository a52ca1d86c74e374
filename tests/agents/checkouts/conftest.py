import itertools

import pytest

from agents.checkouts import Checkout
from agents.sandbox import Sandbox
from tests.agents.sandbox.needs import need_bubblewrap
from tests.repositories import Repository
from workspaces.models import Project, Workspace

FILES = {"cart.py": "total = 0\n", "docs/a.md": "A\n", ".gitignore": "*.log\n"}


class Run:
    """A checkout, and a shell that stands for its agent."""

    def __init__(self, checkout, sandbox):
        self.checkout, self.sandbox = checkout, sandbox

    def does(self, script):
        if self.sandbox.confined:
            need_bubblewrap()
        finished = self.sandbox.run(["sh", "-ec", script], check=lambda: None, most_chars=5_000)
        assert finished.exit_code == 0, finished.output
        return finished.output

    def take(self, secrets=()):
        if self.sandbox.confined:
            need_bubblewrap()
        return self.checkout.take(message="Save the rest", secrets=secrets)

    def delivers(self, script):
        self.does(script)
        assert self.take()
        return self.checkout.push()


@pytest.fixture
def remote(tmp_path):
    return Repository(tmp_path / "web.git", FILES)


@pytest.fixture
def start(remote, settings, tmp_path):
    settings.ALLOW_LOCAL_REMOTES = True
    settings.DATA_DIR = tmp_path / "data"
    numbers = itertools.count(1)

    def start_run(*, url=remote.remote, confined=True, **options):
        folder = settings.DATA_DIR / "runs" / str(next(numbers))
        sandbox = Sandbox(folder / "sandbox", {}, hidden=[settings.DATA_DIR], confined=confined)
        usual = {"base": "", "branch": "work", "author": "Builder", "check": lambda: None}
        checkout = Checkout.open(
            project=Project(workspace=Workspace(slug="acme"), remote=url),
            folder=folder / "git",
            sandbox=sandbox,
            **usual | options,
        )
        return Run(checkout, sandbox)

    return start_run

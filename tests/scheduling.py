"""Which tests run first, which run in one process, and which run on each database."""

import pytest
from xdist.scheduler import LoadFileScheduling

# The longest go first, so that no core waits for another at the end.
FIRST = (
    "tests/agents/hook/",
    "tests/browser/",
    "tests/harnesses/",
    "tests/agents/connector/",
    "tests/config/",
    "tests/everywhere/",
    "tests/console/",
)
SHARE_A_SERVER = ("tests/agents/hook/", "tests/agents/connector/")

WIDE = ("tests/browser/", "tests/everywhere/", "tests/harnesses/")
# These are about a laptop or a sandbox. Other tests cover the routes that they call.
ON_ONE_DATABASE = (
    *("tests/agents/acp/", "tests/agents/checkouts/", "tests/agents/sandbox/"),
    *("tests/agents/connector/setup/", "tests/agents/hook/"),
)
# Here, a test that asks for none of DATABASES has no database, not even a server's.
LIBRARIES = (
    "tests/agents/connector/",
    "tests/agents/test_export_markdown.py",
    "tests/billing/test_prices.py",
    "tests/config/test_wheel.py",
    "tests/memory/repository/test_prose.py",
    "tests/memory/repository/test_reading.py",
    "tests/memory/test_statements.py",
    "tests/sessions/",
    "tests/workspaces/",
)
DATABASES = {"db", "transactional_db", "real_server", "server"}


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _is_for_each_database(item):
            item.add_marker("each_database")
    yield
    items.sort(key=_turn)  # within a file, those that commit stay last


def _is_for_each_database(item):
    if item.nodeid.startswith(WIDE):
        return "test_bad_" in item.nodeid  # of these, bad input is where the databases differ
    if item.nodeid.startswith(ON_ONE_DATABASE):
        return False
    if item.nodeid.startswith(LIBRARIES) and not hasattr(item.module, "installation"):
        return bool(DATABASES & {*item.fixturenames} or item.get_closest_marker("django_db"))
    return True


def _turn(item):
    ranks = (rank for rank, folder in enumerate(FIRST) if item.nodeid.startswith(folder))
    return next(ranks, len(FIRST)), item.path


class ByFileOrServer(LoadFileScheduling):
    def _split_scope(self, nodeid):
        folders = (folder for folder in SHARE_A_SERVER if nodeid.startswith(folder))
        return next(folders, super()._split_scope(nodeid))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFileOrServer(config, log) if config.getvalue("dist") == "loadfile" else None

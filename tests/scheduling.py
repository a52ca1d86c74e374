"""Which tests run first, which run in one process, and which run on each database."""

import pytest
from xdist.scheduler import LoadFileScheduling

# The longest go first, so that no core waits for another at the end.
FIRST = (
    "tests/agents/hook/",
    "tests/operations/",
    "tests/installing/",
    "tests/browser/",
    "tests/harnesses/",
    "tests/agents/connector/",
    "tests/config/",
    "tests/everywhere/test_sockets.py",  # it commits, which would undo the others' world
    "tests/bad_input/",
    "tests/everywhere/test_walk.py",
    "tests/everywhere/test_bad_pages.py",
    "tests/everywhere/test_query_counts.py",
    "tests/everywhere/",
    "tests/console/",
)
# Each shares a server or a world, which every further process would have to make again.
IN_ONE_PROCESS = ("tests/agents/hook/", "tests/agents/connector/", "tests/bad_input/")

WIDE = (
    *("tests/bad_input/", "tests/browser/", "tests/everywhere/"),
    *("tests/harnesses/", "tests/installing/"),
)
# These are about processes, or repeat over random input the queries that other tests make.
ON_ONE_DATABASE = (
    *("tests/agents/acp/", "tests/agents/checkouts/", "tests/agents/sandbox/"),
    *("tests/agents/connector/", "tests/agents/hook/", "tests/sessions/transcripts/"),
    *("tests/memory/test_any_sequence.py", "tests/memory/notes/test_nothing_leaks.py"),
)
# A real server or a sandbox takes seconds. Of the tests that start one, these repeat.
WITH_PROCESSES = (
    "tests/agents/chat/test_resuming.py",
    "tests/agents/managed/test_seeing_through.py",
    "tests/config/test_backups.py",
    "tests/operations/",
)
# Here, a test that asks for none of DATABASES has no database.
LIBRARIES = (
    "tests/agents/test_export_markdown.py",
    "tests/agents/workflows/",
    "tests/billing/test_prices.py",
    "tests/config/test_wheel.py",
    "tests/memory/",
    "tests/operations/test_redis.py",
    "tests/sessions/",
    "tests/workspaces/",
)
DATABASES = {"db", "transactional_db"}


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
    uses_the_database = DATABASES & {*item.fixturenames} or item.get_closest_marker("django_db")
    has_a_server = hasattr(item.module, "installation") and not uses_the_database
    if has_a_server or "rig" in item.fixturenames:
        return item.nodeid.startswith(WITH_PROCESSES)
    return bool(uses_the_database) or not item.nodeid.startswith(LIBRARIES)


def _turn(item):
    ranks = (rank for rank, folder in enumerate(FIRST) if item.nodeid.startswith(folder))
    return next(ranks, len(FIRST)), item.path


class ByFileOrFolder(LoadFileScheduling):
    def _split_scope(self, nodeid):
        folders = (folder for folder in IN_ONE_PROCESS if nodeid.startswith(folder))
        return next(folders, super()._split_scope(nodeid))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFileOrFolder(config, log) if config.getvalue("dist") == "loadfile" else None

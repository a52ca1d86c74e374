"""The database is on a small disk of its own. With DATABASE_URL, it is a PostgreSQL of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from urllib.request import urlopen

import pytest

from tests.migrated import migrated_sqlite
from tests.operations.writers import WRITERS, Writers
from tests.processes import children_of
from tests.server import TEAM, Installation, eventually
from tests.services import Postgres, small_disk

DIES_WHILE_WRITING = """
import os, signal, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=60)
database.execute("PRAGMA cache_size = 1")  # so that its pages reach the disk
database.execute("BEGIN IMMEDIATE")
database.execute("UPDATE agent_sessions_entry SET text = hex(zeroblob(20000))")
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ExitStack() as stack:
        disk, postgres = stack.enter_context(small_disk()), None
        if os.environ.get("DATABASE_URL"):
            postgres = stack.enter_context(Postgres(disk.folder / "cluster"))
        else:
            shutil.copy(migrated_sqlite(), disk.folder / "watchkeep.sqlite3")
        server = Installation(tmp_path_factory.mktemp("server"), postgres and postgres.url)
        server.disk, server.postgres = disk, postgres
        server.environment["WATCHKEEP_DATA_DIR"] = str(disk.folder)
        server.dev = server.provision(TEAM)[0]["dev"]
        server.serve()
        eventually(lambda: children_of(server.process.pid))
        stack.callback(server.stop)
        yield server


def test_a_database_that_crashes_loses_nothing_and_the_server_carries_on(server):
    worker = children_of(server.process.pid)
    with Writers(server.api(server.dev)) as writers:
        if server.postgres:
            server.postgres.crash()
            writers.wait_for("database_unavailable", WRITERS)
            server.postgres.start()
        else:  # SQLite has no process of its own, but any process that writes is a part of it
            file = server.disk.folder / "watchkeep.sqlite3"
            assert subprocess.run([sys.executable, "-c", DIES_WHILE_WRITING, file]).returncode == -9
        writers.wait_for("acknowledged", 3 * WRITERS)

    assert urlopen(f"{server.url}/healthz").status == 200
    assert children_of(server.process.pid) == worker


def test_a_full_disk_acknowledges_only_what_it_stored(server):
    with Writers(server.api(server.dev)) as writers:
        if not server.postgres:
            server.sql("PRAGMA wal_checkpoint(TRUNCATE)")  # or its log would have room for long
        with server.disk.full():
            writers.wait_for("database_unavailable", 2 * WRITERS)
        writers.wait_for("acknowledged", 3 * WRITERS)

    assert "full" in server.log.read_text() or "No space left" in server.log.read_text()
    if not server.postgres:
        assert server.sql("PRAGMA integrity_check") == [("ok",)]

import os

import pytest

from config.database import ADVISORY_LOCK
from tests.server import TEAM, eventually, installation

NEWER = "INSERT INTO django_migrations (app, name, applied) VALUES ('agents', '9999', '2030-01-01')"


def test_a_worker_waits_for_the_migrations_and_refuses_a_newer_database(tmp_path):
    with installation(tmp_path) as server:
        server.sql("DELETE FROM django_migrations WHERE app = 'sessions'")
        with server.begin("worker") as worker:
            assert "Waiting for `watchkeep serve` to migrate" in worker.stdout.readline()
            server.sql(NEWER)
            assert "newer release" in worker.stdout.read()
        assert worker.returncode == 1


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="It needs DATABASE_URL.")
def test_a_command_waits_while_another_machine_migrates(tmp_path):
    asking = (
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
        "AND query LIKE '%try_advisory%' AND pid <> pg_backend_pid()"
    )
    (tmp_path / "team.toml").write_text(TEAM)
    with installation(tmp_path) as server:
        with server.connect() as other:
            other.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            provision = server.begin("provision", "team.toml")
            eventually(lambda: server.sql(asking))
            assert server.sql("SELECT slug FROM workspaces_workspace") == []
        provision.communicate()
        assert server.sql("SELECT slug FROM workspaces_workspace") == [("acme",)]

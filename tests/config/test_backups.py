"""Real commands and servers. With DATABASE_URL, backups also cross between the two databases."""

import gzip
import os
import shutil
import sqlite3
import stat
import threading
from contextlib import closing
from itertools import count

import pytest

from tests.calls import WEB
from tests.migrated import migrated_sqlite
from tests.server import TEAM, Installation, eventually, installation

EVERY_ROW = """
import json
from django.apps import apps
def shown(value):
    return getattr(value, "sealed", None) or (bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value))
for model in apps.get_models(include_auto_created=True):
    for row in sorted(json.dumps(row, default=shown, sort_keys=True) for row in model._base_manager.values()):
        print(model.__name__, row)
"""  # noqa: E501


def succeeds(server, *arguments):
    done = server.command(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(server, *arguments):
    done = server.command(*arguments)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def rows_of(server):
    return succeeds(server, "shell", "--no-imports", "-c", EVERY_ROW).splitlines()


def change(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute(statement)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The demo's data, and a backup that was made while a writer went on."""
    with installation(tmp_path_factory.mktemp("source")) as server:
        server.tokens, _ = server.provision(TEAM)
        server.serve("--demo")
        owner, acknowledged, over = server.api(server.tokens["owner"]), [], threading.Event()
        owner.call("PUT", f"{WEB}/variables/KEY", {"value": "a-stored-secret"})
        owner.call("PUT", "/workspaces/acme/notes/Standards/Caf%C3%A9", {"text": "Über [[alles]]"})

        def write():
            for number in count():
                entries = [{"kind": "message", "text": f"walrus {number}"}] * 2
                acknowledged.append(owner.record(entries=entries)["entry_count"])
                if over.wait(0.2):
                    return

        (writer := threading.Thread(target=write, daemon=True)).start()
        server.acknowledged = eventually(lambda: acknowledged)[-1]
        server.backup = server.folder / "while-serving.backup"
        server.said = succeeds(server, "backup", server.backup)
        over.set()
        writer.join()
        server.stop()
        yield server


def test_a_backup_made_while_serving_is_whole_and_its_tokens_and_search_work(source, tmp_path):
    assert "secret_key" in source.said
    assert stat.S_IMODE(source.backup.stat().st_mode) == 0o600
    assert b"a-stored-secret" not in source.backup.read_bytes()
    with installation(tmp_path) as server:
        assert "another secret key" in succeeds(server, "restore", source.backup)
        server.serve()
        owner = server.api(source.tokens["owner"])

        [session] = owner.list(f"{WEB}/sessions")
        assert session["entry_count"] >= source.acknowledged
        last = f"/sessions/{session['id']}/entries?after={session['entry_count'] - 2}"
        assert len(owner.list(last)) == 2
        assert owner.list(f"{WEB}/sessions/search?q=walrus")
        assert owner.list("/workspaces/acme/notes?q=uber", "path") == ["Standards/Café"]
        owner.record(key="new", entries=[{"kind": "message", "text": "A narwhal"}])
        assert len(owner.list(f"{WEB}/sessions/search?q=narwhal")) == 1
        assert "never replaces" in refusal(server, "restore", source.backup)


def test_a_restored_backup_equals_its_source_row_by_row(source, tmp_path):
    """By way of SQLite, and back to the database under test."""
    first, second = tmp_path / "first.backup", tmp_path / "second.backup"
    (tmp_path / "between" / "data").mkdir(parents=True)
    (tmp_path / "end").mkdir()
    shutil.copy(source.folder / "data" / "secret_key", tmp_path / "between" / "data")
    between = Installation(tmp_path / "between")

    succeeds(source, "backup", first)
    assert "secret key" not in succeeds(between, "restore", first)
    succeeds(between, "backup", second)
    with installation(tmp_path / "end") as end:
        succeeds(end, "restore", second)
        assert len(rows := rows_of(source)) > 500
        assert rows_of(end) == rows


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:200_000]), "cut short"),
        (lambda file: file.write_bytes(gzip.compress(file.read_bytes(), 1)), "Unpack it"),
        (lambda file: file.write_text("Some notes, " * 20), "not made by"),
        (lambda file: file.unlink(), "No such file"),
        (
            lambda file: change(file, "UPDATE django_migrations SET name = '9_x' WHERE id = 1"),
            "newer",
        ),
    ],
)
def test_a_file_that_cannot_be_restored_is_refused_with_the_cause(source, tmp_path, spoil, cause):
    spoil(shutil.copy(source.backup, tmp_path / "copy.backup"))

    assert cause in refusal(Installation(tmp_path), "restore", tmp_path / "copy.backup")
    assert not list((tmp_path / "data").glob(".watchkeep-*"))


def test_a_backup_replaces_no_file_unasked_and_needs_something_to_back_up(source, tmp_path):
    assert "--replace" in refusal(source, "backup", source.backup)
    assert "nothing to back up" in refusal(Installation(tmp_path), "backup", tmp_path / "b")
    assert "new does not exist" in refusal(source, "backup", tmp_path / "new" / "b")


@pytest.fixture
def on_sqlite(tmp_path):
    if os.environ.get("DATABASE_URL"):
        pytest.skip("It is about SQLite.")
    (tmp_path / "data").mkdir()
    shutil.copy(migrated_sqlite(), tmp_path / "data" / "watchkeep.sqlite3")
    return Installation(tmp_path)


def test_an_old_database_is_backed_up_before_it_is_migrated(on_sqlite, tmp_path):
    tokens, _ = on_sqlite.provision(TEAM)
    succeeds(on_sqlite, "migrate", "agents", "0003")

    greeting = on_sqlite.serve()
    on_sqlite.stop()

    [backup] = (tmp_path / "data").glob("before-upgrade-*.backup")
    assert str(backup) in greeting
    (tmp_path / "new").mkdir()
    with installation(tmp_path / "new", migrated=False) as restored:
        succeeds(restored, "restore", backup)
        assert "Upgrading" not in restored.serve()
        assert restored.api(tokens["owner"]).list(f"{WEB}/runs") == []


def test_a_database_from_a_newer_release_is_not_served(on_sqlite, tmp_path):
    added = "INSERT INTO django_migrations VALUES (999, 'agents', '9999_later', '2099-01-01')"
    change(tmp_path / "data" / "watchkeep.sqlite3", added)

    assert "agents.9999_later" in refusal(on_sqlite, "serve", "--port", "0")

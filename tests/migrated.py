"""Databases for tests. Migrating takes seconds, so each is a copy of one that has been."""

import hashlib
import os
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg
from django.core.files import locks

from tests import CHECKOUT

MIGRATED = CHECKOUT / ".tools" / "migrated"


@cache
def migrated_sqlite():
    """A file that all processes share, kept for as long as migrations and libraries stay."""
    file = MIGRATED / f"{_schema_version()}.sqlite3"
    with _alone():
        if not file.exists():
            with TemporaryDirectory(dir=MIGRATED) as folder:
                _migrate(Path(folder))
                made = Path(folder) / "data" / "watchkeep.sqlite3"
                with closing(sqlite3.connect(made)) as database:
                    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                made.rename(file)
    return file


@cache
def migrated_postgres():
    """The name of a database that is shared and kept in the same way."""
    name = f"test_migrated_{_schema_version()}"
    with _alone(), psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            with new_database() as url, TemporaryDirectory() as folder:
                _migrate(Path(folder), url)
                server.execute(f"CREATE DATABASE {name} TEMPLATE {urlsplit(url).path[1:]}")
    return name


def _schema_version():
    digest = hashlib.sha256()
    for source in [CHECKOUT / "uv.lock", *sorted(CHECKOUT.glob("*/migrations/*.py"))]:
        digest.update(source.name.encode() + source.read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def _alone():
    MIGRATED.mkdir(parents=True, exist_ok=True)
    with (MIGRATED / "lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


def _migrate(folder, database_url=""):
    environment = {
        "HOME": str(folder),
        "WATCHKEEP_DATA_DIR": str(folder / "data"),
        "DATABASE_URL": database_url,
    }
    done = subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", "migrate"],
        env=environment,
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@contextmanager
def new_database(*, like=None):
    url = os.environ.get("DATABASE_URL")
    if not url:
        yield None
        return
    name = f"test_served_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {like or 'template1'}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

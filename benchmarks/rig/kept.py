"""Servers on a team's year of work, which takes minutes to make and is kept for the next run."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks.command.machine import database
from benchmarks.data.team import TEAM, TENFOLD
from benchmarks.figures import Options
from benchmarks.rig.processes import family, wait_until_idle
from benchmarks.rig.servers import new_installation
from config.environment import SQLITE_FILE
from tests import CHECKOUT
from tests.server import Installation

BRIEF_SHARE = 50


def sessions_in(options: Options, sessions: int = TENFOLD) -> int:
    return sessions // BRIEF_SHARE if options.brief else sessions


@contextmanager
def year_server(options: Options, sessions: int = TENFOLD) -> Iterator[Installation]:
    """Serving, with dev's token in `tokens`."""
    sessions = sessions_in(options, sessions)
    folder = options.keep / database().lower() / str(sessions)
    with new_installation(migrated=False) as server:
        server.environment["WATCHKEEP_DATA_DIR"] = str(folder)
        if url := os.environ.get("DATABASE_URL"):
            server.environment["DATABASE_URL"] = urlsplit(url)._replace(path=_name(folder)).geturl()
        tokens = folder / "tokens.json"  # written last, so it says that all is there
        if tokens.exists():
            _run(server, "manage.py", "migrate", "--verbosity=0")
        else:
            tokens.write_text(json.dumps(_make(server, folder=folder, sessions=sessions)))
        server.tokens = json.loads(tokens.read_text())
        server.serve()
        wait_until_idle(*family(server.process.pid))
        yield server


def read_into_cache(server: Installation) -> None:
    """The system's file cache may have let go of a database that was kept."""
    if database() == "PostgreSQL":
        server.sql("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
        server.sql("SELECT pg_prewarm(oid, 'read') FROM pg_class WHERE relkind IN ('r', 'i', 't')")
        server.sql("DROP EXTENSION pg_prewarm")
        return
    with Path(server.environment["WATCHKEEP_DATA_DIR"], SQLITE_FILE).open("rb") as file:
        while file.read(2**24):
            pass


def discard(keep: Path) -> None:
    """The databases on PostgreSQL that belong to this folder."""
    for folder in keep.glob("postgresql/*"):
        _administer(f"DROP DATABASE IF EXISTS {_name(folder)} WITH (FORCE)")


def _make(server: Installation, *, folder: Path, sessions: int) -> dict[str, str]:
    print(f"  Making a year of {sessions:,} sessions in {folder}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700, parents=True)
    if database() == "PostgreSQL":
        _administer(f"DROP DATABASE IF EXISTS {_name(folder)} WITH (FORCE)")
        _administer(f"CREATE DATABASE {_name(folder)}")
    _run(server, "manage.py", "migrate", "--verbosity=0")
    tokens, _ = server.provision(TEAM)
    _run(server, "-m", "benchmarks.data.rows", str(sessions))
    return tokens


def _run(server: Installation, *arguments: str) -> None:
    """Without a time limit."""
    environment = server.environment | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    subprocess.run([sys.executable, *arguments], env=environment, cwd=CHECKOUT, check=True)


def _name(folder: Path) -> str:
    return f"benchmark_{folder.name}_{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"


def _administer(statement: str) -> None:
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
        connection.execute(statement)

"""Brings the database up to date before a command uses it."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from config.backups.making import back_up
from config.schema import applied_migrations, pending_migrations, require_known

ADVISORY_LOCK = int.from_bytes(b"watchkp")


def migrate() -> None:
    """Commands that start together, on one machine or several, take turns."""
    try:
        with _file_lock() if connection.vendor == "sqlite" else _advisory_lock():
            require_known(connection)
            if connection.vendor == "sqlite" and pending_migrations(connection):
                _back_up_first()
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except OperationalError as error:
        raise CommandError(f"Cannot use the database: {error}") from error


@contextmanager
def _file_lock() -> Iterator[None]:
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """It asks again and again: building an index concurrently would wait for one that waits."""
    with connection.cursor() as cursor:
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [ADVISORY_LOCK]).fetchone()[0]:
            time.sleep(0.2)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _back_up_first() -> None:
    """It is named by how far the database had come, so a start that keeps failing keeps one."""
    if applied := applied_migrations(connection):
        file = settings.DATA_DIR / f"before-upgrade-{len(applied)}.backup"
        back_up(file)
        print(f"Upgrading the database. A backup from before is at {file}.", file=sys.stderr)

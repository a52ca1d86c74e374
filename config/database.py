"""Brings the database up to date before a command uses it."""

import sys

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from config.backups.making import back_up
from config.schema import applied_migrations, pending_migrations, require_known


def migrate() -> None:
    # The lock lets `serve` and `provision` start together on an empty data folder.
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            require_known(connection)
            if connection.vendor == "sqlite" and pending_migrations(connection):
                _back_up_first()
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        except OperationalError as error:
            raise CommandError(f"Cannot use the database: {error}") from error


def _back_up_first() -> None:
    """It is named by how far the database had come, so a start that keeps failing keeps one."""
    if applied := applied_migrations(connection):
        file = settings.DATA_DIR / f"before-upgrade-{len(applied)}.backup"
        back_up(file)
        print(f"Upgrading the database. A backup from before is at {file}.", file=sys.stderr)

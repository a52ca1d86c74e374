"""Writes a backup, while the server goes on."""

import sqlite3
from pathlib import Path

from django.core.management import CommandError
from django.db import DatabaseError, connection

from config.backups import files
from config.backups.copying import copy_rows, opened
from config.schema import applied_migrations, pending_migrations, require_known


def back_up(file: Path) -> None:
    try:
        if not file.parent.is_dir():
            raise CommandError(f"The folder {file.parent} does not exist. Create it first.")
        if not applied_migrations(connection):
            raise CommandError(
                f"There is nothing to back up in {connection.settings_dict['NAME']}. Set "
                "WATCHKEEP_DATA_DIR and DATABASE_URL as for serve."
            )
        with files.staged(beside=file.parent) as draft:
            if connection.vendor == "sqlite":
                files.snapshot(connection.settings_dict["NAME"], into=draft)
            else:
                _copy_from_postgres(draft)
            files.publish(draft, at=file)
    except OSError as error:
        raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
    except (DatabaseError, sqlite3.Error) as error:
        raise CommandError(f"No backup was made: {error}") from error


def _copy_from_postgres(draft: Path) -> None:
    require_known(connection)
    if pending_migrations(connection):
        raise CommandError(
            "This PostgreSQL database is from an earlier release. Back it up with that release, or "
            "with pg_dump."
        )
    files.migrate_file(draft)
    with opened(draft) as target:
        copy_rows(source=connection, target=target)

"""Fills an empty installation from a backup. All of it arrives, or none."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection

from config import database
from config.backups import files
from config.backups.copying import copy_rows, opened
from config.schema import pending_migrations, require_known
from workspaces.models import User, Workspace


def restore(file: Path) -> files.Label:
    try:
        _require_empty()
        with files.staged(beside=settings.DATA_DIR) as copy:
            shutil.copyfile(file, copy)
            label = files.take_label(copy)
            with opened(copy) as source:
                require_known(source, what="This backup")
                is_old = pending_migrations(source)
            if is_old:
                files.migrate_file(copy)
            (_into_sqlite if connection.vendor == "sqlite" else _into_postgres)(copy)
    except OSError as error:
        raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
    except (DatabaseError, sqlite3.Error) as error:
        raise CommandError(f"Nothing was restored: {error}") from error
    return label


def _require_empty() -> None:
    """A server that was started once, and never used, has left only tables."""
    tables = connection.introspection.table_names()
    if any(m._meta.db_table in tables and m._base_manager.exists() for m in (User, Workspace)):
        raise CommandError(
            "This installation has data, which a restore never replaces. Point WATCHKEEP_DATA_DIR "
            "at an empty folder, or DATABASE_URL at an empty database."
        )


def _into_sqlite(copy: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(copy)) as source:
        source.backup(connection.connection)


def _into_postgres(copy: Path) -> None:
    database.migrate()
    with opened(copy) as source:
        copy_rows(source=source, target=connection)
    connection.cursor().execute("ANALYZE")

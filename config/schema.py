"""How a database's migrations stand against this release's."""

from django.core.management import CommandError
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def applied_migrations(database: Database) -> set[tuple[str, str]]:
    return set(MigrationRecorder(database).applied_migrations())


def pending_migrations(database: Database) -> set[tuple[str, str]]:
    return _known() - applied_migrations(database)


def require_known(database: Database, *, what: str = "The database") -> None:
    if unknown := applied_migrations(database) - _known():
        raise CommandError(
            f"{what} is from a newer release of Watchkeep, with the migration "
            f"{'.'.join(min(unknown))}. Install that release, or restore a backup from before it."
        )


def _known() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).disk_migrations)

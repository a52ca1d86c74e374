"""Copies every row from one database to another that has the same migrations."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import Model

from sessions.models import IndexedEntry, WaitingEntry

ROWS_AT_ONCE = 200
_ALIAS = "backup"
_SEQUENCE = "pg_get_serial_sequence(%s, %s)::regclass"
_LAST = (IndexedEntry, WaitingEntry)  # whose keys are checked at once, and not on commit


@contextmanager
def opened(file: Path) -> Iterator[Database]:
    wanted = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections[_ALIAS] = DatabaseWrapper(connections.configure_settings(wanted)["default"], _ALIAS)
    try:
        yield connections[_ALIAS]
    finally:
        connections[_ALIAS].close()
        del connections[_ALIAS]


def copy_rows(*, source: Database, target: Database) -> None:
    """The source as it was at one moment. The target gets all of it, in place of what it had."""
    models = sorted(apps.get_models(include_auto_created=True), key=lambda model: model in _LAST)
    models = [model for model in models if not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    with transaction.atomic(using=source.alias), transaction.atomic(using=target.alias):
        if source.vendor == "postgresql":
            source.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        target.ops.execute_sql_flush(target.ops.sql_flush(no_style(), tables))
        for model in models:
            try:
                _copy_table(model, source=source, target=target)
            except (DataError, IntegrityError) as error:
                cause = str(error).splitlines()[0]  # the others quote the row
                raise CommandError(f"A row of {model._meta.db_table} is refused: {cause}") from None
            if model._meta.auto_field and (last := _last_id(model, source)):
                _set_last_id(model, target, last)


def _copy_table(model: type[Model], *, source: Database, target: Database) -> None:
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"  # noqa: S608
    stored = model._base_manager.using(source.alias).order_by("pk")
    rows = stored.values_list(*(field.attname for field in fields)).iterator(ROWS_AT_ONCE)
    with target.cursor() as cursor:
        while some := list(islice(rows, ROWS_AT_ONCE)):
            prepared = [
                [f.get_db_prep_save(value, target) for f, value in zip(fields, row, strict=True)]
                for row in some
            ]
            cursor.executemany(insert, prepared)


def _last_id(model: type[Model], database: Database) -> int | None:
    """The journal and the ledger hold ids of deleted rows, which must not be given out again."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        else:
            cursor.execute(f"SELECT pg_sequence_last_value({_SEQUENCE})", _naming(model))
        row = cursor.fetchone()
    return int(row[0]) if row and row[0] else None


def _set_last_id(model: type[Model], database: Database, last: int) -> None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute(
                "INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last]
            )
        else:
            cursor.execute(f"SELECT setval({_SEQUENCE}, %s)", [*_naming(model), last])


def _naming(model: type[Model]) -> list[str]:
    return [model._meta.db_table, str(model._meta.pk.column)]

"""Inserts many rows, in a fraction of the time that `bulk_create` takes to prepare them."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper

# Every driver takes their values as they are.
_PLAIN = (models.BooleanField, models.CharField, models.IntegerField, models.TextField)


def insert_rows(rows: Sequence[models.Model]) -> None:
    """The rows are of one model, with values of their fields' own types. None gets its id back."""
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    table, places = f"{quote(meta.db_table)} ({names})", ", ".join(["%s"] * len(fields))
    columns = (_column(rows, field=field, connection=connection) for field in fields)
    values = list(zip(*columns, strict=True))
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", values)  # noqa: S608
        elif len(values) == 1:
            cursor.execute(f"INSERT INTO {table} VALUES ({places})", values[0])  # noqa: S608
        else:  # PostgreSQL would parse and plan each row's INSERT
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)


def _column(
    rows: Sequence[models.Model],
    *,
    field: "models.Field[Any, Any]",
    connection: BaseDatabaseWrapper,
) -> Iterable[Any]:
    values = map(attrgetter(field.attname), rows)
    if isinstance(field, _PLAIN):
        return values
    prepare = partial(field.get_db_prep_save, connection=connection)
    return map(cache(prepare) if len(rows) > 1 else prepare, values)

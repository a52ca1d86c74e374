"""Shows whether a request stored anything, and takes back what it did store."""

from contextlib import contextmanager
from functools import cache

from django.apps import apps
from django.db import connection, transaction

INCIDENTAL = {("workspaces_token", "last_used_at")}  # even a refused call uses its token


def all_rows():
    """Each row of each table, as the table's name and the row's values in one text."""
    with connection.cursor() as cursor:
        cursor.execute(_every_table() if connection.vendor == "sqlite" else _prepared(cursor))
        return set(cursor.fetchall())


def _prepared(cursor):
    """PostgreSQL takes longer to plan this query than to run it."""
    cursor.execute("SELECT 1 FROM pg_prepared_statements WHERE name = 'all_rows'")
    if not cursor.fetchone():
        cursor.execute(f"PREPARE all_rows AS {_every_table()}")
    return "EXECUTE all_rows"


@cache
def _every_table():
    return " UNION ALL ".join(map(_select, apps.get_models(include_auto_created=True)))


def _select(model):
    table = model._meta.db_table
    columns = [f'"{f.column}"' for f in model._meta.fields if (table, f.column) not in INCIDENTAL]
    if connection.vendor == "sqlite":
        values = " || ',' || ".join(f"quote({column})" for column in columns)
    else:
        values = f"ROW({', '.join(columns)})::text"
    return f"SELECT '{table}', {values} FROM {table}"


@contextmanager
def nothing_stored():
    before = all_rows()
    yield
    changed = {table for table, _ in all_rows() ^ before}
    assert not changed, f"Rows changed in {changed}"


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)

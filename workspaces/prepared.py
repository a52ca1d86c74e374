"""Compiles a query once. The ORM takes ten times as long to write a small one as SQLite to run it.

It is for the few queries that every report makes. Only the SQL is kept, and never a row.
"""

from collections.abc import Callable
from copy import copy
from datetime import datetime
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Expression, Field, QuerySet, UUIDField

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

# Every driver takes numbers and strings as they are.
_FIELDS: "dict[type, Field[Any, Any]]" = {UUID: UUIDField(), datetime: DateTimeField()}


class _Slot(Expression):
    """Holds the place of an argument among the query's parameters."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Make a function that returns a query set return its rows.

    `build` runs once, with stand-ins for its keyword arguments. So it only compares columns with
    them, and all that varies is among them, the time too. Each has the type of its column.
    """

    @cache
    def compiled(*names: str) -> tuple[Any, Any, str, Any]:
        rows = build(**{name: _Slot(name) for name in names})  # type: ignore[call-arg, arg-type]
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, slots = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda columns: converters
        return rows, compiler, sql, slots

    @wraps(build)
    def run(*_: Any, **values: Any) -> list[Row]:
        rows, compiler, sql, slots = compiled(*values)
        rows, compiler = rows.all(), copy(compiler)  # threads share the originals
        compiler.connection = connection = connections[DEFAULT_DB_ALIAS]
        parameters = [
            _for_database(values[each.name], connection) if isinstance(each, _Slot) else each
            for each in slots
        ]
        compiler.as_sql = lambda: (sql, parameters)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    return run


def _for_database(value: Any, connection: Any) -> Any:
    field = _FIELDS.get(type(value))
    return field.get_db_prep_value(value, connection) if field else value

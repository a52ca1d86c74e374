"""The journal as a file, newest first, read a batch at a time."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from workspaces.text.tables import csv_lines

ROWS_AT_ONCE = 1_000
COLUMNS = {
    "id": "id",
    "at": "at",
    "workspace": "workspace__slug",
    "user": "user__username",
    "token": "token_id",
    "by_agent": "by_agent",
    "action": "action",
    "target_type": "target_type",
    "target_id": "target_id",
    "target_name": "target_name",
    "details": "details",
}


def as_csv(entries: QuerySet[Any]) -> Iterator[str]:
    flat = (
        row | {"at": row["at"].isoformat(), "details": json.dumps(row["details"])}
        for row in _rows(entries)
    )
    return csv_lines(chain([list(COLUMNS)], (list(row.values()) for row in flat)))


def as_json(entries: QuerySet[Any]) -> Iterator[str]:
    yield "["
    for number, row in enumerate(_rows(entries)):
        yield (",\n" if number else "\n") + json.dumps(row, cls=DjangoJSONEncoder)
    yield "\n]\n"


def _rows(entries: QuerySet[Any]) -> Iterator[dict[str, Any]]:
    everything = rest = entries.order_by("-id").values_list(*COLUMNS.values())
    while batch := list(rest[:ROWS_AT_ONCE]):
        yield from (dict(zip(COLUMNS, values, strict=True)) for values in batch)
        rest = everything.filter(id__lt=batch[-1][0])

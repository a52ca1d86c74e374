"""Every table that grows with a team's work gets rows in proportion to its sessions."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from benchmarks.data.rows import entries, memories, notes, records, sessions
from benchmarks.data.team import SESSIONS_PER_NOTE
from workspaces.models import User, Workspace

SESSIONS_AT_ONCE = 1_000


def store_year(count: int) -> None:
    workspace = Workspace.objects.get(slug="acme")
    User.objects.filter(username="owner").update(is_staff=True, is_superuser=True)
    with _loading():
        for first in range(0, count, SESSIONS_AT_ONCE):
            numbers = range(first, min(first + SESSIONS_AT_ONCE, count))
            with transaction.atomic():
                runs = sessions.store(workspace, numbers=numbers, of=count)
                entries.store(runs)
                records.store(workspace, runs=runs)
                memories.store(workspace, runs=runs)
    with transaction.atomic():
        notes.store_notes(workspace, count=count // SESSIONS_PER_NOTE)
    if connection.vendor == "postgresql":  # as autovacuum would have, over the year
        connection.cursor().execute("VACUUM ANALYZE")


@contextmanager
def _loading() -> Iterator[None]:
    """Saves minutes: SQLite gets a large cache, and PostgreSQL builds its text index at the end."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -500000")
            yield
            return
        cursor.execute("SELECT pg_get_indexdef('entries_by_token'::regclass)")
        [definition] = cursor.fetchone()
        cursor.execute("DROP INDEX entries_by_token")
        yield
        cursor.execute("SET maintenance_work_mem = '1GB'")
        cursor.execute(definition)

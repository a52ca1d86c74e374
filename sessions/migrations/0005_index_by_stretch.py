"""Adds to PostgreSQL's text index the stretch of ids in which each entry lies: see `engines.Gin`."""

from functools import partial
from typing import Any

from django.db import migrations


def rebuild(apps: Any, editor: Any, *, columns: str) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP INDEX entries_by_token")
        editor.execute(
            f"""CREATE INDEX entries_by_token ON agent_sessions_indexedentry USING gin ({columns})
                WITH (gin_pending_list_limit = 512)"""
        )


class Migration(migrations.Migration):
    dependencies = [("agent_sessions", "0004_workflows")]

    operations = [
        migrations.RunPython(
            partial(rebuild, columns="vector, (ARRAY[entry_id / 2048])"),
            partial(rebuild, columns="vector"),
        )
    ]

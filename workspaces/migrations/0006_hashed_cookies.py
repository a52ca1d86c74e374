from hashlib import sha256
from typing import Any

from django.db import migrations


def hash_cookies(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("sessions", "Session").objects
    for cookie in list(rows.values_list("pk", flat=True)):
        rows.filter(pk=cookie).update(session_key=sha256(cookie.encode()).hexdigest()[:40])


class Migration(migrations.Migration):
    dependencies = [("sessions", "0001_initial"), ("workspaces", "0005_list_indexes")]

    operations = [migrations.RunPython(hash_cookies, migrations.RunPython.noop)]

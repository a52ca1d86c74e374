from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0006_list_indexes"),
        ("agents", "0005_workflows"),
        ("memory", "0008_list_indexes"),
        ("workspaces", "0005_list_indexes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                models.F("session"),
                condition=models.Q(("kind", "chat"), ("origin", "managed")),
                name="chat_runs",
            ),
        ),
        migrations.AddIndex(
            model_name="execution",
            index=models.Index(
                models.F("project"), models.F("started_at"), name="latest_executions"
            ),
        ),
    ]

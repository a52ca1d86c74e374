from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0005_index_by_stretch"),
        ("workspaces", "0005_list_indexes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="pullrequest",
            index=models.Index(
                models.F("needs_you"), condition=models.Q(("needs_you", True)), name="flagged_pulls"
            ),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                models.F("needs_you"),
                condition=models.Q(("needs_you", True)),
                name="flagged_sessions",
            ),
        ),
    ]

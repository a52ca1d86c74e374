import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("workspaces", "0002_managed_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="agent",
            name="shares_memory_with",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="sharers",
                to="workspaces.agent",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="is_default",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="project",
            constraint=models.UniqueConstraint(
                models.F("workspace"),
                condition=models.Q(("is_default", True)),
                name="one_default_project",
            ),
        ),
    ]

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import workspaces.encryption


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0003_managed_runs"),
        ("agents", "0003_questions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="offered_models",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="job",
            name="reads",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="agent_sessions.pullrequest",
            ),
        ),
        migrations.CreateModel(
            name="Permission",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("entry_key", models.CharField(blank=True, max_length=200)),
                ("options", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("settled_at", models.DateTimeField(null=True)),
                ("chosen", models.PositiveSmallIntegerField(null=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="permissions",
                        to="agents.run",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="SavedSession",
            fields=[
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="agent_sessions.session",
                    ),
                ),
                ("for_member", models.BooleanField()),
                ("began_at", models.DateTimeField()),
                ("agent_session", models.TextField(blank=True)),
                ("dollars", models.FloatField(default=0)),
                ("seq", models.PositiveIntegerField()),
                ("saved_at", models.DateTimeField(auto_now=True)),
                ("files", workspaces.encryption.EncryptedField(editable=False)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.run",
                    ),
                ),
            ],
        ),
    ]

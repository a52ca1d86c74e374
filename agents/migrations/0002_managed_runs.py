import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0003_managed_runs"),
        ("agents", "0001_initial"),
        ("memory", "0001_initial"),
        ("workspaces", "0002_managed_runs"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AgentRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_handoff", models.BooleanField(default=False)),
                ("answer", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("command", models.TextField()),
                ("exit_code", models.IntegerField()),
                ("seconds", models.FloatField()),
                ("output", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Diff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("head", models.CharField(max_length=64)),
                ("text", models.TextField(blank=True)),
                ("files", models.JSONField(default=list)),
                ("is_cut", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="job",
                        serialize=False,
                        to="agents.run",
                    ),
                ),
                ("worker", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(db_index=True, null=True)),
                ("branch", models.CharField(blank=True, max_length=200)),
                ("commit", models.CharField(blank=True, max_length=64)),
                ("steers", models.BooleanField(null=True)),
                ("code_at_fault", models.BooleanField(default=False)),
                ("instructions", models.TextField(blank=True)),
                ("assignment", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pipeline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revisions", models.PositiveSmallIntegerField(default=0)),
                ("approved_commit", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="ProposedTask",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("settled_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="RunSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("base", models.CharField(blank=True, max_length=200)),
                ("setup", models.TextField(blank=True)),
                ("checks", models.JSONField(blank=True, default=list)),
                ("most_revisions", models.PositiveSmallIntegerField(default=3)),
            ],
            options={
                "verbose_name_plural": "run settings",
            },
        ),
        migrations.RemoveIndex(
            model_name="run",
            name="stopped_runs",
        ),
        migrations.AddField(
            model_name="run",
            name="held_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                models.F("project"),
                condition=models.Q(
                    ("stop_requested_at__isnull", False),
                    ("held_at__isnull", False),
                    _connector="OR",
                ),
                name="held_runs",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                models.F("started_at"),
                condition=models.Q(("origin", "managed"), ("status", "starting")),
                name="queued_runs",
            ),
        ),
        migrations.AddField(
            model_name="agentrequest",
            name="asker",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="requests",
                to="agents.run",
            ),
        ),
        migrations.AddField(
            model_name="agentrequest",
            name="run",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="request", to="agents.run"
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="checks", to="agents.run"
            ),
        ),
        migrations.AddField(
            model_name="diff",
            name="pull_request",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="diff",
                to="agent_sessions.pullrequest",
            ),
        ),
        migrations.AddField(
            model_name="pipeline",
            name="agent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="workspaces.agent",
            ),
        ),
        migrations.AddField(
            model_name="pipeline",
            name="approved_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="pipeline",
            name="pull_request",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pipeline",
                to="agent_sessions.pullrequest",
            ),
        ),
        migrations.AddField(
            model_name="proposedtask",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="proposed_tasks",
                to="agents.run",
            ),
        ),
        migrations.AddField(
            model_name="proposedtask",
            name="task",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="agent_sessions.task",
            ),
        ),
        migrations.AddField(
            model_name="runsettings",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="run_settings",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="runsettings",
            name="reviewer",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="workspaces.agent",
            ),
        ),
    ]

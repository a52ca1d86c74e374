import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import workspaces.encryption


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
            name="GitHubAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("api_url", models.CharField(max_length=500)),
                ("github_id", models.BigIntegerField()),
                ("login", models.CharField(max_length=100)),
            ],
            options={
                "ordering": ["login", "id"],
            },
        ),
        migrations.CreateModel(
            name="GitHubConnection",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("token", workspaces.encryption.EncryptedField(editable=False)),
                ("webhook_secret", workspaces.encryption.EncryptedField(editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("remote", models.CharField(max_length=500)),
                ("api_url", models.CharField(max_length=500)),
                ("repository", models.CharField(max_length=200)),
                ("repository_id", models.BigIntegerField(null=True)),
                ("web_url", models.CharField(max_length=500)),
                ("default_branch", models.CharField(max_length=200)),
                ("account_id", models.BigIntegerField(null=True)),
                ("account_login", models.CharField(max_length=100)),
                ("last_delivery_at", models.DateTimeField(null=True)),
                ("last_event", models.CharField(blank=True, max_length=50)),
                ("last_error_at", models.DateTimeField(null=True)),
                ("last_error", models.TextField(blank=True)),
                ("synced_at", models.DateTimeField(null=True)),
                ("sync_due_at", models.DateTimeField(null=True)),
                ("paused_until", models.DateTimeField(null=True)),
                ("times_limited", models.PositiveSmallIntegerField(default=0)),
                ("wrote_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("wake_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="GitHubDelivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("event", models.CharField(max_length=50)),
                ("payload", models.JSONField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
            ],
            options={
                "verbose_name_plural": "GitHub deliveries",
            },
        ),
        migrations.CreateModel(
            name="GitHubIssue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("updated_at", models.DateTimeField(null=True)),
                ("is_closed", models.BooleanField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="GitHubPull",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("updated_at", models.DateTimeField(null=True)),
                ("state", models.CharField(blank=True, max_length=10)),
                ("head", models.CharField(blank=True, max_length=64)),
                ("close_due_at", models.DateTimeField(null=True)),
                ("comment_due_at", models.DateTimeField(null=True)),
                ("comment_id", models.BigIntegerField(null=True)),
                ("comment_digest", models.CharField(blank=True, max_length=64)),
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
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tested", models.JSONField(default=list)),
                ("queued_at", models.DateTimeField(auto_now_add=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("program", models.TextField(blank=True)),
                ("version", models.TextField(blank=True)),
                ("model", models.TextField(blank=True)),
                ("models_offered", models.JSONField(default=list)),
                ("steers", models.BooleanField(null=True)),
                ("reply", models.TextField(blank=True)),
                ("failure", models.TextField(blank=True)),
            ],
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
            model_name="githubaccount",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="githubaccount",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.workspace",
            ),
        ),
        migrations.AddField(
            model_name="githubconnection",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="github",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="githubdelivery",
            name="connection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deliveries",
                to="agents.githubconnection",
            ),
        ),
        migrations.AddField(
            model_name="githubissue",
            name="connection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="issues",
                to="agents.githubconnection",
            ),
        ),
        migrations.AddField(
            model_name="githubissue",
            name="task",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="agent_sessions.task",
            ),
        ),
        migrations.AddField(
            model_name="githubpull",
            name="connection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pulls",
                to="agents.githubconnection",
            ),
        ),
        migrations.AddField(
            model_name="githubpull",
            name="pull_request",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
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
        migrations.AddField(
            model_name="trial",
            name="agent",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trial",
                to="workspaces.agent",
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="githubaccount",
            constraint=models.UniqueConstraint(
                models.F("workspace"),
                models.F("api_url"),
                models.F("github_id"),
                name="one_person_per_github_account",
            ),
        ),
        migrations.AddConstraint(
            model_name="githubdelivery",
            constraint=models.UniqueConstraint(
                models.F("connection"), models.F("digest"), name="one_event_per_digest"
            ),
        ),
    ]

import django.db.models.deletion
from django.db import migrations, models

import workspaces.encryption


class Migration(migrations.Migration):
    dependencies = [
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Variable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("value", workspaces.encryption.EncryptedField(editable=False)),
                ("is_secret", models.BooleanField(default=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="agent",
            name="command_from_operator",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="agent",
            name="harness",
            field=models.CharField(
                blank=True,
                choices=[
                    ("claude", "Claude"),
                    ("codex", "Codex"),
                    ("gemini", "Gemini CLI"),
                    ("opencode", "OpenCode"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="agent",
            name="instructions",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="agent",
            name="is_lead",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="agent",
            name="model",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="token",
            name="in_sandbox",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="agent",
            constraint=models.UniqueConstraint(
                models.F("workspace"), condition=models.Q(("is_lead", True)), name="one_lead"
            ),
        ),
        migrations.AddField(
            model_name="variable",
            name="project",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="variables",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="variable",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="variables",
                to="workspaces.workspace",
            ),
        ),
        migrations.AddConstraint(
            model_name="variable",
            constraint=models.UniqueConstraint(
                models.F("project"), models.F("name"), name="one_variable_per_project"
            ),
        ),
        migrations.AddConstraint(
            model_name="variable",
            constraint=models.UniqueConstraint(
                models.F("workspace"),
                models.F("name"),
                condition=models.Q(("project", None)),
                name="one_variable_per_workspace",
            ),
        ),
    ]

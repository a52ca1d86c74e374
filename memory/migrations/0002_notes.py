import uuid
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Length, Lower


def give_keys(apps: Any, schema_editor: Any) -> None:
    """So far there are only notebooks, whose paths are ASCII."""
    apps.get_model("memory", "Note").objects.update(
        key=Lower("path"), name_key="notebook", body_chars=Length("text")
    )


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0003_managed_runs"),
        ("memory", "0001_initial"),
        ("workspaces", "0003_notes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Folder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.CharField(max_length=500)),
                ("key", models.TextField()),
                ("shows_empty", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["path"],
            },
        ),
        migrations.CreateModel(
            name="NoteChange",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("write", "Write"), ("append", "Append"), ("move", "Move")],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("kept", "Kept"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("path", models.CharField(max_length=500)),
                ("text", models.TextField(blank=True)),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("run_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("link", "Link"),
                            ("task", "Task"),
                            ("agent", "Agent"),
                            ("tag", "Tag"),
                            ("role", "Role"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("target", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="note",
            name="one_note_per_path",
        ),
        migrations.AddField(
            model_name="briefing",
            name="lines_left_out",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="briefing",
            name="notes_left_out",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="briefingitem",
            name="label",
            field=models.CharField(blank=True, max_length=70),
        ),
        migrations.AddField(
            model_name="note",
            name="agent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notes",
                to="workspaces.agent",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="body_chars",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="note",
            name="client",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="note",
            name="client_key",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="note",
            name="key",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="note",
            name="name_key",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="noteversion",
            name="kept_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("corroborated", "two independent sources made this statement"),
                    ("file", "a file on the default branch makes this statement"),
                    (
                        "live_chat",
                        "an agent added it in a chat with someone who may edit the notebook",
                    ),
                    ("trusted", "the workspace trusts its members' agents"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="noteversion",
            name="path",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="noteversion",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="task_key",
            field=models.CharField(blank=True, max_length=50),
        ),
        migrations.AlterField(
            model_name="briefingitem",
            name="reason",
            field=models.CharField(
                choices=[
                    ("notebook", "The notebook is always given"),
                    ("line", "An agent's line in the notebook"),
                    ("pinned", "Pinned"),
                    ("decision", "An accepted decision"),
                    ("match", "Matches the task"),
                    ("recent", "Recently used, and there was room"),
                    ("own_note", "In the agent's own folder"),
                    ("learned", "The agent learned it"),
                    ("project_note", "A note of this project"),
                    ("client_note", "A note of this project's client"),
                    ("role_note", "A note for the agent's role"),
                    ("named_note", "It did not fit, so it is only named"),
                    ("stack", "The project's stack"),
                    ("owners", "The project's owners"),
                    ("environments", "The project's environments"),
                    ("uses", "A project that this one uses"),
                    ("latest", "A recent decision"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(models.F("workspace"), models.F("name_key"), name="notes_by_name"),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(
                models.F("workspace"), models.F("client_key"), name="notes_by_client"
            ),
        ),
        migrations.RunPython(give_keys, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.UniqueConstraint(
                models.F("workspace"), models.F("key"), name="one_note_per_key"
            ),
        ),
        migrations.AddField(
            model_name="folder",
            name="agent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.agent",
            ),
        ),
        migrations.AddField(
            model_name="folder",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="folder",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="folders",
                to="workspaces.workspace",
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="agent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspaces.agent"
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="from_project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="note",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="memory.note",
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="workspaces.project",
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="session",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="agent_sessions.session",
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="notechange",
            name="workspace",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="note_changes",
                to="workspaces.workspace",
            ),
        ),
        migrations.AddField(
            model_name="reference",
            name="note",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="references",
                to="memory.note",
            ),
        ),
        migrations.AddConstraint(
            model_name="folder",
            constraint=models.UniqueConstraint(
                models.F("workspace"), models.F("key"), name="one_folder_per_key"
            ),
        ),
        migrations.AddIndex(
            model_name="notechange",
            index=models.Index(
                models.F("workspace"), models.F("status"), name="note_changes_by_status"
            ),
        ),
        migrations.AddIndex(
            model_name="reference",
            index=models.Index(models.F("kind"), models.F("name"), name="references_by_name"),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0006_chat"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="workflow",
            field=models.CharField(blank=True, max_length=100),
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
                    ("recalled", "The workflow's node asks for it"),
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
    ]

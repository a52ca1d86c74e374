from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0007_workflows"),
        ("workspaces", "0005_list_indexes"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="note",
            index=models.Index(
                models.F("workspace"),
                models.F("updated_at"),
                models.F("is_notebook"),
                models.F("project"),
                models.F("agent"),
                models.F("path"),
                name="note_tree",
            ),
        ),
    ]

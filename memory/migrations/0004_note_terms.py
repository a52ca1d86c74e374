import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0003_notes_from_memory"),
    ]

    operations = [
        migrations.CreateModel(
            name="NoteTerms",
            fields=[
                (
                    "note",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="terms",
                        serialize=False,
                        to="memory.note",
                    ),
                ),
                ("titles", models.BinaryField()),
                ("words", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "note terms",
            },
        ),
    ]

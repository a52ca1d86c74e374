from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_index_notes"),
    ]

    operations = [
        migrations.AddField(
            model_name="briefing",
            name="guidance",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="briefing",
            name="seed",
            field=models.TextField(blank=True),
        ),
    ]

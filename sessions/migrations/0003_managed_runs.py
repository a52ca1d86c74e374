from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0002_search_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="pullrequest",
            name="description",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="head",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="url",
            field=models.URLField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="review",
            name="commit",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="task",
            name="url",
            field=models.URLField(blank=True, max_length=500),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agent_sessions", "0003_managed_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="workflow",
            field=models.CharField(blank=True, max_length=100),
        ),
    ]

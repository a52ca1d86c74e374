from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("workspaces", "0006_hashed_cookies"),
    ]

    operations = [
        migrations.AddField(
            model_name="workspace",
            name="shows_first_steps",
            field=models.BooleanField(default=False),
        ),
    ]

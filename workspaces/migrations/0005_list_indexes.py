from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("workspaces", "0004_sign_in_round"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="journalentry",
            index=models.Index(models.F("action"), models.F("workspace"), name="journal_by_action"),
        ),
    ]

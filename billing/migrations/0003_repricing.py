from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("billing", "0002_plans"),
    ]

    operations = [
        migrations.CreateModel(
            name="Repricing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=200, unique=True)),
                ("due_at", models.DateTimeField()),
            ],
        ),
    ]

"""A count of the requests that the site has sent to its language model in each month."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0026_kinds_and_last_job"),
    ]

    operations = [
        migrations.CreateModel(
            name="MonthlyUse",
            fields=[
                ("month", models.DateField(primary_key=True, serialize=False)),
                ("requests", models.PositiveIntegerField(default=0)),
            ],
        ),
    ]

import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Venue",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=60)),
                ("logo", models.BinaryField(blank=True, default=b"", editable=True)),
                ("logo_digest", models.CharField(blank=True, editable=False, max_length=16)),
                (
                    "colour",
                    models.CharField(
                        blank=True,
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A#[0-9a-fA-F]{6}\\Z", "Write a colour like #7a1f3d."
                            )
                        ],
                    ),
                ),
                (
                    "sponsors",
                    models.TextField(
                        blank=True,
                        verbose_name="sponsor lines",
                    ),
                ),
                ("currency", models.CharField(blank=True, max_length=4)),
                ("time_zone", models.CharField(blank=True, max_length=64)),
            ],
            options={
                "verbose_name_plural": "venue",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_venue")
                ],
            },
        ),
    ]

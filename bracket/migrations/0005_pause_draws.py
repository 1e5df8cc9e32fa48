from datetime import timedelta

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bracket", "0004_places_are_the_entries")]

    operations = [
        migrations.AddField("draw", "paused_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "draw",
            "paused_for",
            models.DurationField(default=timedelta(0), help_text="In all, since it was held."),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0005_one_entrant_each")]

    operations = [
        migrations.AddField(
            "event", "minutes_skipped", models.PositiveSmallIntegerField(default=0, editable=False)
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_minutes_skipped")]

    operations = [
        migrations.AddField("event", "chores", models.JSONField(default=list, editable=False)),
        migrations.AddField(
            "event", "chores_due_at", models.DateTimeField(db_index=True, editable=False, null=True)
        ),
        migrations.AddField(
            "event", "revision", models.PositiveIntegerField(default=0, editable=False)
        ),
    ]

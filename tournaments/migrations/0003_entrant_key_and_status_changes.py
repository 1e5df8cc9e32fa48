import django.db.models.deletion
from django.db import migrations, models

import core.clock

STATUSES = [
    ("draft", "Draft"),
    ("announced", "Announced"),
    ("open", "Open for entries"),
    ("closed", "Registration closed"),
    ("running", "Running"),
    ("finished", "Finished"),
    ("cancelled", "Cancelled"),
]


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_triggers"), ("bracket", "0003_mark_finals")]

    operations = [
        migrations.AddField(
            "entry",
            "entrant",
            models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entry",
                to="bracket.entrant",
            ),
        ),
        migrations.AddField("entry", "may_win", models.BooleanField(default=True)),
        migrations.AlterField(
            "entry",
            "place",
            models.PositiveIntegerField(null=True, help_text="Overall; empty while still open."),
        ),
        migrations.CreateModel(
            "StatusChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("old", models.CharField(choices=STATUSES, max_length=10)),
                ("new", models.CharField(choices=STATUSES, max_length=10)),
                ("at", models.DateTimeField(default=core.clock.now)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="status_changes",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={"ordering": ["pk"], "default_permissions": ()},
        ),
    ]

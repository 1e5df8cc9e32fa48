import django.db.models.deletion
from django.db import migrations, models


def long_list(name, owner):
    link = models.OneToOneField(
        on_delete=django.db.models.deletion.CASCADE,
        primary_key=True,
        related_name=name.lower(),
        serialize=False,
        to=f"bracket.{owner}",
    )
    return migrations.CreateModel(
        name=name,
        fields=[("rows", models.JSONField()), (owner, link)],
        options={"abstract": False, "default_permissions": ()},
    )


STATUSES = ["waiting", "next", "seating", "seated", "playing", "finished"]


class Migration(migrations.Migration):
    dependencies = [("bracket", "0006_reason_for_disqualifying")]

    operations = [
        migrations.RenameField("round", "arrivals", "old_arrivals"),
        migrations.RenameField("draw", "holders", "old_holders"),
        migrations.RenameField("draw", "winners", "old_winners"),
        long_list("Arrivals", "round"),
        long_list("Holders", "draw"),
        long_list("Winners", "draw"),
        migrations.AlterField("round", "tables", models.JSONField(null=True)),
        *(
            migrations.AddField(
                "round",
                name,
                models.PositiveIntegerField(default=0, help_text="As planned."),
                preserve_default=False,
            )
            for name in ("players", "table_count")
        ),
        migrations.AlterField(
            "round",
            "status",
            models.CharField(
                choices=[(one, one.title()) for one in STATUSES], default="waiting", max_length=8
            ),
        ),
        migrations.AddIndex(
            "match",
            models.Index(condition=models.Q(finished=False), fields=["round"], name="open_matches"),
        ),
    ]

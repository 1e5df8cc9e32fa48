import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bracket", "0001_initial")]

    operations = [
        migrations.AddField("round", "is_final", models.BooleanField(default=False)),
        migrations.AlterField(
            "entrant",
            "bracket",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entrants",
                to="bracket.bracket",
            ),
        ),
        migrations.AlterField(
            "entrant",
            "number",
            models.PositiveIntegerField(
                default=0, help_text="In order of entry; the player's id in proofs."
            ),
        ),
        migrations.AlterField(
            "entrant",
            "checked_in",
            models.BooleanField(default=False, help_text="At the desk, if there is one."),
        ),
    ]

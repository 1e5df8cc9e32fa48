import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bracket", "0011_one_session_a_round"),
    ]

    operations = [
        migrations.DeleteModel(
            name="RoundArrivals",
        ),
        migrations.RemoveField(
            model_name="berth",
            name="reseated",
        ),
        migrations.RemoveField(
            model_name="round",
            name="seed",
        ),
        migrations.AlterField(
            model_name="match",
            name="spot",
            field=models.PositiveIntegerField(
                help_text="Which of the room's tables it is played at."
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="matches",
                to="bracket.session",
            ),
        ),
    ]

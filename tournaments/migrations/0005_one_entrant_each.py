import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_link_entrants")]

    operations = [
        migrations.AlterField(
            "entry",
            "entrant",
            models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entry",
                to="bracket.entrant",
            ),
        ),
        migrations.RemoveField("entry", "value"),
        migrations.RemoveField("entry", "checked_in"),
    ]

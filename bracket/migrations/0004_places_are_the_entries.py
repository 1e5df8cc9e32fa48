from django.db import migrations


class Migration(migrations.Migration):
    """The tournaments app has copied both to its entries: see its `run_before`."""

    dependencies = [("bracket", "0003_mark_finals")]

    operations = [
        migrations.RemoveField("entrant", "place"),
        migrations.RemoveField("entrant", "may_win"),
    ]

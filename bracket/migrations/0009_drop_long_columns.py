from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("bracket", "0008_move_long_lists")]

    operations = [
        migrations.RemoveField("round", "tables"),
        migrations.RemoveField("round", "old_arrivals"),
        migrations.RemoveField("draw", "old_holders"),
        migrations.RemoveField("draw", "old_winners"),
    ]

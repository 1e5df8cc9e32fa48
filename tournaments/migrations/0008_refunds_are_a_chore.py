from django.db import migrations, models


def note_refunds(apps, editor):
    events = apps.get_model("tournaments", "Event").objects
    pending = events.filter(status="cancelled", due_at__isnull=False)
    pending.update(chores=["refunds"], chores_due_at=models.F("due_at"))


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0007_chores")]

    operations = [migrations.RunPython(note_refunds, migrations.RunPython.noop)]

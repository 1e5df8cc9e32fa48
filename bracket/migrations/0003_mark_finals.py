from typing import Any

from django.db import migrations


def mark(apps: Any, editor: Any) -> None:
    rounds = apps.get_model("bracket", "Round").objects.using(editor.connection.alias)
    rounds.filter(name="Final").update(is_final=True)


class Migration(migrations.Migration):
    dependencies = [("bracket", "0002_entrants_before_the_field")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]

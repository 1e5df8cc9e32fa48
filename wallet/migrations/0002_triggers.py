from django.db import migrations

from core import triggers
from wallet.triggers import GUARDS


class Migration(migrations.Migration):
    dependencies = [("wallet", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: triggers.install(editor.connection, GUARDS),
            lambda apps, editor: triggers.remove(editor.connection, GUARDS),
        )
    ]

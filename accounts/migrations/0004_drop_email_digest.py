from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_move_digests")]

    operations = [migrations.RemoveField("user", "email_digest")]

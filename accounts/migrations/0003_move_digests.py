from typing import Any

from django.db import migrations


def move(apps: Any, editor: Any) -> None:
    alias, former = editor.connection.alias, apps.get_model("accounts", "FormerAddress")
    users = apps.get_model("accounts", "User").objects.using(alias).exclude(email_digest="")
    former.objects.using(alias).bulk_create(
        former(user_id=pk, digest=digest) for pk, digest in users.values_list("pk", "email_digest")
    )


def move_back(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias
    users = apps.get_model("accounts", "User").objects.using(alias).exclude(closed_at=None)
    former = apps.get_model("accounts", "FormerAddress").objects.using(alias)
    for pk, digest in former.order_by("pk").values_list("user", "digest"):
        users.filter(pk=pk).update(email_digest=digest)
    former.all().delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_former_addresses")]

    operations = [migrations.RunPython(move, move_back)]

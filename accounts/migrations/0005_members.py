import re
import unicodedata

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

MARKS = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u200c\u200d\ufe00-\ufe0f]"
PLAIN = str.maketrans(
    dict(zip("øłđðħıŧ‘’ʼ“”‐–—", "olddhit'''\"\"---", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)


def desk_key(name):
    """A copy, since a migration must do the same whatever becomes of `accounts.members`."""
    apart = unicodedata.normalize("NFKD", name.replace("´", "")).casefold()
    plain = re.sub(MARKS, "", unicodedata.normalize("NFKD", apart)).translate(PLAIN)
    folded = re.sub(r"['`´]", "", unicodedata.normalize("NFC", plain))
    words = "".join(" " if unicodedata.category(one)[0] == "P" else one for one in folded)
    return " ".join(words.split()) or folded


def fill_keys(apps, editor):
    people = apps.get_model("accounts", "User").objects.using(editor.connection.alias)
    keys = [(desk_key(name), pk) for pk, name in people.values_list("pk", "name")]
    with editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE accounts_user SET desk_key = %s, search_key = %s WHERE id = %s",
            [(key, f" {key}", pk) for key, pk in keys],
        )
        if editor.connection.vendor == "postgresql":  # It builds no index while checks wait.
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_drop_email_digest"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="desk_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="has_public_profile",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="user",
            name="id_checked_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="ID checked"),
        ),
        migrations.AddField(
            model_name="user",
            name="id_checked_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="legal_name",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="user",
            name="member_number",
            field=models.CharField(blank=True, max_length=32, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="user",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="duplicates",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="phone",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="user",
            name="search_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["desk_key"], name="accounts_desk_key"),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[],
            options={"proxy": True, "default_permissions": [], "indexes": [], "constraints": []},
            bases=("accounts.user",),
        ),
        migrations.RunPython(fill_keys, migrations.RunPython.noop),
    ]

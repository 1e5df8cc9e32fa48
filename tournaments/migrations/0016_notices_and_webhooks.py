import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock
import tournaments.models


def forget_what_is_no_plain_mail(apps, schema_editor):
    letters = apps.get_model("tournaments", "Letter").objects
    letters.filter(models.Q(entry=None) | models.Q(kind="notice")).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0015_staff_and_templates"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="For your own use, such as “Club website”.", max_length=60
                    ),
                ),
                ("url", models.CharField(max_length=500, verbose_name="address")),
                (
                    "entries",
                    models.BooleanField(
                        default=True, help_text="Who enters, buys again or leaves."
                    ),
                ),
                (
                    "seatings",
                    models.BooleanField(default=True, help_text="Who sits at each table."),
                ),
                (
                    "results",
                    models.BooleanField(
                        default=True,
                        help_text="Each table’s result, corrections, and the final places.",
                    ),
                ),
                (
                    "payouts",
                    models.BooleanField(
                        default=True, help_text="Prizes that are paid or taken back."
                    ),
                ),
                (
                    "is_on",
                    models.BooleanField(
                        default=True,
                        help_text="While it is off, nothing is sent, and nothing new is kept.",
                        verbose_name="on",
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=tournaments.models.new_webhook_secret, editable=False, max_length=60
                    ),
                ),
                ("rests_until", models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.AddField(
            model_name="letter",
            name="news",
            field=models.TextField(
                blank=True, help_text="A webhook's JSON, with players by their keys."
            ),
        ),
        migrations.AddField(
            model_name="letter",
            name="outcome",
            field=models.CharField(blank=True, help_text="Of the last attempt.", max_length=300),
        ),
        migrations.AddField(
            model_name="letter",
            name="stored_at",
            field=models.DateTimeField(help_text="Of a webhook's.", null=True),
        ),
        migrations.AlterField(
            model_name="letter",
            name="entry",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="letters",
                to="tournaments.entry",
            ),
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=core.clock.now)),
                (
                    "audience",
                    models.CharField(
                        help_text="As `outbox.notices.audiences` has it.", max_length=30
                    ),
                ),
                ("audience_name", models.CharField(max_length=100)),
                ("subject", models.CharField(max_length=120)),
                ("text", models.TextField(max_length=4000)),
                (
                    "takes_replies",
                    models.BooleanField(default=False, help_text="At the writer's own address."),
                ),
                (
                    "is_addressed",
                    models.BooleanField(default=False, help_text="All its letters are stored."),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notices",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="letter",
            name="notice",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="letters",
                to="tournaments.notice",
            ),
        ),
        migrations.AddField(
            model_name="letter",
            name="webhook",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="letters",
                to="tournaments.webhook",
            ),
        ),
        migrations.AddIndex(
            model_name="letter",
            index=models.Index(
                condition=models.Q(("notice__isnull", False)),
                fields=["notice"],
                name="notice_letters",
            ),
        ),
        migrations.AddIndex(
            model_name="letter",
            index=models.Index(
                condition=models.Q(("webhook__isnull", False)),
                fields=["webhook", "due_at"],
                name="webhook_letters",
            ),
        ),
        migrations.RunPython(migrations.RunPython.noop, forget_what_is_no_plain_mail),
    ]

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock
import wallet.fields


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0012_payments_are_the_attempts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="dealt",
            field=wallet.fields.MoneyField(help_text="What they agreed to in a deal.", null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="reservations",
            field=models.BooleanField(
                default=True,
                help_text="Players may reserve a seat on the site, and pay as they check in.",
                verbose_name="pay at the door",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="to_play_for",
            field=wallet.fields.MoneyField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="tender",
            field=models.CharField(
                choices=[
                    ("wallet", "Wallet"),
                    ("cash", "Cash"),
                    ("card", "Card"),
                    ("comp", "Complimentary"),
                    ("free", "Free"),
                    ("seat", "Won seat"),
                    ("unpaid", "Not paid yet"),
                ],
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="TillCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=core.clock.now)),
                (
                    "opening_float",
                    wallet.fields.MoneyField(
                        help_text="The house's own cash in the drawer. Not in the ledger."
                    ),
                ),
                ("expected", models.BigIntegerField(help_text="With the float.")),
                ("counted", wallet.fields.MoneyField()),
                ("card_expected", models.BigIntegerField()),
                (
                    "card_counted",
                    wallet.fields.MoneyField(help_text="The terminal's own total.", null=True),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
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
                        related_name="till_counts",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "default_permissions": (),
            },
        ),
    ]

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock
import wallet.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "__first__"),
        ("tournaments", "0009_listing_index"),
        ("wallet", "0004_charity_and_surplus"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField(default=1)),
                ("buy_in", wallet.fields.MoneyField()),
                ("fee", wallet.fields.MoneyField()),
                (
                    "tender",
                    models.CharField(
                        choices=[("wallet", "Wallet"), ("cash", "Cash")], max_length=16
                    ),
                ),
                ("sold_at", models.DateTimeField(default=core.clock.now)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "place",
                    models.PositiveSmallIntegerField(
                        help_text="In the prize list. The top score is 0."
                    ),
                ),
                ("description", models.CharField(max_length=200)),
                ("value", wallet.fields.MoneyField(default=0, help_text="As stated.")),
                ("handed_over_at", models.DateTimeField(null=True)),
                (
                    "owed_back",
                    models.BooleanField(
                        default=False, help_text="Handed over, then corrected away."
                    ),
                ),
            ],
            options={
                "ordering": ["place", "pk"],
                "default_permissions": (),
            },
        ),
        migrations.RemoveConstraint(
            model_name="addon",
            name="one_add_on_a_round",
        ),
        migrations.AddField(
            model_name="addon",
            name="attempt",
            field=models.PositiveSmallIntegerField(default=1, help_text="As in a berth."),
        ),
        migrations.AddField(
            model_name="addon",
            name="extra",
            field=models.PositiveSmallIntegerField(default=0, help_text="From 1. The add-on is 0."),
        ),
        migrations.AddField(
            model_name="addon",
            name="name",
            field=models.CharField(default="Add-on", max_length=60),
        ),
        migrations.AddField(
            model_name="addon",
            name="power_chips",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="event",
            name="added",
            field=wallet.fields.MoneyField(
                default=0, help_text="On top of the buy-ins.", verbose_name="added by the house"
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="expected_entries",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="Until sales end, the plan and prizes are shown for at least this many.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(2),
                    django.core.validators.MaxValueValidator(100000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="extras",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="fee_to",
            field=models.CharField(
                choices=[
                    ("house", "The house"),
                    ("dealers", "The dealers"),
                    ("charity", "A charity"),
                ],
                default="house",
                max_length=7,
                verbose_name="the fee goes to",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="house_rules",
            field=models.TextField(blank=True, max_length=4000),
        ),
        migrations.AddField(
            model_name="event",
            name="locked_prizes",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="on_sale",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="event",
            name="opened_for",
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="prizes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="reentry",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="round_prizes_to",
            field=wallet.fields.MoneyField(
                default=0,
                help_text="Prizes are rounded down to this, and first place takes what is left.",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="sales_end_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="sales_minutes",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="Empty: as the last fixed session is seated, or when the director says.",
                null=True,
                validators=[django.core.validators.MaxValueValidator(44640)],
                verbose_name="sales end, in minutes after the start",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="seat_choice",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "Are drawn by lot"),
                    ("score", "Are chosen by the players, best score first"),
                    ("arrival", "Are chosen by the players as they arrive"),
                ],
                default="",
                max_length=7,
                verbose_name="seats after the first round",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="sessions",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="table_names",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="tables_at_once",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="How many tables the room has. A round that needs more is played in sessions.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(200),
                ],
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="top_score_item",
            field=models.CharField(
                blank=True,
                help_text="For the best stack of the first round, such as a bottle of champagne.",
                max_length=200,
                verbose_name="prize for the top score",
            ),
        ),
        migrations.AddConstraint(
            model_name="addon",
            constraint=models.UniqueConstraint(
                fields=("entry", "round_number", "attempt", "extra"), name="one_of_each_extra"
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="entry",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attempts",
                to="tournaments.entry",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="payment",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="wallet.transaction",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="tournaments.entry",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="handed_over_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("entry", "number"), name="one_attempt"),
        ),
    ]

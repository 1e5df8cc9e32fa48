import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.entropy
import wallet.fields


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0013_tenders"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="has_seat_holders",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "slug",
                    models.SlugField(
                        help_text="Its address on the site.", max_length=80, unique=True
                    ),
                ),
                ("description", models.TextField(blank=True, max_length=4000)),
                (
                    "points",
                    models.CharField(blank=True, max_length=2000, verbose_name="points by place"),
                ),
                ("formula", models.CharField(blank=True, max_length=200)),
                (
                    "for_playing",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="On top of those for the place.",
                        validators=[django.core.validators.MaxValueValidator(10000)],
                        verbose_name="points for playing",
                    ),
                ),
                (
                    "best",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Each person’s best so many. Empty: all of them.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="results that count",
                    ),
                ),
                (
                    "seats",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="So many leaders get one when you end the season. The house pays for them.",
                        validators=[django.core.validators.MaxValueValidator(200)],
                        verbose_name="seats in the final",
                    ),
                ),
                (
                    "seed",
                    models.CharField(default=core.entropy.new_seed, editable=False, max_length=64),
                ),
                ("ended_at", models.DateTimeField(editable=False, null=True)),
                (
                    "final",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="event",
            name="season",
            field=models.ForeignKey(
                blank=True,
                help_text="Its places earn points in this season’s public table.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="events",
                to="tournaments.season",
                to_field="slug",
            ),
        ),
        migrations.CreateModel(
            name="WonSeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(help_text="Of its event.", max_length=80)),
                (
                    "place",
                    models.PositiveSmallIntegerField(
                        help_text="In the prize list, or the season's table."
                    ),
                ),
                (
                    "price",
                    wallet.fields.MoneyField(
                        help_text="What the qualifier's pool, or the house, paid for it."
                    ),
                ),
                (
                    "worth",
                    wallet.fields.MoneyField(
                        help_text="What the ledger holds for it while it is not used."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("held", "Not used yet"),
                            ("used", "Used"),
                            ("recalled", "Being taken back"),
                            ("paid", "Paid as its price"),
                            ("lapsed", "Lapsed"),
                            ("taken_back", "Taken back"),
                        ],
                        db_index=True,
                        default="held",
                        max_length=10,
                    ),
                ),
                (
                    "waits",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Untried"),
                            ("not_open", "Not Open"),
                            ("full", "Full"),
                            ("closed", "Closed"),
                            ("barred", "Barred"),
                            ("left", "Left"),
                            ("no_notice", "No Notice"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "overturned",
                    models.BooleanField(
                        default=False,
                        help_text="A correction took it from them, so the house bears its price.",
                    ),
                ),
                (
                    "attempt",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="won_seat",
                        to="tournaments.attempt",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="won_seats",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="won_seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "paid_at",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tournaments.event",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="won_seats",
                        to="tournaments.season",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="won_seats",
                        to="tournaments.event",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("entry", None), ("season__isnull", False)),
                            models.Q(("entry__isnull", False), ("season", None)),
                            _connector="OR",
                        ),
                        name="won_in_one_place",
                    )
                ],
            },
        ),
    ]

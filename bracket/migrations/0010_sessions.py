import django.db.models.deletion
from django.db import migrations, models

import core.entropy


class Migration(migrations.Migration):
    dependencies = [
        ("bracket", "0009_drop_long_columns"),
    ]

    operations = [
        migrations.CreateModel(
            name="Lot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rows", models.JSONField()),
                ("label", models.CharField(max_length=20)),
                ("title", models.CharField(help_text="What it decided.", max_length=200)),
                (
                    "seed",
                    models.CharField(
                        help_text="A seated session's, and so no secret.", max_length=64
                    ),
                ),
                (
                    "seats",
                    models.PositiveIntegerField(
                        help_text="How many it chose. None if it only ordered."
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SeatCard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "tables",
                    models.PositiveSmallIntegerField(
                        help_text="In the hat. None if it is put back."
                    ),
                ),
                ("value", models.CharField(blank=True, max_length=64)),
                ("apart", models.PositiveIntegerField(default=0)),
                ("fixed_seat", models.PositiveSmallIntegerField(default=0)),
                ("table", models.PositiveSmallIntegerField()),
                ("seat", models.PositiveSmallIntegerField()),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "seed",
                    models.CharField(default=core.entropy.new_seed, editable=False, max_length=64),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("seating", "Seating"),
                            ("seated", "Seated"),
                            ("started", "Started"),
                        ],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                (
                    "table_count",
                    models.PositiveIntegerField(help_text="As planned, until it is seated."),
                ),
                (
                    "first_spot",
                    models.PositiveIntegerField(default=1, help_text="As `Match.spot`."),
                ),
                (
                    "starts_at",
                    models.DateTimeField(help_text="Its fixed time, if it has one.", null=True),
                ),
                ("reminded", models.BooleanField(default=False)),
                (
                    "kept_for",
                    models.CharField(
                        choices=[
                            ("anyone", "Anyone"),
                            ("first_attempts", "First Attempts"),
                            ("reentries", "Re-entries"),
                        ],
                        default="anyone",
                        max_length=14,
                    ),
                ),
                ("started_at", models.DateTimeField(null=True)),
                (
                    "playoff",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Of a leaderboard's tie: 1 for the first, 2 for a repeat.",
                    ),
                ),
                ("own_cuts", models.JSONField(help_text="A playoff's.", null=True)),
                ("own_rules", models.JSONField(help_text="A playoff's.", null=True)),
            ],
            options={
                "ordering": ["round_id", "number"],
                "default_permissions": (),
            },
        ),
        migrations.RemoveConstraint(
            model_name="berth",
            name="one_table_a_round",
        ),
        migrations.AddField(
            model_name="berth",
            name="attempt",
            field=models.PositiveSmallIntegerField(
                default=1,
                help_text="1 after the first round. Empty in a playoff, or if it was moved or refunded.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="berth",
            name="counts",
            field=models.BooleanField(default=True, help_text="It is their best in this round."),
        ),
        migrations.AddField(
            model_name="berth",
            name="moved",
            field=models.CharField(
                blank=True,
                choices=[
                    ("correction", "seated after a corrected result"),
                    ("director", "moved by the director"),
                    ("late", "took an empty seat"),
                    ("access", "has a fixed seat"),
                    ("choice", "chose their seat"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="bracket",
            name="table_names",
            field=models.JSONField(default=list, help_text="The room's own, from its first table."),
        ),
        migrations.AddField(
            model_name="bracket",
            name="tables_at_once",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="entrant",
            name="apart",
            field=models.PositiveIntegerField(
                default=0, help_text="Those who share a number are kept at different tables."
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="attempts",
            field=models.PositiveSmallIntegerField(
                default=1, help_text="Bought and not refunded. The last waits until it has a berth."
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="extra_tickets",
            field=models.PositiveSmallIntegerField(default=0, help_text="Earned elsewhere."),
        ),
        migrations.AddField(
            model_name="entrant",
            name="fixed_seat",
            field=models.PositiveSmallIntegerField(default=0, help_text="For access, in a room."),
        ),
        migrations.AddField(
            model_name="match",
            name="spot",
            field=models.PositiveIntegerField(
                help_text="Which of the room's tables it is played at.", null=True
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="is_sold",
            field=models.BooleanField(default=False, help_text="Its seats, session by session."),
        ),
        migrations.AddField(
            model_name="round",
            name="leaders",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="round",
            name="seats",
            field=models.PositiveIntegerField(
                default=0, help_text="Wildcard seats fill it up to this."
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="session_count",
            field=models.PositiveIntegerField(default=1, help_text="As planned."),
        ),
        migrations.AddField(
            model_name="round",
            name="tickets",
            field=models.CharField(
                choices=[
                    ("place", "More for a better place"),
                    ("person", "One for each person"),
                    ("attempt", "One for each attempt bought"),
                ],
                default="place",
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="number",
            field=models.PositiveIntegerField(help_text="Counted through the whole round."),
        ),
        migrations.AlterField(
            model_name="round",
            name="cuts",
            field=models.JSONField(help_text="None on a leaderboard."),
        ),
        migrations.AddConstraint(
            model_name="berth",
            constraint=models.UniqueConstraint(
                fields=("round", "entrant", "attempt"), name="one_table_an_attempt"
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="lots", to="bracket.round"
            ),
        ),
        migrations.AddField(
            model_name="seatcard",
            name="entrant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bracket.entrant"
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="card",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="bracket.seatcard",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="bracket",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sessions",
                to="bracket.bracket",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="round",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sessions",
                to="bracket.round",
            ),
        ),
        migrations.AddField(
            model_name="seatcard",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cards",
                to="bracket.session",
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="session",
            field=models.ForeignKey(
                help_text="Of the last.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="entrants",
                to="bracket.session",
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="session",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="matches",
                to="bracket.session",
            ),
        ),
        migrations.AddConstraint(
            model_name="lot",
            constraint=models.UniqueConstraint(fields=("round", "label"), name="one_lot"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(fields=("round", "number"), name="one_session"),
        ),
        migrations.AddField(
            model_name="berth",
            name="replaces",
            field=models.ForeignKey(
                db_index=False,
                help_text="Whose seat it was.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="bracket.entrant",
            ),
        ),
        migrations.AddField(
            model_name="berth",
            name="stand_in",
            field=models.CharField(blank=True, help_text="Who plays it for them.", max_length=60),
        ),
        migrations.RenameModel(
            old_name="Arrivals",
            new_name="RoundArrivals",
        ),
        migrations.CreateModel(
            name="Arrivals",
            fields=[
                ("rows", models.JSONField()),
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="arrivals",
                        serialize=False,
                        to="bracket.session",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
    ]

from django.db import migrations

OF_ROUND = "FROM bracket_session WHERE round_id = {} AND number = 1"


class Migration(migrations.Migration):
    dependencies = [("bracket", "0010_sessions")]

    operations = [
        migrations.RunSQL(
            "INSERT INTO bracket_session (bracket_id, round_id, number, seed, table_count,"
            " first_spot, reminded, kept_for, playoff, status)"
            " SELECT bracket_id, id, 1, seed, table_count, 1, FALSE, 'anyone', 0, CASE"
            " WHEN status IN ('playing', 'finished') THEN 'started'"
            " WHEN status = 'seating' THEN 'seating'"
            " WHEN id IN (SELECT round_id FROM bracket_roundarrivals) THEN 'seated'"
            " ELSE 'waiting' END FROM bracket_round ORDER BY id",
            [
                "UPDATE bracket_round SET seed = coalesce("
                f"(SELECT seed {OF_ROUND.format('bracket_round.id')}), seed)",
                "UPDATE bracket_entrant SET session_id = NULL, card_id = NULL",
                "DELETE FROM bracket_seatcard",
                "DELETE FROM bracket_session",
            ],
        ),
        migrations.RunSQL(
            "UPDATE bracket_match SET spot = number,"
            f" session_id = (SELECT id {OF_ROUND.format('bracket_match.round_id')})",
            "UPDATE bracket_match SET session_id = NULL",
        ),
        migrations.RunSQL(
            'INSERT INTO bracket_arrivals (session_id, "rows") SELECT own.id, "rows"'
            " FROM bracket_roundarrivals AS old JOIN bracket_session AS own"
            " ON own.round_id = old.round_id",
            [
                'INSERT INTO bracket_roundarrivals (round_id, "rows") SELECT round_id, "rows"'
                " FROM bracket_arrivals JOIN bracket_session ON id = session_id WHERE number = 1",
                "DELETE FROM bracket_arrivals",
            ],
        ),
        migrations.RunSQL(
            "UPDATE bracket_berth SET moved = 'correction' WHERE reseated",
            "UPDATE bracket_berth SET reseated = (moved != '')",
        ),
    ]

from django.db import migrations


def lock_prizes(apps, editor):
    events = apps.get_model("tournaments", "Event").objects
    for pk, shares in list(events.values_list("pk", "locked_shares")):
        if shares:
            events.filter(pk=pk).update(locked_prizes=[[0, one, "", 0, ""] for one in shares])


def lock_shares(apps, editor):
    events = apps.get_model("tournaments", "Event").objects
    for pk, places in list(events.values_list("pk", "locked_prizes")):
        if places:
            events.filter(pk=pk).update(locked_shares=[place[1] for place in places])


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0010_attempts_and_prize_lists")]

    operations = [
        migrations.RunPython(lock_prizes, lock_shares),
        migrations.RunSQL(
            "INSERT INTO tournaments_attempt"
            " (entry_id, number, buy_in, fee, tender, payment_id, sold_at)"
            " SELECT entry.id, 1, event.buy_in, event.fee,"
            " CASE WHEN paid.by_id IS NULL THEN 'wallet' ELSE 'cash' END, paid.id, entry.joined_at"
            " FROM tournaments_entry AS entry"
            " JOIN tournaments_event AS event ON event.id = entry.event_id"
            " LEFT JOIN wallet_transaction AS paid ON paid.id = entry.payment_id"
            " WHERE entry.status = 'entered' ORDER BY entry.id",
            [
                "UPDATE tournaments_entry SET payment_id = (SELECT payment_id"
                " FROM tournaments_attempt WHERE entry_id = tournaments_entry.id AND number = 1)",
                "DELETE FROM tournaments_attempt",
            ],
        ),
    ]

import csv
import io

from accounts.models import User
from tests.support.desk import desk_url, play_round, room_event, start_now
from tournaments.entries import entering
from tournaments.money import add_ons, report
from tournaments.running import lifecycle
from tournaments.running.locking import changing


def test_the_report_and_its_csv_follow_the_ledger(client, director, clock):
    event = room_event(director, 5, start=False, guarantee=100_00)
    first, second = event.entries.all()[:2]
    User.objects.filter(pk=first.user_id).update(name="=1+1")
    add_ons.buy(event.pk, first.user, 1, cashier=director)
    with changing(event.pk) as event:
        entering.release(event, second, "withdrawn", "Went home")
        start_now(event)
    lifecycle.advance(event.pk)
    play_round(event, clock, director)
    assert report.totals(event) == {
        "Taken": 49_00,
        "Buy-ins": 40_00,
        "House fees": 4_00,
        "Add-ons, for the dealers": 5_00,
        "Guarantee top-up": 60_00,
        "Prizes paid": 100_00,
        "Left in the pool": 0,
        "Cash in the till": 60_00,
        "Still to pay out": 111_00,  # The prize, and the refund of the one who went home.
    }
    assert "Went home" in client.get(desk_url("report", event)).text
    text = client.get(desk_url("report_csv", event)).content.decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text)))
    assert [rows[1][2], *rows[1][5:10]] == ["'=1+1", "0.00", "11.00", "10.00", "1.00", "0.00"]
    assert ["Prizes paid", "100.00"] in rows

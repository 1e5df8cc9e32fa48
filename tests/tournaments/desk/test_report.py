import csv
import io
from decimal import Decimal

from accounts.models import User
from tests.support.desk import desk_url, play_round, room_event, start_now
from tests.support.evenings import Evening
from tournaments.entries import entering
from tournaments.money import add_ons, cash, report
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
    assert rows[0][10:13] == ["Currency", "Owed to (+) or by (−)", "Charity"]
    assert "Charity" not in client.get(desk_url("report", event)).text


def test_e9_every_statement_and_every_line_of_the_csv_adds_up(client, director, clock):
    evening = Evening(
        clock,
        6,
        director=director,
        rules={"table_size": 3},
        fee=2_00,
        fee_to="charity",
        added=20_00,
        reentry={"attempts": 2, "buy_in": 4_00, "fee": 1_00},
        stages=[{"leaders": 3}, {}],
        extras=[
            {"name": "=Mulligan", "price": 3_00, "to": "pool"},
            {"name": "Drink", "price": 7_00},
        ],
        prizes=[{"places": [{"amount": 50_00}, {"amount": 10_00}]}],
    )
    event = evening.event
    for extra in (0, 1, 2):
        cash.sell_add_on(event.pk, evening.entry(1).pk, 1, by=director, extra=extra)
    evening.order("start")
    evening.play_tables()
    evening.rebuy(5), evening.rebuy(6)
    entering.withdraw(event.pk, evening.entry(6).user)
    evening.play_to_the_end()
    winner = evening.entry(1)
    cash.settle(event.pk, winner.pk, 50_00, cash.latest(winner), by=director)

    statements = report.statements(event)
    assert {one.title: [amount for _, amount in one.lines] for one in statements} == {
        "Sales": [72_00, 5_00, 5_00, 3_00, 7_00],
        "The pool": [64_00, 3_00, 20_00, -60_00, -27_00],
        "The house": [7_00, -20_00],
        "The dealers": [5_00],
        "The charity": [13_00, 27_00],
        "The till": [97_00, -50_00],
    }
    assert all(sum(amount for _, amount in one.lines) == one.total for one in statements)
    totals = report.totals(event)
    assert (totals["Taken"], totals["Still to pay out"]) == (92_00, 15_00)
    page = client.get(desk_url("report", event)).text
    assert all(name in page for name in ("Entries (6)", "Re-buys (1)", "For the charity"))
    text = client.get(desk_url("report_csv", event)).content.decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text)))
    assert ["", "'=Mulligan (1)", "3.00"] in rows
    for line in rows[1 : rows.index([])]:
        wallet, in_cash, *pots = map(Decimal, line[5:10] + line[11:])
        assert in_cash == wallet + sum(pots)

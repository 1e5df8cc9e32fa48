"""Two cashiers confirm the same thing at one moment. Only one may be told to move the cash."""

from uuid import uuid4

import pytest
from django.contrib.messages import SUCCESS, get_messages

from tests.support.desk import desk_url, member, play_round, room_event
from tests.support.evenings import Evening
from tests.support.events import audit_problems
from tests.support.races import posting
from tournaments.entries import reentering
from tournaments.money import add_ons, cash, owing, report

pytestmark = pytest.mark.django_db(transaction=True)


def told_together(race, entry, form, check, page="cash"):
    """Gives how many read that it succeeded, and what the others read."""
    told, address = [], desk_url(page, entry.event, entry.pk)

    def confirming(name):
        post = posting(member("Cashier", name), address, form | {"token": uuid4()})
        return lambda: told.extend(get_messages(post().wsgi_request))

    race.run([confirming("Cass"), confirming("Otto")], checks=[check])
    refusals = [str(one) for one in told if one.level != SUCCESS]
    return len(told) - len(refusals), refusals


def test_two_cashiers_on_one_prize(race, clock):
    event = room_event(director := member("Director"), 3)
    play_round(event, clock, director)
    winner = event.entries.get(place=1)
    form = {"action": "settle", "amount": winner.prize, "seen": cash.latest(winner)}
    paid, refusals = told_together(race, winner, form, (cash, "_check_unchanged"))
    assert (paid, report.totals(event)["Cash in the till"]) == (1, 3_00)
    assert owing.open_sums(event) == {}
    [refusal] = refusals
    # Without the lock the ledger still pays once, but cannot tell the second who was first.
    assert refusal.startswith("Already paid by") == race.guarded
    assert audit_problems() == []


def test_two_cashiers_on_one_add_on(race, clock):
    event = room_event(member("Director"), 3, start=False)
    form = {"action": "add_on", "round": 1}
    sold, refusals = told_together(race, event.entries.first(), form, (add_ons, "offers"))
    assert report.totals(event)["Cash in the till"] == 38_00
    assert sold == (1 if race.guarded else 2)
    assert [one[:15] for one in refusals] == ["Already sold by"] * race.guarded


def test_two_cashiers_on_one_rebuy(race, clock):
    room = Evening(clock, 6, reentry={"attempts": None}, stages=[{}, {"seats": 3}])
    room.order("start")
    room.play_tables()
    form = {"kind": "rebuy", "attempt": 2, "price": 10_00}
    sold, refusals = told_together(race, room.entry(2), form, (reentering, "objection"), "sale")
    assert (sold, report.totals(room.event)["Cash in the till"]) == (1, 70_00)
    [refusal] = refusals
    # Without the lock the second finds the attempt gone, but is not told who sold it.
    assert refusal.startswith("Already sold by") == race.guarded

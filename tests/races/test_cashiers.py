"""Two cashiers confirm the same thing at one moment. Only one may be told to move the cash."""

import pytest
from django.contrib.messages import SUCCESS, get_messages

from tests.races.test_events import race  # noqa: F401
from tests.support.desk import desk_url, member, play_round, room_event
from tests.support.events import audit_problems
from tests.support.races import posting
from tournaments.money import add_ons, cash, owing, report

pytestmark = pytest.mark.django_db(transaction=True)


def told_together(race, entry, form, check):  # noqa: F811
    """Gives how many read that it succeeded, and what the others read."""
    told, address = [], desk_url("cash", entry.event, entry.pk)

    def confirming(name):
        post = posting(member("Cashier", name), address, form)
        return lambda: told.extend(get_messages(post().wsgi_request))

    race.run([confirming("Cass"), confirming("Otto")], checks=[check])
    refusals = [str(one) for one in told if one.level != SUCCESS]
    return len(told) - len(refusals), refusals


def test_two_cashiers_on_one_prize(race, clock):  # noqa: F811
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


def test_two_cashiers_on_one_add_on(race, clock):  # noqa: F811
    event = room_event(member("Director"), 3, start=False)
    form = {"action": "add_on", "round": 1}
    sold, refusals = told_together(race, event.entries.first(), form, (add_ons, "offer"))
    assert report.totals(event)["Cash in the till"] == 38_00
    assert sold == (1 if race.guarded else 2)
    assert [one[:15] for one in refusals] == ["Already sold by"] * race.guarded

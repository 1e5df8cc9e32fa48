"""Two cashiers confirm the same thing at one moment. Only one may be told to move the cash."""

import threading
from contextlib import suppress
from functools import partial
from uuid import uuid4

import pytest
from django.contrib.messages import SUCCESS, get_messages

from core.errors import NotAllowedError
from tests.support.desk import desk_url, member, play_round, room_event, start_now
from tests.support.evenings import Evening
from tests.support.events import audit_problems, funded_users
from tests.support.races import at_once, meeting_after, posting
from tests.support.waiting import PATIENCE_SECONDS
from tournaments.entries import entering, reentering, registering, reservations
from tournaments.money import add_ons, cash, owing, payments, report, till
from tournaments.running.locking import changing
from wallet import ledger
from wallet.play_money import STARTING_BALANCE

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


def reserved(clock):
    room = Evening(clock, 3)
    return room, entering.enter(room.event.pk, funded_users(1)[0], reserve=True)


def test_two_cashiers_on_one_reservation(race, clock):
    room, entry = reserved(clock)
    form = {"kind": "payment", "attempt": 1, "price": 10_00}
    paid, refusals = told_together(race, entry, form, (registering, "check_desk_is_open"), "sale")
    assert report.totals(room.event)["Cash in the till"] == 40_00
    assert paid == (1 if race.guarded else 2)
    assert [one[:15] for one in refusals] == ["Already sold by"] * race.guarded
    assert audit_problems() == []


@pytest.mark.postgresql
@pytest.mark.parametrize("first", ["payment", "lapse"])
def test_a_reservation_is_paid_for_as_it_lapses(monkeypatch, clock, first):
    """Whichever has the event's lock waits, between its read and its write, for the other."""
    (room, entry), is_locked = reserved(clock), threading.Event()

    def paying():
        with suppress(NotAllowedError):
            reservations.pay(room.event.pk, entry.user)

    def starting():
        with changing(room.event.pk) as event:
            start_now(event)

    def after(call):
        assert is_locked.wait(PATIENCE_SECONDS)
        call()

    name = "charge_attempt" if first == "payment" else "refund"
    write, meet = getattr(payments, name), meeting_after(lambda: None)

    def writing(*arguments):
        is_locked.set()
        meet()
        return write(*arguments)

    monkeypatch.setattr(payments, name, writing)
    earlier, later = (paying, starting) if first == "payment" else (starting, paying)
    at_once(earlier, partial(after, later))
    entry.refresh_from_db()
    spent = STARTING_BALANCE - ledger.wallet_balance(entry.user)
    assert (entry.status, spent) == (("entered", 10_00) if first == "payment" else ("lapsed", 0))
    assert audit_problems() == []


def test_two_cashiers_close_one_till(race, clock):
    event, refusals = Evening(clock, 3).event, []
    count, seen = till.Count(0, 28_00, note="Wrong change"), till.expected(event)

    def closing(by):
        try:
            till.close(event.pk, count, seen, last_seen=0, by=by, token=uuid4())
        except NotAllowedError as error:
            refusals.append(str(error)[:17])

    calls = [partial(closing, member("Cashier", name)) for name in ("Cass", "Otto")]
    race.run(calls, checks=[(till, "expected")])
    assert till.expected(event).cash == (28_00 if race.guarded else 26_00)
    assert refusals == ["Already closed by"] * race.guarded

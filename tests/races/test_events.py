"""Each race runs twice: as the site is, and with its guard off, to show that the test sees it."""

from functools import partial

import pytest

from tables.tasks import sweep_tables
from tests.races.test_wallet import drop_the_lock
from tests.support.events import (
    audit_problems,
    enter_all,
    funded_users,
    make_event,
    played_event,
    round_is,
)
from tests.support.races import at_once, posting
from tournaments import tasks
from tournaments.entries import entering, waitlist
from tournaments.events import terms
from tournaments.running import lifecycle
from tournaments.running.locking import changing
from wallet import bulk_ledger, ledger
from wallet.models import Transaction
from wallet.play_money import STARTING_BALANCE

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("clock")]


def entry_request(user, event):
    return posting(user, f"/events/{event.slug}/enter/", {"despite_clashes": "on"})


def test_twenty_people_for_the_last_seat(race):
    event, (first, *others) = make_event(capacity=2), funded_users(21)
    enter_all(event, [first])
    race.run([entry_request(user, event) for user in others], checks=[(waitlist, "free_seats")])
    paid = sum(ledger.wallet_balance(user) < STARTING_BALANCE for user in others)
    assert terms.entered(event).count() - 1 == paid == (1 if race.guarded else 20)


def test_a_rush_on_one_process_sells_each_seat_once():
    event, users = make_event(capacity=4), funded_users(7)
    at_once(*(entry_request(user, event) for user in users + users[:2]))
    balances = sorted(ledger.wallet_balance(user) - STARTING_BALANCE for user in users)
    assert (terms.entered(event).count(), balances) == (4, [-11_00] * 4 + [0] * 3)
    assert audit_problems() == []


def test_one_balance_for_two_entries(race, monkeypatch):
    (user,), events = funded_users(1), [make_event(buy_in=600_00, fee=0) for _ in range(2)]
    if not race.guarded:
        drop_the_lock(monkeypatch)
    race.run([entry_request(user, event) for event in events], checks=[(ledger, "balances")])
    expected = (1, 400_00) if race.guarded else (2, -200_00)
    assert (user.entries.count(), ledger.wallet_balance(user)) == expected


def test_a_double_clicked_entry(race):
    event, (user,) = make_event(), funded_users(1)
    race.run(
        [entry_request(user, event), entry_request(user, event)],
        checks=[(entering, "check_eligible")],
    )
    assert (user.entries.count(), STARTING_BALANCE - ledger.wallet_balance(user)) == (1, 11_00)
    # With the guard off, the second click finds no entry, and only the database refuses its own.
    assert race.refused_by_the_database == (0 if race.guarded else 1)


def test_a_withdrawal_against_the_close_of_registration(race):
    event, users = make_event(), funded_users(3)
    enter_all(event, users)

    def close():
        with changing(event.pk) as locked:
            lifecycle.close_registration(locked)

    race.run(
        [posting(users[0], f"/events/{event.slug}/withdraw/"), close],
        checks=[(entering, "registration_is_open"), (lifecycle, "fix_bracket")],
    )
    refunded = ledger.wallet_balance(users[0]) == STARTING_BALANCE
    plays = event.bracket.entrants.filter(user=users[0]).exists()
    assert refunded + plays == (1 if race.guarded else 2)


def test_two_payout_tasks(race, clock, monkeypatch):
    event = played_event(clock, 2, round_is(1, "playing"))
    for module in ("receivers", "running.locking"):
        monkeypatch.setattr(f"tournaments.{module}.nudge", lambda *_: None)
    sweep_tables()
    race.run([partial(tasks.advance_event, event.pk)] * 2, checks=[(bulk_ledger, "Funds")])
    event.refresh_from_db()
    # With the guard off both try to pay, and only the empty pool stops the second.
    assert event.error.partition(":")[0] == ("" if race.guarded else "InsufficientFundsError")
    assert Transaction.objects.filter(kind=ledger.Kind.PRIZE).count() == 1
    assert event.status == "finished"
    assert audit_problems() == []

"""Entries, withdrawals, add-ons, cancellations and payouts, in any order.

After every step, each account in the ledger must hold what `Books` has worked out from the rules.
"""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

import pytest
from django.db import transaction
from django.db.models import Sum
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from accounts.bots import bot_users
from core.errors import NotAllowedError
from tests.support.events import audit_problems, make_event, play
from tournaments.entries import entering
from tournaments.money import add_ons
from tournaments.running import endings
from tournaments.running.locking import changing
from wallet import ledger, play_money
from wallet.models import Line

START, ADD_ON = 1_000_00, 5_00
RULES = {"hands": 1, "add_on_chips": 100, "add_on_fee": 5}
# Both entries together take a new wallet's last unit. The guarantee is passed at three players,
# and the first event pays more places than its smallest field has.
TERMS = [
    {"buy_in": 333_33, "fee": 7, "guarantee": 0, "shares": [5_001, 3_332, 1_667]},
    {"buy_in": 666_49, "fee": 11, "guarantee": 1_500_00, "shares": [6_667, 3_333]},
]
SLOTS = st.integers(0, 1)
GROUPS = st.lists(st.integers(0, 3), min_size=1, max_size=4)  # with repeats, as a double click
HOUSE, DEALERS, OUTSIDE = ((kind, None, "") for kind in ("house", "dealers", "outside"))


def wallet(user):
    return ("player", user.pk, "")


@dataclass
class Sheet:
    """One event in the books."""

    pool: tuple
    buy_in: int
    fee: int
    guarantee: int
    shares: list
    entered: list = field(default_factory=list)
    with_add_on: set = field(default_factory=set)


class Books:
    """M2 to M6 as plain arithmetic, sharing no code with the site."""

    def __init__(self, users):
        self.held, self.cases = Counter(), set()
        for user in users:
            self.move(START, OUTSIDE, wallet(user))

    def move(self, amount, source, target):
        self.held[source] -= amount
        self.held[target] += amount

    def enter(self, sheet, user):
        """Gives the error that is due, if any. So does `buy_add_on`."""
        if user in sheet.entered:
            self.cases.add("entered twice")
        elif self.held[wallet(user)] < sheet.buy_in + sheet.fee:
            self.cases.add("too poor to enter")
            return ledger.InsufficientFundsError
        else:
            self.move(sheet.buy_in, wallet(user), sheet.pool)
            self.move(sheet.fee, wallet(user), HOUSE)
            sheet.entered.append(user)
        return None

    def buy_add_on(self, sheet, user):
        if user not in sheet.entered:
            return NotAllowedError
        if user in sheet.with_add_on:
            self.cases.add("bought an add-on twice")
        elif self.held[wallet(user)] < ADD_ON:
            self.cases.add("too poor for an add-on")
            return ledger.InsufficientFundsError
        else:
            self.move(ADD_ON, wallet(user), DEALERS)
            sheet.with_add_on.add(user)
        return None

    def refund(self, sheet, user):
        if user in sheet.with_add_on:
            self.cases.add("refunded an add-on")
            self.move(ADD_ON, DEALERS, wallet(user))
            sheet.with_add_on.remove(user)
        if user in sheet.entered:
            self.move(sheet.buy_in, sheet.pool, wallet(user))
            self.move(sheet.fee, HOUSE, wallet(user))
            sheet.entered.remove(user)

    def cancel(self, sheet):
        for user in list(sheet.entered):
            self.refund(sheet, user)

    def pay_out(self, sheet, places):
        if (lack := sheet.guarantee - self.held[sheet.pool]) > 0:
            self.move(lack, HOUSE, sheet.pool)
        if sheet.guarantee:
            self.cases.add("guarantee paid" if lack > 0 else "guarantee passed")
        ranked = sorted(sheet.entered, key=lambda user: places[user.pk])
        shares = [*sheet.shares, *[0] * len(ranked)][: len(ranked)]
        if len(ranked) < len(sheet.shares):
            self.cases.add("shares scaled up")
        pool = self.held[sheet.pool]
        for user in ranked:
            tied = [
                share
                for share, other in zip(shares, ranked, strict=True)
                if places[other.pk] == places[user.pk]
            ]
            part = Fraction(sum(tied), sum(shares)) / len(tied)
            self.move(int(pool * part), sheet.pool, wallet(user))
        for user in ranked[: self.held[sheet.pool]]:
            self.cases.add("odd unit")
            self.move(1, sheet.pool, wallet(user))


def error_of(action, *arguments, **options):
    try:
        action(*arguments, **options)
    except NotAllowedError as error:
        return type(error)
    return None


def new_event(slot):
    return make_event(rules=RULES, **TERMS[slot])


class Site(RuleBasedStateMachine):
    """Two events are open at any time. Each example starts from the same stored ones."""

    def __init__(self, clock, players, events, cases):
        super().__init__()
        self.clock, self.players, self.cases = clock, players, cases
        self.began_at, self.savepoint = clock.now, transaction.savepoint()
        self.books, self.open = Books(players), {}
        for slot, event in enumerate(events):
            self.open_event(slot, event)

    def open_event(self, slot, event):
        self.open[slot] = event.pk, Sheet(("pool", None, event.reference), **TERMS[slot])

    def teardown(self):
        self.cases |= self.books.cases
        try:
            assert audit_problems() == []
        finally:
            transaction.savepoint_rollback(self.savepoint)
            self.clock.now = self.began_at

    @initialize(first=GROUPS, second=GROUPS)
    def open_the_doors(self, first, second):
        self.enter(0, first)
        self.enter(1, second)

    @rule(slot=SLOTS, group=GROUPS)
    def enter(self, slot, group):
        event_id, sheet = self.open[slot]
        for user in map(self.players.__getitem__, group):
            error = error_of(entering.enter, event_id, user, despite_clashes=True)
            assert error is self.books.enter(sheet, user)

    @rule(slot=SLOTS, group=GROUPS)
    def withdraw(self, slot, group):
        event_id, sheet = self.open[slot]
        for user in map(self.players.__getitem__, group):
            entering.withdraw(event_id, user)
            self.books.refund(sheet, user)

    @rule(slot=SLOTS, group=GROUPS)
    def buy_add_on(self, slot, group):
        event_id, sheet = self.open[slot]
        for user in map(self.players.__getitem__, group):
            assert error_of(add_ons.buy, event_id, user, 1) is self.books.buy_add_on(sheet, user)

    @rule(slot=SLOTS, play_it=st.booleans())
    def end(self, slot, play_it):
        event_id, sheet = self.open[slot]
        with changing(event_id) as event:
            if play_it:
                event.starts_at = self.clock.now
            else:
                endings.cancel(event, "Called off.")
        play(event, self.clock)
        if play_it and len(sheet.entered) > 1:
            assert event.status == "finished"
            # The cards decide the places, which are all that the books take from the site.
            self.books.pay_out(sheet, dict(event.entries.values_list("user", "place")))
        else:
            assert event.status == "cancelled"
            if sheet.entered:
                self.cases.add("too few came" if play_it else "called off")
            self.books.cancel(sheet)
        self.open_event(slot, new_event(slot))

    @invariant()
    def every_account_holds_what_the_books_say(self):
        accounts = Line.objects.values_list("account__kind", "account__user", "account__reference")
        held = {row[:3]: row[3] for row in accounts.annotate(Sum("amount")) if row[3]}
        assert held == {account: amount for account, amount in self.books.held.items() if amount}


@pytest.mark.slow
@pytest.mark.django_db
def test_M2_to_M6_in_any_order(clock):
    players, events, cases = bot_users(4), [new_event(0), new_event(1)], set()
    for player in players:
        play_money.ensure_starting_balance(player)
    run_state_machine_as_test(
        lambda: Site(clock, players, events, cases),
        settings=settings(max_examples=60, stateful_step_count=12),
    )
    assert cases == {
        "entered twice",
        "too poor to enter",
        "bought an add-on twice",
        "too poor for an add-on",
        "refunded an add-on",
        "called off",
        "too few came",
        "guarantee paid",
        "guarantee passed",
        "shares scaled up",
        "odd unit",
    }

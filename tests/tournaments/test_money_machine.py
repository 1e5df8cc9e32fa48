"""Entries, withdrawals, add-ons, cancellations and payouts, in any order."""

from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from accounts.bots import bot_users
from core import clock
from core.errors import NotAllowedError
from tests.support.events import audit_problems, make_event, play, pool_balance
from tournaments.entries import entering
from tournaments.events import terms
from tournaments.models import Event
from tournaments.money import add_ons
from tournaments.running import endings
from tournaments.running.locking import changing
from wallet import ledger
from wallet.models import Line

SLOTS, PLAYERS = st.integers(0, 1), st.integers(0, 3)
PRICES = [{"buy_in": 333_33, "fee": 7}, {"buy_in": 600_01, "guarantee": 1_500_00}]


class Site(RuleBasedStateMachine):
    """Two events are open at any time, and nobody can afford much more than both."""

    time = None
    endings_seen = set()

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.players = bot_users(4)
        self.events = [self.new_event(slot) for slot in range(2)]
        for player in self.players[:2]:
            entering.enter(self.events[0].pk, player)

    def new_event(self, slot):
        return make_event(rules={"hands": 1}, shares=[6_667, 3_333], **PRICES[slot])

    def teardown(self):
        try:
            assert audit_problems() == []
        finally:
            transaction.savepoint_rollback(self.savepoint)

    @rule(slot=SLOTS, player=PLAYERS)
    def enter(self, slot, player):
        with suppress(ledger.InsufficientFundsError):
            entering.enter(self.events[slot].pk, self.players[player])

    @rule(slot=SLOTS, player=PLAYERS)
    def withdraw(self, slot, player):
        entering.withdraw(self.events[slot].pk, self.players[player])

    @rule(slot=SLOTS, player=PLAYERS)
    def buy_add_on(self, slot, player):
        with suppress(NotAllowedError):
            add_ons.buy(self.events[slot].pk, self.players[player], 1)

    @rule(slot=SLOTS)
    def cancel(self, slot):
        with changing(self.events[slot].pk) as event:
            endings.cancel(event, "Called off.")
        self.events[slot] = self.new_event(slot)

    @rule(slot=SLOTS)
    def play_to_the_end(self, slot):
        with changing(self.events[slot].pk) as event:
            event.starts_at = clock.now()
        self.endings_seen.add(play(event, self.time).status)
        self.events[slot] = self.new_event(slot)

    @invariant()
    def the_ledger_balances(self):
        assert ledger.total(Line.objects.all()) == 0
        assert min(ledger.wallet_balance(player) for player in self.players) >= 0

    @invariant()
    def each_pool_holds_its_buy_ins_until_the_end_and_then_nothing(self):
        for event in Event.objects.all():
            held = 0 if event.has_ended else terms.entered(event).count() * event.buy_in
            assert pool_balance(event) == held


@pytest.mark.django_db
def test_M2_to_M6_in_any_order(clock, monkeypatch):
    monkeypatch.setattr(Site, "time", clock)
    run_state_machine_as_test(Site, settings=settings(max_examples=8, stateful_step_count=15))
    assert Site.endings_seen == {"finished", "cancelled"}

"""Payments, undos, write-offs and corrections in any order, against cash counted by hand."""

from collections import Counter
from contextlib import suppress
from random import Random
from uuid import uuid4

import pytest

from core.errors import NotAllowedError
from tests.support.desk import by_seat, match_of, member, play_round, room_event
from tests.support.events import audit_problems
from tournaments.money import cash, owing, report
from tournaments.running import scorekeeping
from wallet import cashier, ledger
from wallet.models import Line


class Room:
    def __init__(self, clock, dice):
        self.director, self.cashier, self.dice = member("Director"), member("Cashier"), dice
        self.event = room_event(self.director, 5, buy_in=33_33)
        play_round(self.event, clock, self.director)
        self.handed = Counter()  # by entry: the cash in their pocket

    def settle(self, entry):
        amount = owing.of(entry).net
        cash.settle(self.event.pk, entry.pk, amount, cash.latest(entry), by=self.cashier)
        self.handed[entry.pk] += amount

    def undo(self, entry):
        if done := cash.undoable(entry):
            cash.undo(self.event.pk, entry.pk, done.pk, "Slip", by=self.cashier)
            self.handed[entry.pk] += cash.cash_in(done)

    def write_off(self, entry):
        debt, seen = -owing.of(entry).cash, cash.latest(entry)
        cash.write_off(self.event.pk, entry.pk, debt, seen, "Gone", by=self.director)

    def pay_part_from_the_wallet(self, entry):
        amount = self.dice.randint(1, 80_00)
        paid = {"paid_in": False, "method": "cash", "note": "", "token": uuid4()}
        cashier.record(entry.user, amount, **paid, by=self.cashier)
        self.handed[entry.pk] += amount

    def correct(self, entry):
        match = match_of(self.event, 1)
        order = self.dice.sample([1, 2, 3], 2)
        sheet = (match.pk, match.version, by_seat(match, *order), self.director)
        preview = scorekeeping.preview_correction(self.event, *sheet)
        scorekeeping.correct(self.event.pk, *sheet, reason="Miscounted", agreed=preview)

    def check(self):
        assert report.totals(self.event)["Cash in the till"] == 5 * 34_33 - self.handed.total()
        for entry in self.event.entries.select_related("user"):
            owed = owing.of(entry)
            forgiven = owing.lines(self.event).filter(account__user=entry.user, cause="write_off")
            assert self.handed[entry.pk] + owed.net - ledger.total(forgiven) == entry.prize
            assert ledger.wallet_balance(entry.user) == max(0, owed.net)


@pytest.mark.parametrize("seed", range(3))
def test_the_till_is_the_drawer_and_everybody_is_due_just_their_prize(db, clock, settings, seed):
    settings.CUTCARD_CURRENCY = "USD"
    room = Room(clock, dice := Random(seed))
    steps = [room.settle, room.undo, room.write_off, room.pay_part_from_the_wallet, room.correct]
    for _ in range(50):
        entry = room.event.entries.get(entrant__berths__seat=dice.randint(1, 3))
        with suppress(NotAllowedError):
            dice.choice(steps)(entry)
        room.check()
    kinds = set(Line.objects.values_list("transaction__kind", flat=True))
    assert kinds >= {"cash_payout", "set_off", "reversal"}
    assert audit_problems() == []

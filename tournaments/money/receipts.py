"""One person's receipt for an event: what they paid, and what they were given."""

from datetime import datetime
from typing import NamedTuple

from core import clock
from tournaments.models import Entry, Item
from tournaments.money import cash, owing, report
from tournaments.money.tenders import Tender
from wallet.ledger import Kind
from wallet.models import Transaction


class Line(NamedTuple):
    transaction: Transaction  # Its id is the line's number, here and in the ledger.
    amount: int


class Receipt(NamedTuple):
    entry: Entry
    paid: list[Line]
    covered: list[Line]  # by the house, or by a won seat
    free: int  # attempts that nobody paid for
    received: list[Line]  # over the desk; negative where they gave some back
    items: list[Item]
    owed: owing.Owing
    as_of: datetime

    @property
    def total_paid(self) -> int:
        return sum(line.amount for line in self.paid)

    @property
    def total_received(self) -> int:
        return sum(line.amount for line in self.received)


def of(entry: Entry) -> Receipt:
    """A payment whose refund went through the desk is still listed, beside that refund."""
    history = cash.history(entry).prefetch_related("lines__account__user")
    rows = [report.row(one) for one in reversed(history)]
    undone = {
        row.transaction.reverses_id for row in rows if row.transaction.reverses_id and not row.owed
    }

    def standing(*kinds: Kind) -> list[report.Row]:
        own = (row for row in rows if row.transaction.kind in kinds)
        return [row for row in own if row.transaction.pk not in undone]

    handed = standing(Kind.CASH_PAYOUT, Kind.CARD_REFUND, Kind.CASH_TAKEN, Kind.TO_WALLET)
    return Receipt(
        entry,
        [Line(row.transaction, row.size) for row in standing(Kind.ENTRY, Kind.ADD_ON)],
        [Line(row.transaction, row.size) for row in standing(Kind.COMP, Kind.SEAT_USED)],
        entry.attempts.filter(tender=Tender.FREE).count(),
        [Line(row.transaction, -(row.cash + row.card) or row.size) for row in handed],
        list(entry.items.filter(owed_back=False)),
        owing.of(entry),
        clock.now(),
    )

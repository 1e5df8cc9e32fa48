"""An event's takings, by tender and by cashier."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Coalesce

from accounts.models import User
from tournaments.events import terms
from tournaments.models import Event
from tournaments.money import owing
from tournaments.money.tenders import Tender
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Account

Holder = Account.Kind
_PAID_FROM = {Tender.WALLET: Holder.PLAYER, Tender.CASH: Holder.OUTSIDE, Tender.CARD: Holder.CARD}
_NAMES = {Tender.COMP: "Complimentary, paid by the house", Tender.UNPAID: "Reserved, not paid yet"}


class Row(NamedTuple):
    name: str
    number: int
    amounts: list[int]


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]  # of the number, and of each amount
    rows: list[Row]

    @property
    def labelled(self) -> list[tuple[str, list[tuple[str, int]]]]:
        return [
            (name, list(zip(self.headings, [number, *amounts], strict=True)))
            for name, number, amounts in self.rows
        ]


def tables(event: Event) -> list[Table]:
    """None where all that there is came from wallets."""
    tendered = by_tender(event)
    if not event.dealing.has_desk and {row.name for row in tendered.rows} <= {Tender.WALLET.label}:
        return []
    return [one for one in (tendered, by_cashier(event)) if one.rows]


def by_tender(event: Event) -> Table:
    """What stands, so a refund is left out from the moment that it is owed."""
    attempts = terms.attempts(event).filter(payment__reversal=None).values_list("tender")
    sums = attempts.annotate(count=Count("pk"), paid=Sum(F("buy_in") + F("fee")))
    sold = {} if event.status == Event.Status.CANCELLED else {row[0]: row[1:] for row in sums}
    lines = owing.lines(event).filter(transaction__kind=Kind.ADD_ON, transaction__reversal=None)
    extras = dict(lines.values_list("account__kind").annotate(paid=-Sum("amount")))
    rows = []
    for tender in Tender:
        count, paid = sold.get(tender, (0, 0))
        more = int(extras.get(_PAID_FROM.get(tender), 0))
        if count or more:
            name = _NAMES.get(tender, str(tender.label))
            rows.append(Row(name, count, [int(paid), more, int(paid) + more]))
    return Table("By tender", ("Attempts", "Entries and re-buys", "Extras", "In all"), rows)


def by_cashier(event: Event) -> Table:
    """What went through each one's hands. What was undone counts against whoever recorded it."""
    lines = owing.lines(event).exclude(cause=Kind.COUNT)
    comp = Q(cause=Kind.COMP, account__kind=Holder.HOUSE)
    lines = lines.filter(comp | Q(account__kind__in=ledger.OVER_THE_DESK))
    lines = lines.annotate(hands=Coalesce("transaction__reverses__by", "transaction__by"))
    is_sale = Q(transaction__kind__in=[Kind.ENTRY, Kind.ADD_ON, Kind.COMP])
    sums = lines.values_list("hands", "account__kind", "cause").annotate(
        total=-Sum("amount"), sales=Count("pk", filter=is_sale & Q(transaction__reversal=None))
    )
    found: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for cashier, holder, cause, total, sales in sums:
        found[cashier]["paid out" if cause == Kind.CASH_PAYOUT else holder] += int(total)
        found[cashier]["sales"] += sales
    names = dict(User.objects.filter(pk__in=list(filter(None, found))).values_list("pk", "name"))
    rows = []
    for cashier, own in found.items():
        cash_in, cash_out = own[Holder.OUTSIDE], -own["paid out"]
        amounts = [cash_in, cash_out, cash_in - cash_out, own[Holder.CARD], own[Holder.HOUSE]]
        rows.append(Row(names.get(cashier, "No cashier"), own["sales"], amounts))
    headings = ("Sales", "Cash in", "Cash out", "Cash, net", "Card, net", "Complimentary")
    return Table("By cashier", headings, sorted(rows))

"""An event's money, read from the ledger."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from tournaments.models import Event
from tournaments.money import owing
from wallet.ledger import Kind
from wallet.models import Account, Transaction
from wallet.money import as_decimal, currency_code

Holder = Account.Kind
_COLUMNS = (Holder.PLAYER, Holder.OUTSIDE, Holder.POOL, Holder.HOUSE, Holder.DEALERS, Holder.OWED)
HEADINGS = ("Wallet", "Cash in (+) or out (−)", "Pool", "House", "Dealers", "Owed to (+) or by (−)")


class Row(NamedTuple):
    transaction: Transaction
    player: str
    amounts: list[int]  # as in HEADINGS

    @property
    def size(self) -> int:
        return max(map(abs, self.amounts))

    @property
    def cash(self) -> int:
        return self.amounts[_COLUMNS.index(Holder.OUTSIDE)]

    @property
    def columns(self) -> list[tuple[str, int]]:
        return list(zip(HEADINGS, self.amounts, strict=True))


def totals(event: Event) -> dict[str, int]:
    """Each is net of its reversals. What is owed or written off is left out if there is none."""
    by_kind = owing.lines(event).values_list("cause", "account__kind")
    net: Counter[tuple[str, str]] = Counter()
    for kind, holder, amount in by_kind.annotate(total=Sum("amount")):
        net[kind, holder] = int(amount)

    def held_by(holder: str) -> int:
        return sum(amount for (_, its), amount in net.items() if its == holder)

    buy_ins, fees = net[Kind.ENTRY, Holder.POOL], net[Kind.ENTRY, Holder.HOUSE]
    sums = owing.open_sums(event).values()
    unsettled = {
        "Still to pay out": sum(one for one in sums if one > 0),
        "Still to collect": -sum(one for one in sums if one < 0),
        "Written off": -net[Kind.WRITE_OFF, Holder.HOUSE],
    }
    return {
        "Taken": buy_ins + fees + held_by(Holder.DEALERS),
        "Buy-ins": buy_ins,
        "House fees": fees,
        "Add-ons, for the dealers": held_by(Holder.DEALERS),
        "Guarantee top-up": net[Kind.GUARANTEE, Holder.POOL],
        "Prizes paid": -net[Kind.PRIZE, Holder.POOL],
        "Left in the pool": held_by(Holder.POOL),
        "Cash in the till": -held_by(Holder.OUTSIDE),
    } | {name: amount for name, amount in unsettled.items() if amount}


def transactions(event: Event) -> QuerySet[Transaction]:
    rows = Transaction.objects.filter(reference=event.reference).select_related("by")
    return rows.prefetch_related("lines__account__user")


def row(transaction: Transaction) -> Row:
    net: Counter[str] = Counter()
    player = ""
    for line in transaction.lines.all():
        # The outside world's loss is the till's gain.
        net[line.account.kind] += (
            -line.amount if line.account.kind == Holder.OUTSIDE else line.amount
        )
        player = line.account.user.name if line.account.user else player
    return Row(transaction, player, [net[holder] for holder in _COLUMNS])


def csv_rows(event: Event) -> Iterator[list[object]]:
    # Columns keep their places for whoever reads this file by program, so "Owed" comes last.
    *headings, owed_heading = HEADINGS
    first = (f"Time ({event.time_zone})", "Kind", "Player", "Memo", "By")
    yield [*first, *headings, "Currency", owed_heading]
    for transaction, player, (*amounts, owed) in map(
        row, transactions(event).order_by("pk").iterator(500)
    ):
        yield [
            f"{transaction.created_at.astimezone(event.zone):%Y-%m-%d %H:%M:%S}",
            transaction.get_kind_display(),
            player,
            transaction.memo,
            transaction.by.name if transaction.by else "",
            *map(as_decimal, amounts),
            currency_code(),
            as_decimal(owed),
        ]
    yield []
    yield from ([name, as_decimal(amount)] for name, amount in totals(event).items())

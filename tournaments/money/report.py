"""An event's money, read from the ledger."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce

from tournaments.models import Event
from wallet.ledger import Kind
from wallet.models import Account, Line, Transaction
from wallet.money import as_decimal, currency_code

Holder = Account.Kind
_COLUMNS = (Holder.PLAYER, Holder.OUTSIDE, Holder.POOL, Holder.HOUSE, Holder.DEALERS)
HEADINGS = ("Wallet", "Cash in (+) or out (−)", "Pool", "House", "Dealers")


class Row(NamedTuple):
    transaction: Transaction
    player: str
    amounts: list[int]  # as in HEADINGS

    @property
    def columns(self) -> list[tuple[str, int]]:
        return list(zip(HEADINGS, self.amounts, strict=True))


def totals(event: Event) -> dict[str, int]:
    """Each is net of its reversals."""
    lines = Line.objects.filter(transaction__reference=event.reference)
    by_kind = lines.values_list(
        Coalesce("transaction__reverses__kind", "transaction__kind"), "account__kind"
    )
    net: Counter[tuple[str, str]] = Counter()
    for kind, holder, amount in by_kind.annotate(total=Sum("amount")):
        net[kind, holder] = int(amount)

    def held_by(holder: str) -> int:
        return sum(amount for (_, its), amount in net.items() if its == holder)

    buy_ins, fees = net[Kind.ENTRY, Holder.POOL], net[Kind.ENTRY, Holder.HOUSE]
    return {
        "Taken": buy_ins + fees + held_by(Holder.DEALERS),
        "Buy-ins": buy_ins,
        "House fees": fees,
        "Add-ons, for the dealers": held_by(Holder.DEALERS),
        "Guarantee top-up": net[Kind.GUARANTEE, Holder.POOL],
        "Prizes paid": -net[Kind.PRIZE, Holder.POOL],
        "Left in the pool": held_by(Holder.POOL),
        "Cash in the till": -held_by(Holder.OUTSIDE),
    }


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
    yield [f"Time ({event.time_zone})", "Kind", "Player", "Memo", "By", *HEADINGS, "Currency"]
    for transaction, player, amounts in map(row, transactions(event).order_by("pk").iterator(500)):
        yield [
            f"{transaction.created_at.astimezone(event.zone):%Y-%m-%d %H:%M:%S}",
            transaction.get_kind_display(),
            player,
            transaction.memo,
            transaction.by.name if transaction.by else "",
            *map(as_decimal, amounts),
            currency_code(),
        ]
    yield []
    yield from ([name, as_decimal(amount)] for name, amount in totals(event).items())

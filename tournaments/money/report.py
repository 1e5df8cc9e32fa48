"""An event's money, read from the ledger."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum

from tournaments.events import terms
from tournaments.models import AddOn, Event
from tournaments.money import owing, takings, tenders
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Account, Transaction
from wallet.money import as_decimal, currency_code

Holder = Account.Kind
_POTS = (Holder.POOL, Holder.HOUSE, Holder.DEALERS, Holder.CHARITY)
_COLUMNS = (
    Holder.PLAYER,
    Holder.OUTSIDE,
    Holder.POOL,
    Holder.HOUSE,
    Holder.DEALERS,
    Holder.OWED,
    Holder.CHARITY,
    Holder.CARD,
    Holder.SEATS,
)
HEADINGS = (
    "Wallet",
    "Cash in (+) or out (−)",
    "Pool",
    "House",
    "Dealers",
    "Owed to (+) or by (−)",
    "Charity",
    "Card in (+) or out (−)",
    "Won seats",
)
ALWAYS_SHOWN = HEADINGS.index("Charity")  # on the page. The others only where they are used.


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
    def card(self) -> int:
        return self.amounts[_COLUMNS.index(Holder.CARD)]

    @property
    def owed(self) -> int:
        return self.amounts[_COLUMNS.index(Holder.OWED)]

    @property
    def columns(self) -> list[tuple[str, int]]:
        return list(zip(HEADINGS, self.amounts, strict=True))


class Statement(NamedTuple):
    """Its lines add up to its total, which is read from the ledger by itself."""

    title: str
    lines: list[tuple[str, int]]
    total_name: str
    total: int


class _Books:
    """Each sum is net of its reversals."""

    def __init__(self, event: Event) -> None:
        by_kind = owing.lines(event).values_list("cause", "account__kind")
        sums = by_kind.annotate(total=Sum("amount"))
        self._net = {(kind, holder): int(amount) for kind, holder, amount in sums}

    def moved(self, kind: str, *holders: str) -> int:
        return sum(self._net.get((kind, holder), 0) for holder in holders)

    def held_by(self, holder: str) -> int:
        return sum(amount for (_, its), amount in self._net.items() if its == holder)

    @property
    def taken(self) -> int:
        return self.moved(Kind.ENTRY, *_POTS) + self.moved(Kind.ADD_ON, *_POTS)


def _rebuys(event: Event) -> tuple[int, int, int]:
    """Of those that players paid for: how many entries stand, how many re-buys, and their cost."""
    standing = terms.attempts(event).filter(payment__reversal=None, tender__in=tenders.OWN_MONEY)
    again = Q(number__gt=1)
    found = standing.aggregate(
        first=Count("pk", filter=~again),
        again=Count("pk", filter=again),
        cost=Sum(F("buy_in") + F("fee"), filter=again, default=0),
    )
    return found["first"], found["again"], int(found["cost"])


def totals(event: Event) -> dict[str, int]:
    """The first eight are in every event's. The others are left out if there is none."""
    books, sums = _Books(event), owing.open_sums(event).values()
    moved = books.moved
    others = {
        "Still to pay out": sum(one for one in sums if one > 0),
        "Still to collect": -sum(one for one in sums if one < 0),
        "Written off": -moved(Kind.WRITE_OFF, Holder.HOUSE),
        "Fees, for the dealers": moved(Kind.ENTRY, Holder.DEALERS),
        "Fees, for the charity": moved(Kind.ENTRY, Holder.CHARITY),
        "Extras, for the pool": moved(Kind.ADD_ON, Holder.POOL),
        "Extras, for the house": moved(Kind.ADD_ON, Holder.HOUSE),
        "Added by the house": moved(Kind.ADDED, Holder.POOL),
        "Seats won in other events": -moved(Kind.SEAT, Holder.POOL),
        "Left after the prizes": -moved(Kind.SURPLUS, Holder.POOL),
        "Taken for re-buys": _rebuys(event)[2] if event.reentry else 0,
        "Taken by card": -books.held_by(Holder.CARD),
        "Complimentary buy-ins": moved(Kind.COMP, Holder.POOL),
        "Paid by won seats": moved(Kind.SEAT_USED, *_POTS),
        "Till over (+) or short (−)": moved(Kind.COUNT, Holder.HOUSE),
    }
    return {
        "Taken": books.taken,
        "Buy-ins": moved(Kind.ENTRY, Holder.POOL),
        "House fees": moved(Kind.ENTRY, Holder.HOUSE),
        "Add-ons, for the dealers": moved(Kind.ADD_ON, Holder.DEALERS),
        "Guarantee top-up": moved(Kind.GUARANTEE, Holder.POOL),
        "Prizes paid": -moved(Kind.PRIZE, Holder.POOL),
        "Left in the pool": books.held_by(Holder.POOL),
        "Cash in the till": -books.held_by(Holder.OUTSIDE),
    } | {name: amount for name, amount in others.items() if amount}


def is_plain(event: Event) -> bool:
    """One price, one pool, and the fee to the house: then `totals` says it all."""
    is_more = event.reentry or event.extras or event.added or event.prizes
    return not (is_more or event.has_seat_holders) and event.fee_to == Event.FeeTo.HOUSE


def statements(event: Event) -> list[Statement]:
    """What was sold, and where it went. The pool and the three shares add up to it, less prizes."""
    books, (entries, rebuys, for_rebuys) = _Books(event), _rebuys(event)
    moved, top_up = books.moved, "Top-up to the guarantee or the fixed prizes"
    sold = [("Entries", entries, moved(Kind.ENTRY, *_POTS) - for_rebuys)]
    sold += [("Re-buys", rebuys, for_rebuys), *_extras_sold(event)]

    def of(holder: str, sales: str) -> list[tuple[str, int]]:
        names = {
            Kind.ENTRY: sales,
            Kind.COMP: "Complimentary buy-ins",
            Kind.SEAT_USED: f"{sales}, from won seats",
            Kind.ADD_ON: "Add-ons and extras",
            Kind.ADDED: "Added by the house" if holder == Holder.POOL else "Added to the pool",
            Kind.GUARANTEE: top_up,
            Kind.PRIZE: "Prizes paid",
            Kind.SEAT: "Seats won in other events" if holder == Holder.POOL else "Won seats",
            Kind.SURPLUS: "Left after the prizes",
            Kind.WRITE_OFF: "Written off",
            Kind.COUNT: "Till over or short",
        }
        return [(name, moved(kind, holder)) for kind, name in names.items() if moved(kind, holder)]

    till = {
        "Sales in cash": -moved(Kind.ENTRY, Holder.OUTSIDE) - moved(Kind.ADD_ON, Holder.OUTSIDE),
        "Prizes and refunds paid in cash": -moved(Kind.CASH_PAYOUT, Holder.OUTSIDE),
        "Collected after corrections": -moved(Kind.CASH_TAKEN, Holder.OUTSIDE),
        "Over or short when counted": -moved(Kind.COUNT, Holder.OUTSIDE),
    }
    pool, held = of(Holder.POOL, "Buy-ins"), books.held_by
    found = [
        Statement(
            "Sales",
            [(f"{name} ({count:,})", paid) for name, count, paid in sold if count],
            "Taken",
            books.taken,
        ),
        Statement("The pool", pool, "Left in the pool", held(Holder.POOL)),
        *(
            Statement(f"The {who}", of(who, "Fees"), f"For the {who}", held(who))
            for who in (Holder.HOUSE, Holder.DEALERS, Holder.CHARITY)
        ),
        Statement(
            "The till",
            [line for line in till.items() if line[1]],
            "Cash in the till",
            -held(Holder.OUTSIDE),
        ),
    ]
    return [one for one in found if one.lines]


def _extras_sold(event: Event) -> list[tuple[str, int, int]]:
    """Each one's name, how many stand, and what they cost."""
    sold = AddOn.objects.filter(entry__event=event).values_list("extra", "name")
    paid = Sum(
        "payment__lines__amount", filter=Q(payment__lines__account__kind__in=_POTS), default=0
    )
    rows = sold.annotate(count=Count("pk", distinct=True), paid=paid).order_by("extra")
    return [(name, count, int(total)) for _, name, count, total in rows]


def transactions(event: Event) -> QuerySet[Transaction]:
    rows = Transaction.objects.filter(reference=event.reference).select_related("by")
    return rows.prefetch_related("lines__account__user")


def row(transaction: Transaction) -> Row:
    net: Counter[str] = Counter()
    player = ""
    for line in transaction.lines.all():
        # The outside world's loss is the till's gain.
        kind = line.account.kind
        net[kind] += -line.amount if kind in ledger.OVER_THE_DESK else line.amount
        player = line.account.user.desk_name if line.account.user else player
    return Row(transaction, player, [net[holder] for holder in _COLUMNS])


def csv_rows(event: Event) -> Iterator[list[object]]:
    # Columns keep their places for whoever reads this file by program, so newer ones come last.
    split = _COLUMNS.index(Holder.OWED)
    first = (f"Time ({event.time_zone})", "Kind", "Player", "Memo", "By")
    yield [*first, *HEADINGS[:split], "Currency", *HEADINGS[split:]]
    for transaction, player, amounts in map(row, transactions(event).order_by("pk").iterator(500)):
        yield [
            f"{transaction.created_at.astimezone(event.zone):%Y-%m-%d %H:%M:%S}",
            transaction.get_kind_display(),
            player,
            transaction.memo,
            transaction.by.name if transaction.by else "",
            *map(as_decimal, amounts[:split]),
            currency_code(),
            *map(as_decimal, amounts[split:]),
        ]
    yield []
    yield from ([name, as_decimal(amount)] for name, amount in totals(event).items())
    # As further totals: a program may expect nothing but those to follow a plain event's lines.
    for table in takings.tables(event):
        for name, count, amounts in table.rows:
            figures = zip(table.headings, [count, *map(as_decimal, amounts)], strict=True)
            yield from ([f"{table.title}: {name}: {heading}", one] for heading, one in figures)
    for one in () if is_plain(event) else statements(event):
        yield []
        yield [one.title]
        lines = [*one.lines, (one.total_name, one.total)]
        yield from (["", name, as_decimal(amount)] for name, amount in lines)

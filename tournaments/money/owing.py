"""What an event's desk and each person have paid and owe, read from the ledger (C1, C2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from core.database import batched
from core.prepared import prepared
from tournaments.models import Entry, Event
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Account, Line

Holder = Account.Kind
# Their wallet lines add up to the part of a prize that has not been handed over.
_PRIZE_KINDS = (Kind.PRIZE, Kind.CASH_PAYOUT, Kind.SET_OFF)


class Owing(NamedTuple):
    cash: int = 0  # refunds owed to them; or if negative, cash that they must return
    prize: int = 0  # paid into their wallet, and not yet handed over
    kept: int = 0  # the part of that which they have never spent or withdrawn since

    @property
    def prize_is_there(self) -> bool:
        return self.kept == self.prize

    @property
    def payable_prize(self) -> int:
        return self.prize if self.prize_is_there else 0

    @property
    def net(self) -> int:
        """What the desk pays them; or if negative, collects."""
        return self.cash + self.payable_prize


def lines(event: Event) -> QuerySet[Any]:
    return _lines(event.reference)


def _lines(reference: str) -> QuerySet[Any]:
    """Each has the kind of its transaction, or of the one that it reverses, as `cause`."""
    cause = Coalesce("transaction__reverses__kind", "transaction__kind")
    return Line.objects.filter(transaction__reference=reference).annotate(cause=cause)


def _sums(of_event: QuerySet[Any]) -> QuerySet[Any, Any]:
    prize = Q(account__kind=Holder.PLAYER, cause__in=_PRIZE_KINDS)
    rows = of_event.filter(prize | Q(account__kind=Holder.OWED))
    by_account: QuerySet[Any, Any] = rows.values_list("account__user", "account__kind")
    sums: QuerySet[Any, Any] = by_account.annotate(total=Sum("amount")).exclude(total=0)
    return sums


@prepared
def _sums_of(reference: str, users: list[int]) -> QuerySet[Any, Any]:
    return _sums(_lines(reference).filter(account__user__in=users))


def booked(event: Event, users: Iterable[int] | None = None) -> dict[int, Owing]:
    """By user id, for those with anything open. It leaves `kept` out, which costs more to find."""
    sums = _sums(lines(event)) if users is None else _sums_of(event.reference, list(users))
    held: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for user, kind, total in sums:
        held[user][kind] = int(total)
    return {
        user: Owing(amounts.get(Holder.OWED, 0), amounts.get(Holder.PLAYER, 0))
        for user, amounts in held.items()
    }


def booked_for(entry: Entry) -> Owing:
    return booked(entry.event, [entry.user_id]).get(entry.user_id, Owing())


def by_user(event: Event, users: Iterable[int] | None = None) -> dict[int, Owing]:
    found = booked(event, users)
    kept = _kept(event, [user for user, one in found.items() if one.prize])
    return {user: one._replace(kept=kept[user]) for user, one in found.items()}


def _kept(event: Event, winners: list[int]) -> Counter[int]:
    """A prize that has left a wallet does not come back with a later deposit."""
    kept: Counter[int] = Counter()
    for batch in batched(winners):
        wallets = Line.objects.filter(account__kind=Holder.PLAYER, account__user__in=batch)
        prizes = lines(event).filter(
            account__kind=Holder.PLAYER, account__user__in=batch, cause__in=_PRIZE_KINDS
        )
        own = set(prizes.values_list("pk", flat=True))
        earlier = wallets.filter(pk__lt=min(own)).values_list("account__user")
        balances = Counter(dict(earlier.annotate(total=Sum("amount"))))
        since = wallets.filter(pk__gte=min(own)).order_by("pk")
        for pk, user, amount in since.values_list("pk", "account__user", "amount"):
            balances[user] += amount
            kept[user] = max(0, min(kept[user] + amount * (pk in own), int(balances[user])))
    return kept


def of(entry: Entry) -> Owing:
    """This reads their wallet's history. For `cash` or `prize` alone, ask `booked_for`."""
    return by_user(entry.event, [entry.user_id]).get(entry.user_id, Owing())


def open_sums(event: Event) -> dict[int, int]:
    """The net sum of each who has one. With no desk, a prize is simply theirs in the wallet."""
    found = by_user(event) if event.dealing.has_desk else booked(event)
    return {user: one.net for user, one in found.items() if one.net}


class Paid(NamedTuple):
    cash: int  # over the desk, and so owed there if it is refunded
    wallet: int
    card: int = 0  # the part of `cash` that came through the card terminal

    @property
    def how(self) -> str:
        return (
            "in cash" if not self.card else "by card" if self.card == self.cash else "at the desk"
        )

    @property
    def total(self) -> int:
        return self.cash + self.wallet


def paid(entry: Entry, attempt: int | None = None) -> Paid:
    """For its attempts and add-ons; or for that attempt, and what was bought for it."""
    attempts, add_ons = entry.attempts.all(), entry.add_ons.all()
    if attempt:
        attempts = attempts.filter(number=attempt)
        add_ons = add_ons.filter(round_number=1, attempt=attempt)
    payments = [pk for rows in (attempts, add_ons) for pk in rows.values_list("payment", flat=True)]
    lines = Line.objects.filter(transaction__pk__in=list(filter(None, payments)))
    taken = Counter(dict(lines.values_list("account__kind").annotate(total=-Sum("amount"))))
    cash, wallet, card = (int(taken[kind]) for kind in (Holder.OUTSIDE, Holder.PLAYER, Holder.CARD))
    return Paid(cash + card, wallet, card)


def refunded_on_cancelling(entry: Entry) -> Paid:
    """A cancelled event keeps its attempts, but only the ledger remembers its add-ons."""
    attempts = Q(transaction__reverses__in=entry.attempts.values("payment"))
    add_ons = Q(cause=Kind.ADD_ON, transaction__created_at__gte=entry.event.ended_at)
    own = lines(entry.event).filter(account__user=entry.user_id)
    refunds = own.filter(attempts | add_ons, transaction__reverses__isnull=False)
    return Paid(
        cash=ledger.total(refunds.filter(account__kind=Holder.OWED)),
        wallet=ledger.total(refunds.filter(account__kind=Holder.PLAYER)),
    )

"""A player's own limit on entries and add-ons, over a rolling period."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil

from django.db.transaction import atomic

from accounts import addresses
from accounts.models import User
from core import clock, rows
from core.errors import NotAllowedError
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Account, Line, SpendingLimit
from wallet.money import format_money

COOLING_OFF = timedelta(days=7)


def current_limit(user: User) -> SpendingLimit | None:
    """The limit in force, counting a change whose cooling-off is over."""
    limit = SpendingLimit.objects.filter(user=user).first()
    if limit is None or limit.next_at is None or limit.next_at > clock.now():
        return limit
    if limit.next_amount is None:
        return None
    limit.amount, limit.days = limit.next_amount, limit.next_days
    limit.next_amount = limit.next_at = None
    return limit


def who_has_a_limit(users: Sequence[User]) -> set[int]:
    """The keys of those whom `check_spending_limit` might refuse."""
    source = f"wallet_spendinglimit WHERE user_id IN ({rows.marks(users)})"
    return {key for (key,) in rows.select(["user_id"], source, *(user.pk for user in users))}


def spent(user: User, days: int) -> int:
    """With what their earlier accounts spent, or signing up again would start the count anew."""
    users = [user.pk, *addresses.earlier_accounts(user).values_list("pk", flat=True)]
    # Debits only: cash paid at the desk passes through the wallet in the same transaction.
    return -ledger.total(
        Line.objects.filter(
            account__user__in=users,
            account__kind=Account.Kind.PLAYER,
            amount__lt=0,
            transaction__kind__in=[Kind.ENTRY, Kind.ADD_ON],
            transaction__reversal=None,
            transaction__created_at__gt=clock.now() - timedelta(days=days),
        )
    )


def check_spending_limit(user: User, amount: int) -> None:
    """Call this in the transaction that spends the amount: its lock lasts until that ends."""
    limit = current_limit(user) if amount > 0 else None
    if limit is None:
        return
    limits = [limit]
    if limit.next_amount is not None:  # What is tighter in a waiting limit holds at once.
        limits.append(SpendingLimit(amount=limit.next_amount, days=limit.next_days))
    with atomic():
        ledger.lock([ledger.player_account(user)])
        left, tightest = min(
            ((max(0, one.amount - spent(user, one.days)), one) for one in limits),
            key=lambda pair: pair[0],
        )
    if amount > left:
        raise NotAllowedError(
            f"This would pass your spending limit of {tightest}. "
            f"You have {format_money(left)} left."
        )


def _is_within(user: User, amount: int, days: int, limit: SpendingLimit) -> bool:
    """Whether all that this amount and period would allow is also allowed by the limit."""
    if days >= limit.days or not amount:
        return bool(amount <= limit.amount)
    # A shorter period forgets what was spent before it, which the limit still counts.
    return bool(spent(user, limit.days) + amount * ceil(limit.days / days) <= limit.amount)


def inherit_limit(user: User, owners: list[User], **signal: object) -> None:
    """An earlier account's limit becomes theirs, unless that would loosen their own."""
    for earlier in filter(None, map(current_limit, owners)):
        own = current_limit(user)
        if own is None or (
            earlier.next_at is None and _is_within(user, earlier.amount, earlier.days, own)
        ):
            SpendingLimit.objects.filter(user=user).delete()
            earlier.pk, earlier.user = None, user
            earlier.save()


@atomic
def set_limit(user: User, amount: int | None, days: int) -> SpendingLimit | None:
    """Tighten at once; loosen, or end with None, after the cooling-off. Gives what now holds."""
    ledger.lock([ledger.player_account(user)])
    limit = current_limit(user)
    if limit is None or (amount is not None and _is_within(user, amount, days, limit)):
        SpendingLimit.objects.filter(user=user).delete()
        if amount is None:
            return None
        return SpendingLimit.objects.create(user=user, amount=amount, days=days)
    if limit.next_at is None or (limit.next_amount, limit.next_days) != (amount, days):
        limit.next_amount, limit.next_days = amount, days
        limit.next_at = clock.now() + COOLING_OFF
        limit.save()
    return limit

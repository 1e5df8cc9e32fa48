"""A player's own limit on entries and add-ons, over a rolling period."""

from datetime import timedelta

from django.db.transaction import atomic

from accounts.models import User
from core import clock
from core.errors import NotAllowedError
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import SpendingLimit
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


def spent(user: User, days: int) -> int:
    # Debits only: cash paid at the desk passes through the wallet in the same transaction.
    return -ledger.total(
        ledger.wallet_lines(user).filter(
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
    with atomic():
        ledger.lock([ledger.player_account(user)])
        left = max(0, limit.amount - spent(user, limit.days))
    if amount > left:
        raise NotAllowedError(
            f"This would pass your spending limit of {limit}. You have {format_money(left)} left."
        )


@atomic
def set_limit(user: User, amount: int | None, days: int) -> SpendingLimit | None:
    """Tighten at once; loosen, or end with None, after the cooling-off. Gives what now holds."""
    ledger.lock([ledger.player_account(user)])
    limit = current_limit(user)
    if limit is None or (amount is not None and amount <= limit.amount and days >= limit.days):
        SpendingLimit.objects.filter(user=user).delete()
        if amount is None:
            return None
        return SpendingLimit.objects.create(user=user, amount=amount, days=days)
    if limit.next_at is None or (limit.next_amount, limit.next_days) != (amount, days):
        limit.next_amount, limit.next_days = amount, days
        limit.next_at = clock.now() + COOLING_OFF
        limit.save()
    return limit

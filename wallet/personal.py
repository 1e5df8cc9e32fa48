"""The wallet's part in signing up, downloading one's data and closing an account."""

from collections.abc import Callable

from django.conf import settings
from django.db.models import Sum

from accounts.models import User
from core.errors import NotAllowedError
from venue import profile
from wallet import currency, ledger, play_money, spending, statements
from wallet.models import Note, SpendingLimit, Withdrawal
from wallet.money import as_decimal, currency_code, format_money, is_play_money

# Whether the site is still to be set up, which only a higher package knows.
awaiting_set_up: list[Callable[[], bool]] = []


def welcome(user: User, **signal: object) -> None:
    """A balance would fix the currency, so it waits while staff may still choose another."""
    if not settings.CUTCARD_CURRENCY and currency.of_the_ledger() is None:
        if user.is_staff or any(waits() for waits in awaiting_set_up):
            return
        profile.remember(profile.stored())  # It may have been chosen a moment ago.
    play_money.ensure_starting_balance(user)


def wallet_data(user: User) -> dict[str, object]:
    limit = spending.current_limit(user)
    requests = Withdrawal.objects.filter(user=user).order_by("pk")
    return {
        "currency": currency_code(),
        "balance": str(as_decimal(ledger.wallet_balance(user))),
        "cash_owed_to_you": str(as_decimal(ledger.total(ledger.owed_lines(user)))),
        "spending_limit": str(limit) if limit else None,
        "statement": [
            dict(zip(statements.COLUMNS, map(str, row), strict=True))
            for row in statements.rows(user)
        ],
        "withdrawal_requests": [
            {
                "time": request.created_at.isoformat(),
                "amount": str(as_decimal(request.amount)),
                "instructions": request.instructions,
                "status": request.status,
                "note": request.note,
            }
            for request in requests
        ],
    }


def check_nothing_owed(user: User) -> None:
    if is_play_money():
        return
    if Withdrawal.objects.filter(user=user, status=Withdrawal.Status.OPEN).exists():
        raise NotAllowedError("Wait until your withdrawal has been paid.")
    owed = ledger.owed_lines(user).values("transaction__reference").annotate(net=Sum("amount"))
    if net := owed.exclude(net=0).values_list("net", flat=True).order_by("net").first():
        raise NotAllowedError(
            f"Collect the {format_money(net)} that an event’s desk owes you first."
            if net > 0
            else f"Return the {format_money(-net)} that you owe an event’s desk first."
        )
    if balance := ledger.wallet_balance(user):
        raise NotAllowedError(f"Withdraw the {format_money(balance)} in your wallet first.")


def forget(user: User, **signal: object) -> None:
    Withdrawal.objects.filter(user=user).update(instructions="", note="")
    if spending.current_limit(user) is None:  # One in force passes to any later account of theirs.
        SpendingLimit.objects.filter(user=user).delete()
    Note.objects.filter(transaction__lines__account__user=user).delete()

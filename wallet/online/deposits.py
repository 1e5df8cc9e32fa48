"""Keeps the ledger in step with what a processor reports, however often and in whatever order."""

import logging
from contextlib import suppress
from decimal import Decimal
from uuid import UUID

from django.db.transaction import atomic
from payments import PaymentStatus

from accounts.eligibility import check_good_standing
from accounts.models import User
from core.errors import NotAllowedError
from wallet import ledger
from wallet.models import Transaction
from wallet.money import as_decimal, currency_code, to_minor
from wallet.online import providers
from wallet.online.models import Deposit
from wallet.rules import check_cashier, check_real_money

logger = logging.getLogger(__name__)

# django-payments keeps totals to nine digits, two of them decimals.
MAX_WHOLE_UNITS = 9_999_999
_FINALITY = {PaymentStatus.CONFIRMED: 1, PaymentStatus.REFUNDED: 2}


def start(user: User, amount: int, variant: str, token: UUID) -> Deposit:
    check_real_money(amount)
    check_good_standing(user)
    if reason := providers.misfit(currency_code()):
        raise NotAllowedError(reason)
    total = as_decimal(amount)
    if total != round(total, 2) or total > MAX_WHOLE_UNITS:
        raise NotAllowedError(
            f"An online deposit has at most two decimal places, and is at most {MAX_WHOLE_UNITS:,}."
        )
    details = {
        "user": user,
        "amount": amount,
        "variant": variant,
        "total": total,
        "currency": currency_code(),
        "description": "Cutcard wallet deposit",
        "billing_email": user.email or "",
    }
    deposit: Deposit = Deposit.objects.get_or_create(form_token=token, defaults=details)[0]
    if (deposit.user_id, deposit.amount, deposit.variant) != (user.pk, amount, variant):
        raise NotAllowedError("This form was already sent. Reload the page to deposit again.")
    return deposit


def credit_of(deposit: Deposit) -> Transaction | None:
    return Transaction.objects.filter(key=_key(deposit)).first()


@atomic
def record_refund(deposit: Deposit, reason: str, *, by: User) -> None:
    """Book a refund or chargeback made at the processor. Most providers never report one."""
    check_cashier(by, deposit.user_id)
    deposit.refresh_from_db(from_queryset=Deposit.objects.select_for_update())
    if deposit.status != PaymentStatus.CONFIRMED:
        raise NotAllowedError(f"Nothing was booked: this deposit is {deposit.status}.")
    credit = credit_of(deposit)
    assert credit is not None
    # If the money is spent, the new status marks it as owed.
    with suppress(ledger.InsufficientFundsError):
        ledger.reverse(credit, reason, by=by)
    deposit.change_status(PaymentStatus.REFUNDED, f"Recorded by user {by.pk}: {reason}")


def keep_settled_status(instance: Deposit, **signal: object) -> None:
    """Only a refund follows a confirmation, and nothing follows a refund. The rest is old news."""
    # The lock lasts until `settle` is done, so callbacks for one deposit take turns.
    row = Deposit.objects.select_for_update().filter(pk=instance.pk)
    stored = row.values_list("status", flat=True).first()
    known = instance.status in dict(PaymentStatus.CHOICES)
    if stored and (not known or _FINALITY.get(instance.status, 0) < _FINALITY.get(stored, 0)):
        instance.status = stored


def settle(instance: Deposit, raw: bool, **signal: object) -> None:
    if raw:  # A dump is being loaded, and brings its own ledger.
        return
    deposit = Deposit.objects.get(pk=instance.pk)
    credit = credit_of(deposit)
    if deposit.status == PaymentStatus.CONFIRMED and credit is None:
        # From the instance: providers set this, and then save only the status.
        captured = int(Decimal(instance.captured_amount) * to_minor(1))
        amount = min(captured or deposit.amount, deposit.amount)
        legs = [(ledger.outside_account(), -amount), (ledger.player_account(deposit.user), amount)]
        key = _key(deposit)
        ledger.post(key, ledger.Kind.DEPOSIT, "Online deposit", legs, reference=key)
    elif deposit.status == PaymentStatus.REFUNDED and credit is not None:
        try:
            ledger.reverse(credit, "Refunded by the payment processor")
        except ledger.InsufficientFundsError:
            logger.error("Deposit %s was refunded, but the player has spent it.", deposit.pk)


def personal_data(user: User) -> list[dict[str, str]]:
    rows = Deposit.objects.filter(user=user).order_by("pk")
    fields = ("created", "total", "currency", "status", "variant", *_billing_fields())
    return [
        {name: str(value) for name, value in row.items() if value} for row in rows.values(*fields)
    ]


def forget(user: User, **signal: object) -> None:
    blanks = dict.fromkeys(_billing_fields(), "")
    Deposit.objects.filter(user=user).update(**blanks, extra_data="", customer_ip_address=None)


def _billing_fields() -> list[str]:
    return [field.name for field in Deposit._meta.fields if field.name.startswith("billing_")]


def _key(deposit: Deposit) -> str:
    return f"deposit:{deposit.pk}"

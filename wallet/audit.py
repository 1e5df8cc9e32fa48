"""Checks the ledger from its rows alone."""

from collections import Counter
from collections.abc import Iterator

from django.db import connection
from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from core import triggers
from wallet.ledger import NEVER_NEGATIVE, OVER_THE_DESK
from wallet.models import Account, Line, Transaction, Withdrawal
from wallet.money import currency_code, format_money
from wallet.triggers import GUARDS


def problems() -> Iterator[str]:
    for name in triggers.missing(connection, GUARDS):
        yield f"The database trigger {name} is missing."
    if foreign := Transaction.objects.exclude(currency=currency_code()).count():
        yield f"{foreign} transactions are not in the site's currency, {currency_code()}."
    yield from _unbalanced()
    yield from _overdrawn()
    yield from _wrong_reversals()
    yield from _wrong_holds()


def _unbalanced() -> Iterator[str]:
    sums = Line.objects.values_list("transaction").annotate(total=Sum("amount"))
    for key, total in sums.exclude(total=0):
        yield f"Transaction {key} is out of balance by {format_money(total)}."
    for transaction in Transaction.objects.filter(lines=None):
        yield f"Transaction {transaction.key} has no lines."


def _overdrawn() -> Iterator[str]:
    accounts = Account.objects.filter(kind__in=NEVER_NEGATIVE).annotate(total=Sum("lines__amount"))
    for account in accounts.filter(total__lt=0):
        yield f"“{account}” is negative: {format_money(account.total)}."


def _wrong_reversals() -> Iterator[str]:
    left: Counter[tuple[int, int]] = Counter()
    paired = Line.objects.filter(
        Q(transaction__reverses__isnull=False) | Q(transaction__reversal__isnull=False)
    )
    original = Coalesce("transaction__reverses", "transaction__pk")
    rows = paired.values_list(original, "account", "account__kind", "amount")
    for pk, account, kind, amount in rows.iterator():
        # A reversal may leave cash owed, and not move it.
        left[pk, 0 if kind in (*OVER_THE_DESK, Account.Kind.OWED) else account] += amount
    for pk in sorted({pk for (pk, _), amount in left.items() if amount}):
        yield f"The reversal of transaction {pk} does not mirror it."


def _wrong_holds() -> Iterator[str]:
    # One query, so that a request made during the audit cannot look like a fault.
    requests = Withdrawal.objects.filter(user=OuterRef("user"), status=Withdrawal.Status.OPEN)
    requested = requests.values("user").annotate(total=Sum("amount")).values("total")
    accounts = Account.objects.filter(kind=Account.Kind.HELD).annotate(
        held=Sum("lines__amount", default=0),
        requested=Coalesce(Subquery(requested), 0, output_field=Line._meta.get_field("amount")),
    )
    for account in accounts.exclude(held=F("requested")):
        yield (
            f"“{account}” holds {format_money(account.held)}, "
            f"but open requests add up to {format_money(account.requested)}."
        )

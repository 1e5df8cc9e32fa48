"""A wallet's history, for its owner."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from accounts.models import User
from core.paging import KeysFirst
from wallet import ledger
from wallet.models import Line, Transaction, Withdrawal
from wallet.money import as_decimal, currency_code

COLUMNS = ("time", "transaction", "kind", "details", "amount", "balance", "currency")


def details(transaction: Transaction) -> str:
    """Its memo and note; or for a withdrawal request, what has become of it."""
    if transaction.kind == Transaction.Kind.HOLD:
        request = Withdrawal.objects.get(pk=int(transaction.reference.partition(":")[2]))
        if request.status == Withdrawal.Status.OPEN:
            return "Held until a cashier pays it"
        paid = request.status == Withdrawal.Status.PAID
        parts = [request.get_status_display(), request.note if paid else ""]
    else:
        parts = [transaction.memo, str(getattr(transaction, "note", ""))]
    return ": ".join(filter(None, parts))


class Lines(KeysFirst[Line]):
    """For a paginator: newest first, each with the `balance` that it left."""

    def __init__(self, user: User) -> None:
        self._history = ledger.wallet_lines(user)
        shown = Line.objects.select_related("transaction__note")
        super().__init__(self._history.order_by("-pk"), shown)

    def __getitem__(self, part: slice) -> list[Line]:
        page: list[Any] = super().__getitem__(part)
        balance = ledger.total(self._history.filter(pk__lte=page[0].pk)) if page else 0
        for line in page:
            line.balance, balance = balance, balance - line.amount
        return page


def rows(user: User) -> Iterator[tuple[object, ...]]:
    """Oldest first, in the order of COLUMNS."""
    balance = 0
    for line in (
        ledger.wallet_lines(user).select_related("transaction__note").order_by("pk").iterator()
    ):
        transaction = line.transaction
        balance += line.amount
        yield (
            timezone.localtime(transaction.created_at).isoformat(" ", "seconds"),
            transaction.pk,
            transaction.get_kind_display(),
            details(transaction),
            as_decimal(line.amount),
            as_decimal(balance),
            currency_code(),
        )

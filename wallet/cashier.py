"""Real money that a cashier takes in or hands out."""

from uuid import UUID

from django.db.transaction import atomic

from accounts.eligibility import check_good_standing
from accounts.models import User
from core.errors import NotAllowedError
from wallet import ledger, withdrawals
from wallet.ledger import Kind
from wallet.models import Transaction
from wallet.rules import check_cashier, check_real_money

METHODS = {"cash": "Cash", "transfer": "Bank transfer"}
REFERENCE = "cashier"


def record(
    user: User, amount: int, *, paid_in: bool, method: str, note: str, token: UUID, by: User
) -> None:
    """Book money that has changed hands. The form's token makes a second submit harmless."""
    check_real_money(amount)
    check_cashier(by, user.pk)
    if user.is_bot:
        raise NotAllowedError("Bots hold no real money.")
    if paid_in:
        check_good_standing(user)
    credit = amount if paid_in else -amount
    ledger.post(
        f"cashier:{token}",
        Kind.DEPOSIT if paid_in else Kind.WITHDRAWAL,
        f"{METHODS[method]}: {note}" if note else METHODS[method],
        [(ledger.outside_account(), -credit), (ledger.player_account(user), credit)],
        reference=REFERENCE,
        by=by,
    )


def is_correctable(transaction: Transaction) -> bool:
    """An event's money is corrected from the event, which keeps its entries and prizes in step."""
    source = transaction.reference.partition(":")[0]
    own_sources = (REFERENCE, withdrawals.SOURCE, "deposit")
    return transaction.kind in (Kind.DEPOSIT, Kind.WITHDRAWAL) and source in own_sources


@atomic
def correct(transaction: Transaction, reason: str, *, by: User) -> None:
    if not is_correctable(transaction):
        raise NotAllowedError(
            "Only deposits and withdrawals are reversed here. Correct an event from its own page."
        )
    for line in transaction.lines.select_related("account"):
        check_cashier(by, line.account.user_id)
    ledger.reverse(transaction, reason, by=by)
    source, _, pk = transaction.reference.partition(":")
    if source == withdrawals.SOURCE:
        withdrawals.undo_payment(int(pk), reason, by=by)

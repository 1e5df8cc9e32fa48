"""Real money that a cashier takes in or hands out."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import Q
from django.db.transaction import atomic

from accounts.eligibility import check_good_standing
from accounts.models import User
from core.errors import NotAllowedError
from wallet import ledger, statements, withdrawals
from wallet.ledger import Kind
from wallet.models import Transaction
from wallet.money import format_money
from wallet.rules import DO_NOT_PAY, DO_NOT_TAKE, already_done, check_cashier, check_real_money

METHODS = {"cash": "Cash", "transfer": "Bank transfer"}
REFERENCE = "cashier"
# In release 0.1.0 the memos of these held what a cashier typed, which cannot be erased.
_SOURCES = (REFERENCE, withdrawals.SOURCE, "deposit")
TYPED_MEMOS = Q(reference__regex=f"^({'|'.join(_SOURCES)})")


# Cash that leaves a wallet may be a prize, which belongs in its event's till. Each of these takes
# the person, the amount, a key, the note and the cashier. It books its part, and gives that sum.
payout_claims: list[Callable[[User, int, str, str, User], int]] = []


@atomic
def record(
    user: User, amount: int, *, paid_in: bool, method: str, note: str, token: UUID, by: User
) -> None:
    """Book money that has changed hands. The form's token tells a second submit from the first."""
    check_real_money(amount)
    check_cashier(by, user.pk)
    if user.is_bot:
        raise NotAllowedError("Bots hold no real money.")
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    key = f"cashier:{token}"
    _check_not_recorded(user, key)
    if paid_in:
        check_good_standing(user)
    else:
        ledger.check_funds({ledger.player_account(user): amount})
        for claim in payout_claims if method == "cash" else ():
            amount -= claim(user, amount, key, note, by)
    credit = amount if paid_in else -amount
    ledger.post(
        key,
        Kind.DEPOSIT if paid_in else Kind.WITHDRAWAL,
        METHODS[method],
        [(ledger.outside_account(), -credit), (ledger.player_account(user), credit)],
        reference=REFERENCE,
        by=by,
        note=note,
    )


def _check_not_recorded(user: User, key: str) -> None:
    lines = list(ledger.wallet_lines(user).filter(transaction__key__startswith=key))
    if lines:
        credit, earlier = sum(line.amount for line in lines), lines[0].transaction
        deed = f"recorded as {format_money(abs(credit))} paid {'in' if credit > 0 else 'out'}"
        advice = (
            f"{DO_NOT_TAKE if credit > 0 else DO_NOT_PAY} For another sum, open this page anew."
        )
        raise already_done(deed, earlier.by, earlier.created_at, advice)


def is_correctable(transaction: Transaction) -> bool:
    """An event's money is corrected from the event, which keeps its entries and prizes in step."""
    own = transaction.reference.startswith(_SOURCES)
    return own and transaction.kind in (Kind.DEPOSIT, Kind.WITHDRAWAL)


def is_of_a_closed_account(transaction: Transaction) -> bool:
    users = (line.account.user for line in transaction.lines.all())
    return any(user and user.closed_at for user in users)


def details(transaction: Transaction) -> str:
    """As staff see them: with nothing that could name somebody who has closed their account."""
    if transaction.reference.startswith(_SOURCES) and is_of_a_closed_account(transaction):
        return "Not shown, since the account is closed"
    return statements.details(transaction)


@atomic
def correct(
    transaction: Transaction, reason: str, *, by: User, despite_closing: bool = False
) -> None:
    if not is_correctable(transaction):
        raise NotAllowedError(
            "Only deposits and withdrawals are reversed here. Correct an event from its own page."
        )
    if not reason.strip():
        raise NotAllowedError("A reversal needs a reason.")
    owners = User.objects.filter(pk__in=transaction.lines.values("account__user"))
    for owner in owners.select_for_update(no_key=True):  # So that none closes meanwhile.
        check_cashier(by, owner.pk)
        if owner.merged_into_id:
            raise NotAllowedError(
                "This wallet has been merged into another. Record the opposite payment there."
            )
        if owner.closed_at and not despite_closing:
            raise NotAllowedError("This account is closed. Confirm that you want to reverse it.")
    if earlier := Transaction.objects.filter(reverses=transaction).first():
        raise already_done("reversed", earlier.by, earlier.created_at, "")
    ledger.reverse(transaction, "Reversed", by=by, note=reason.strip())
    source, _, pk = transaction.reference.partition(":")
    if source == withdrawals.SOURCE:
        withdrawals.undo_payment(int(pk), reason, by=by)

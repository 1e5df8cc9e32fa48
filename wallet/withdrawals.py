"""Withdrawal requests. While one is open, its amount is held outside the wallet."""

from uuid import UUID

from django.db.transaction import atomic

from accounts.models import User
from core import clock
from core.errors import NotAllowedError
from wallet import ledger
from wallet.ledger import KeyReusedError, Kind
from wallet.models import Account, Withdrawal
from wallet.rules import DO_NOT_PAY, already_done, check_cashier, check_real_money

Status = Withdrawal.Status
SOURCE = "withdrawal"
MAX_OPEN = 5


@atomic
def request(user: User, amount: int, instructions: str, token: UUID) -> Withdrawal:
    check_real_money(amount)
    wallet = ledger.player_account(user)
    ledger.lock([wallet])
    if earlier := Withdrawal.objects.filter(token=token).first():
        if (earlier.user_id, earlier.amount) != (user.pk, amount):
            raise KeyReusedError("This form was already sent. Reload the page to ask again.")
        return earlier
    if Withdrawal.objects.filter(user=user, status=Status.OPEN).count() >= MAX_OPEN:
        raise NotAllowedError(f"You can have {MAX_OPEN} requests open at a time.")
    withdrawal = Withdrawal.objects.create(
        user=user, amount=amount, instructions=instructions, token=token
    )
    _move(withdrawal, Kind.HOLD, "Requested", wallet, ledger.held_account(user), user)
    return withdrawal


@atomic
def approve(withdrawal: Withdrawal, note: str, *, by: User) -> None:
    check_cashier(by, withdrawal.user_id)
    _decide(withdrawal, Status.PAID, note, by)
    held = ledger.held_account(withdrawal.user)
    _move(withdrawal, Kind.WITHDRAWAL, "Paid", held, ledger.outside_account(), by)


@atomic
def refuse(withdrawal: Withdrawal, reason: str, *, by: User) -> None:
    check_cashier(by, withdrawal.user_id)
    if not reason.strip():
        raise NotAllowedError("Tell the player why the request is refused.")
    _decide(withdrawal, Status.REFUSED, reason, by)
    _release(withdrawal, "Refused", by)


@atomic
def cancel(withdrawal: Withdrawal) -> None:
    _decide(withdrawal, Status.CANCELLED, "", withdrawal.user)
    _release(withdrawal, "Cancelled", withdrawal.user)


def undo_payment(pk: int, reason: str, *, by: User) -> None:
    """A reversal has put the amount back on hold. Pass it on to the wallet."""
    paid = Withdrawal.objects.filter(pk=pk, status=Status.PAID)
    if paid.update(status=Status.REFUSED, note=reason, decided_by=by, decided_at=clock.now()):
        _release(Withdrawal.objects.get(pk=pk), "Payment reversed", by)


def _decide(withdrawal: Withdrawal, status: Status, note: str, by: User) -> None:
    # Of two cashiers, only one may hear "approved": each would go on to hand over the money.
    still_open = Withdrawal.objects.filter(pk=withdrawal.pk, status=Status.OPEN)
    claimed = still_open.update(status=status, note=note, decided_by=by, decided_at=clock.now())
    withdrawal.refresh_from_db()
    if not claimed:
        assert withdrawal.decided_at is not None
        advice = DO_NOT_PAY if withdrawal.status == Status.PAID else "Do not pay it."
        raise already_done(
            withdrawal.status,
            withdrawal.decided_by,
            withdrawal.decided_at,
            "" if by.pk == withdrawal.user_id else advice,
        )


def _release(withdrawal: Withdrawal, memo: str, by: User) -> None:
    user = withdrawal.user
    _move(
        withdrawal, Kind.RELEASE, memo, ledger.held_account(user), ledger.player_account(user), by
    )


def _move(
    withdrawal: Withdrawal, kind: Kind, memo: str, source: Account, target: Account, by: User
) -> None:
    reference, note = f"{SOURCE}:{withdrawal.pk}", withdrawal.note
    legs = [(source, -withdrawal.amount), (target, withdrawal.amount)]
    ledger.post(f"{reference}:{kind}", kind, memo, legs, reference=reference, by=by, note=note)

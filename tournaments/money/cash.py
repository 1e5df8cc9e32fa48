"""Cash over the desk: add-ons, refunds and prizes. No message here tells a wallet's balance."""

from typing import NamedTuple

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import roster
from tournaments.models import Entry, Event
from tournaments.money import add_ons
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet import ledger
from wallet.models import Account, Line, Transaction
from wallet.money import format_money


class Refund(NamedTuple):
    cash: int
    wallet: int


def refund_of(entry: Entry) -> Refund:
    """Money goes back the way that it came."""
    payments = [entry.payment_id, *entry.add_ons.values_list("payment", flat=True)]
    lines = Line.objects.filter(transaction__pk__in=list(filter(None, payments)))
    return Refund(
        cash=-ledger.total(lines.filter(account__kind=Account.Kind.OUTSIDE)),
        wallet=-ledger.total(lines.filter(account__kind=Account.Kind.PLAYER)),
    )


def sell_add_on(event_id: int, entry_id: int, round_number: int, *, by: User) -> Entry:
    with changing(event_id) as event:
        entry = roster.entered(event, entry_id)
        if entry.add_ons.filter(round_number=round_number).exists():
            return entry
        offer = add_ons.offer(event, entry)
        if offer is None or offer.round_number != round_number:
            raise NotAllowedError("That add-on is not on offer now.")
        try:
            add_ons.buy(event.pk, entry.user, round_number, cashier=by)
        except NotAllowedError:
            raise NotAllowedError(
                "This account cannot buy an add-on. Its owner can sign in to see why."
            ) from None
        detail = f"{offer.round_title}: {offer.chips} chips for {format_money(offer.fee)} in cash."
        log.record(event, by, "Sold an add-on", player=entry.user, detail=detail)
    return entry


def pay_prize(event_id: int, entry_id: int, prize_payment_id: int, *, by: User) -> Entry:
    """The prize is named, so a page from before a correction cannot pay another amount."""
    with changing(event_id) as event:
        entry = roster.entered(event, entry_id)
        if event.status != Event.Status.FINISHED or entry.prize_payment_id != prize_payment_id:
            raise NotAllowedError("This prize has changed. Check the list before you pay.")
        if entry.cash_payout_id:
            return entry
        entry.cash_payout = _hand_over(event, entry, by)
        entry.save(update_fields=["cash_payout"])
        detail = f"{format_money(entry.prize)} for place {entry.place}."
        log.record(event, by, "Paid a prize in cash", player=entry.user, detail=detail)
    return entry


def _hand_over(event: Event, entry: Entry, by: User) -> Transaction | None:
    try:
        return ledger.post(
            f"cash-payout:{entry.prize_payment_id}",
            ledger.Kind.CASH_PAYOUT,
            f"Prize in {event.name}, paid in cash",
            [
                (ledger.player_account(entry.user), -entry.prize),
                (ledger.outside_account(), entry.prize),
            ],
            reference=event.reference,
            by=by,
        )
    except ledger.InsufficientFundsError:
        raise NotAllowedError(
            "Do not pay: this prize has already been spent or withdrawn from the player's wallet."
        ) from None

"""Cash over the desk. It moves in the ledger only here and at a sale, as staff say that it did.

What settles a sum names `seen`, the person's latest transaction when its page was opened. So it is
done once, and never on figures that have changed. No message here tells a wallet's balance.
"""

from django.db.models import Q, QuerySet

from accounts.models import User
from core.errors import AlreadyDoneError, NotAllowedError
from tournaments.models import AddOn, Entry, Event
from tournaments.money import add_ons, owing
from tournaments.money.tenders import WAYS, Tender
from tournaments.running.locking import changing, lock
from tournaments.staff import log
from wallet import ledger
from wallet.ledger import Kind, Leg
from wallet.models import Account, Line, Transaction
from wallet.money import format_money
from wallet.rules import DO_NOT_PAY, DO_NOT_TAKE, already_done

_DEEDS = {
    Kind.CASH_PAYOUT: ("paid", "Do not pay."),
    Kind.CARD_REFUND: ("refunded to their card", "Do not refund or pay."),
    Kind.CASH_TAKEN: ("collected", DO_NOT_TAKE),
    Kind.WRITE_OFF: ("written off", ""),
    Kind.TO_WALLET: ("moved to their wallet", "Do not pay."),
}


def history(entry: Entry) -> QuerySet[Transaction]:
    """This person's transactions in this event, newest first."""
    merged = User.objects.filter(Q(pk=entry.user_id) | Q(merged_into=entry.user_id))
    own = owing.lines(entry.event).filter(account__user__in=merged)
    rows = Transaction.objects.filter(key__in=own.values("transaction"))
    return rows.select_related("by").order_by("-pk")


def latest(entry: Entry) -> int:
    return history(entry).values_list("pk", flat=True).first() or 0


def cash_in(transaction: Transaction) -> int:
    """What it put into the till; negative if it took cash out."""
    return -ledger.total(transaction.lines.filter(account__kind=Account.Kind.OUTSIDE))


def moved(transaction: Transaction) -> int:
    """What it took over the desk, in cash or by card."""
    return -ledger.total(transaction.lines.filter(account__kind__in=ledger.OVER_THE_DESK))


def held_entry(event: Event, entry_id: int, by: User) -> Entry:
    """Of any status, since somebody who has left may still be owed."""
    entry = event.entries.select_related("user").filter(pk=entry_id).first()
    if entry is None:
        raise NotAllowedError("That player is not in this event.")
    if entry.user_id == by.pk:
        raise NotAllowedError("Another cashier must handle your own money.")
    return entry


def _check_unchanged(entry: Entry, seen: int, amount: int, now: int, by: User) -> None:
    last = history(entry).first()
    if last and last.pk != seen and last.kind in _DEEDS and not owing.of(entry).net:
        deed, advice = _DEEDS[Kind(last.kind)]
        # After a double tap, they may well not have handed it over yet.
        own = last.by == by and last.kind == Kind.CASH_PAYOUT
        raise already_done(deed, last.by, last.created_at, DO_NOT_PAY if own else advice)
    if (last.pk if last else 0) != seen or amount != now or not amount:
        raise NotAllowedError("The sum has changed. Do not pay or take anything: look again.")


def _post(
    entry: Entry, kind: Kind, memo: str, legs: list[Leg], by: User, key: str = "", note: str = ""
) -> Transaction:
    key = key or f"cash:{entry.pk}:{latest(entry)}"
    try:
        posted = ledger.post(
            key, kind, memo, legs, reference=entry.event.reference, by=by, note=note
        )
    except ledger.InsufficientFundsError:
        raise NotAllowedError(
            "Do not pay: this prize has already been spent or withdrawn from the player's wallet."
        ) from None
    assert posted is not None
    return posted


def hand_over(
    entry: Entry, *, cash: int, prize: int, by: User, key: str = "", note: str = ""
) -> None:
    """Book that much of each as changing hands. The caller holds the event's lock."""
    net, user = cash + prize, entry.user
    legs = [
        (ledger.owed_account(user), -cash),
        (ledger.player_account(user), -prize),
        (ledger.outside_account(), net),
    ]
    what = "Refund from" if cash > 0 and not prize else "Prize in"
    memo = f"{what} {entry.event.name}, {'paid' if net > 0 else 'returned'} in cash"
    posted = _post(
        entry, Kind.CASH_PAYOUT if net > 0 else Kind.CASH_TAKEN, memo, legs, by, key, note
    )
    if prize and not owing.booked_for(entry).prize:
        entry.cash_payout = posted
        entry.save(update_fields=["cash_payout"])


def settle(event_id: int, entry_id: int, amount: int, seen: int, *, by: User) -> None:
    """Pay the net sum that they are owed; or if `amount` is negative, collect what they owe."""
    with changing(event_id) as event:
        entry = held_entry(event, entry_id, by)
        owed = owing.of(entry)
        _check_unchanged(entry, seen, amount, owed.net, by)
        hand_over(entry, cash=owed.cash, prize=owed.payable_prize, by=by)
        action = "Paid a prize in cash" if owed.payable_prize else "Paid a refund in cash"
        action = action if amount > 0 else "Collected cash"
        place = f" for place {entry.place}" if owed.payable_prize else ""
        detail = f"{format_money(abs(amount))}{place}."
        log.record(event, by, action, player=entry.user, detail=detail)


def due_to_card(entry: Entry) -> int:
    """The part of their refund that they paid by card, and that has not gone back to it."""
    lines = Line.objects.filter(transaction__in=history(entry), account__kind=Account.Kind.CARD)
    still_spent = 0 if entry.event.status == Event.Status.CANCELLED else owing.paid(entry).card
    return max(0, min(owing.booked_for(entry).cash, -ledger.total(lines) - still_spent))


def refund_to_card(entry: Entry, amount: int, by: User) -> None:
    """The caller holds the event's lock."""
    legs = [(ledger.owed_account(entry.user), -amount), (ledger.card_account(), amount)]
    _post(entry, Kind.CARD_REFUND, f"Refund from {entry.event.name}, to the card", legs, by)


def settle_by_card(event_id: int, entry_id: int, amount: int, seen: int, *, by: User) -> None:
    with changing(event_id) as event:
        entry = held_entry(event, entry_id, by)
        _check_unchanged(entry, seen, amount, due_to_card(entry), by)
        refund_to_card(entry, amount, by)
        log.record(event, by, "Refunded to a card", player=entry.user, detail=format_money(amount))


def move_to_wallet(event_id: int, entry_id: int, amount: int, seen: int, *, by: User) -> None:
    """For a refund whose owner will not come back for it."""
    with changing(event_id) as event:
        entry = held_entry(event, entry_id, by)
        _check_unchanged(entry, seen, amount, max(0, owing.booked_for(entry).cash), by)
        user = entry.user
        legs = [(ledger.owed_account(user), -amount), (ledger.player_account(user), amount)]
        _post(entry, Kind.TO_WALLET, f"Refund from {event.name}", legs, by)
        log.record(
            event, by, "Moved a refund to a wallet", player=user, detail=format_money(amount)
        )


def write_off(
    event_id: int, entry_id: int, amount: int, seen: int, reason: str, *, by: User
) -> None:
    """The house bears a debt that cannot be collected (C2)."""
    with changing(event_id) as event:
        entry, reason = held_entry(event, entry_id, by), log.clean_reason(reason)
        _check_unchanged(entry, seen, amount, max(0, -owing.booked_for(entry).cash), by)
        legs = [(ledger.house_account(), -amount), (ledger.owed_account(entry.user), amount)]
        _post(entry, Kind.WRITE_OFF, f"Debt to {event.name} written off", legs, by)
        detail = format_money(amount)
        log.record(event, by, "Wrote off a debt", player=entry.user, detail=detail, reason=reason)


def sell_add_on(
    event_id: int,
    entry_id: int,
    round_number: int,
    *,
    by: User,
    extra: int = 0,
    attempt: int | None = None,
    tender: str = Tender.CASH,
) -> add_ons.Offer:
    with changing(event_id) as event:
        entry = held_entry(event, entry_id, by)
        if bought := add_ons.bought(entry, round_number, extra, attempt):
            raise _already_bought(bought)
        offer = add_ons.offered(event, entry, round_number, extra, attempt)
        try:
            add_ons.buy(event.pk, entry.user, round_number, extra=extra, cashier=by, tender=tender)
        except NotAllowedError:
            raise NotAllowedError(
                f"This account cannot buy {'an extra' if extra else 'an add-on'}. "
                "Its owner can sign in to see why."
            ) from None
        what = offer.name if extra else f"{offer.chips} chips"
        detail = f"{offer.round_title}: {what} for {format_money(offer.fee)} {WAYS[tender].words}."
        action = "Sold an extra" if extra else "Sold an add-on"
        log.record(event, by, action, player=entry.user, detail=detail)
    return offer


def _already_bought(add_on: AddOn) -> NotAllowedError:
    payment = add_on.payment
    if payment is None:
        return AlreadyDoneError(f"They already have this: {add_on.name}.")
    deed = "sold" if payment.by else "bought from their wallet"
    error = already_done(deed, payment.by, payment.created_at, DO_NOT_TAKE)
    return AlreadyDoneError(f"{add_on.name}: {error}") if add_on.entry.event.extras else error


def undoable(entry: Entry) -> Transaction | None:
    """Their latest standing transaction, if it is cash that the desk can still take back."""
    if entry.user.closed_at:  # Its money would go where nobody can reach it.
        return None
    for last in history(entry).filter(reversal=None).select_related("reverses"):
        if last.reverses is None or not moved(last):  # Otherwise it is an earlier undo.
            break
    else:
        return None
    if last.kind in (Kind.CASH_PAYOUT, Kind.CASH_TAKEN, Kind.CARD_REFUND):
        # Not if it was booked to a record that has since been merged into theirs.
        return last if last.lines.filter(account__user=entry.user_id).exists() else None
    add_on = entry.add_ons.filter(payment=last).first()
    return last if add_on and moved(last) and add_ons.is_unplayed(add_on) else None


def undo(event_id: int, entry_id: int, transaction_id: int, reason: str, *, by: User) -> None:
    """Staff say that the cash never changed hands, or has gone back."""
    with changing(event_id) as event:
        entry, reason = held_entry(event, entry_id, by), log.clean_reason(reason)
        if earlier := history(entry).filter(reverses=transaction_id).first():
            raise already_done("undone", earlier.by, earlier.created_at, "Move no cash again.")
        done = undoable(entry)
        if done is None or done.pk != transaction_id:
            raise NotAllowedError("This can no longer be undone, because more has happened since.")
        ledger.reverse(done, f"Undone: {done.memo}", by=by)
        if add_on := entry.add_ons.filter(payment=done).first():
            add_ons.take_back(add_on)
        if owing.booked_for(entry).prize:
            event.entries.filter(pk=entry.pk).update(cash_payout=None)
        detail = f"{done.get_kind_display()} of {format_money(abs(moved(done)))}."
        log.record(event, by, "Undid cash", player=entry.user, detail=detail, reason=reason)


def claim_payout(user: User, amount: int, key: str, note: str, by: User) -> int:
    """Cash paid from a wallet goes first to the prizes that rooms still owe its owner."""
    won = user.entries.filter(prize__gt=0, cash_payout=None).select_related("event")
    rooms = [entry.event_id for entry in won.order_by("event") if entry.event.dealing.has_desk]
    for event_id in rooms:  # All before the wallet, which is always locked after its events.
        lock(event_id)
    left = amount
    for event_id in reversed(rooms):
        with changing(event_id) as event:
            entry = event.entries.get(user=user)
            if part := min(left, owing.of(entry).kept):
                hand_over(entry, cash=0, prize=part, by=by, key=f"{key}:{event_id}", note=note)
                detail = f"{format_money(part)} for place {entry.place}, at the cash desk."
                log.record(event, by, "Paid a prize in cash", player=user, detail=detail)
                left -= part
    return amount - left

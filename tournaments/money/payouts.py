"""Paying prizes from the pool, and taking them back. The caller holds the event's lock."""

from django.db.models import Q

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing, prize_pool
from tournaments.outbox import mail
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Account, Transaction


def pay_out(event: Event, by: User | None = None) -> None:
    """Bring what has been paid into line with the places, by reversal where it differs."""
    due = prize_pool.prizes_due(event)
    field = terms.entered(event).count()
    pool = ledger.pool_account(event.reference)
    top_up = prize_pool.pool(event, field) - field * event.buy_in
    legs = [(ledger.house_account(), -top_up), (pool, top_up)]
    memo = f"Guarantee for {event.name}"
    ledger.post(f"guarantee:{event.pk}", Kind.GUARANTEE, memo, legs, reference=event.reference)
    last_paid = len(prize_pool.shares(event, field))
    concerned = terms.entered(event).filter(Q(place__lte=last_paid) | Q(prize__gt=0))
    changed = [
        one for one in concerned.select_related("user") if one.prize != due.get(one.user_id, 0)
    ]
    had_won = {entry.pk for entry in changed if entry.prize}
    for entry in changed:
        take_back_prize(event, entry, f"Corrected result of {event.name}", by)
    for entry in sorted(changed, key=lambda one: (one.place or 0, one.position)):
        _pay_prize(event, entry, due.get(entry.user_id, 0))
        if entry.prize_payment and entry.pk not in had_won:  # The others hear of a correction.
            mail.queue(mail.PRIZE, [entry], occasion=entry.prize_payment.pk)
    add_ons.refund_unused(event)


def _pay_prize(event: Event, entry: Entry, amount: int) -> None:
    # Counted, because a prize that was taken back can become due again.
    prefix = f"prize:{entry.pk}:"
    earlier = Transaction.objects.filter(reference=event.reference, key__startswith=prefix).count()
    legs = [
        (ledger.pool_account(event.reference), -amount),
        (ledger.player_account(entry.user), amount),
    ]
    entry.prize = amount
    entry.prize_payment = ledger.post(
        f"{prefix}{earlier}", Kind.PRIZE, f"Prize in {event.name}", legs, reference=event.reference
    )
    # They still hold the cash of an earlier prize, so only the difference is theirs to spend.
    if in_hand := min(amount, max(0, -owing.booked_for(entry).cash)):
        memo = f"Prize in {event.name}, already held in cash"
        set_off = _set_off(entry, f"paid:{entry.prize_payment_id}", memo, -in_hand)
        entry.cash_payout = set_off if in_hand == amount else None
    entry.save(update_fields=["prize", "prize_payment", "cash_payout"])


def take_back_prize(event: Event, entry: Entry, reason: str, by: User | None) -> None:
    """From the wallet. What was paid in cash stays in their hands, and they owe it (C1)."""
    revive_debts(event, reason, by, of=entry)
    if entry.prize_payment is None:
        return
    memo = f"Prize in {event.name} that was paid in cash, now owed back"
    _set_off(
        entry, f"back:{entry.prize_payment_id}", memo, entry.prize - owing.booked_for(entry).prize
    )
    try:
        reversal = ledger.reverse(entry.prize_payment, reason, by=by)
    except ledger.InsufficientFundsError:
        raise NotAllowedError(
            f"{entry.user.name} no longer has the prize in their wallet, so it cannot be taken "
            "back. A cashier must first record its return."
        ) from None
    entry.prize, entry.prize_payment, entry.cash_payout = 0, None, None
    entry.save(update_fields=["prize", "prize_payment", "cash_payout"])
    mail.queue(mail.CORRECTED, [entry], occasion=reversal.pk)


def revive_debts(event: Event, reason: str, by: User | None, of: Entry | None = None) -> None:
    """What was written off counts again, or a prize or a refund would be paid on top of it."""
    written_off = owing.lines(event).filter(
        account__kind=Account.Kind.OWED,
        transaction__kind=Kind.WRITE_OFF,
        transaction__reversal=None,
    )
    for line in written_off.filter(account__user=of.user_id) if of else written_off:
        ledger.reverse(line.transaction, reason, by=by)


def _set_off(entry: Entry, key: str, memo: str, to_wallet: int) -> Transaction | None:
    if not to_wallet:
        return None
    legs = [
        (ledger.owed_account(entry.user), -to_wallet),
        (ledger.player_account(entry.user), to_wallet),
    ]
    return ledger.post(f"set-off:{key}", Kind.SET_OFF, memo, legs, reference=entry.event.reference)

"""Paying prizes from the pool, and taking them back. The caller holds the event's lock."""

from django.db.models import Q

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, prize_pool
from tournaments.outbox import mail
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Transaction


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
    for entry in changed:
        take_back_prize(event, entry, f"Corrected result of {event.name}", by)
    for entry in sorted(changed, key=lambda one: (one.place or 0, one.position)):
        _pay_prize(event, entry, due.get(entry.user_id, 0))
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
    entry.save(update_fields=["prize", "prize_payment"])
    if amount:
        mail.queue(mail.PRIZE, [entry], occasion=earlier)


def take_back_prize(event: Event, entry: Entry, reason: str, by: User | None) -> None:
    try:
        for paid in filter(None, (entry.cash_payout, entry.prize_payment)):
            ledger.reverse(paid, reason, by=by)
    except ledger.InsufficientFundsError:
        raise NotAllowedError(
            f"{entry.user.name} no longer has the prize in their wallet, so it cannot be taken "
            "back. A cashier must first record its return."
        ) from None
    entry.prize, entry.prize_payment, entry.cash_payout = 0, None, None
    entry.save(update_fields=["prize", "prize_payment", "cash_payout"])

"""Paying out and cancelling (M2 to M4, M6). The caller holds the event's lock."""

from django.db.models import Q

from accounts.models import User
from bracket.models import Round
from bracket.rounds import progress, results, standings
from core import clock
from core.errors import NotAllowedError
from tables import control
from tables.models import Table
from tournaments.entries import waitlist
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, payments, prizes
from tournaments.outbox import mail
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Transaction

REFUNDS_AT_ONCE = 100


def prizes_due(event: Event) -> dict[int, int]:
    """By user id, from the stored places. Those who are still in count as sharing first."""
    field = terms.entered(event).count()
    winners = list(
        event.bracket.entrants.filter(may_win=True).order_by("number").values_list("user", "place")
    )
    places = [place or 1 for _, place in winners]
    amounts = prizes.prizes(terms.pool(event, field), terms.shares(event, field), places)
    return {user: amount for (user, _), amount in zip(winners, amounts, strict=True) if amount}


def finish(event: Event) -> None:
    standings.store(event.bracket, final=True)
    if standings.has_a_winner(event.bracket):
        pay_out(event)
    else:
        cancel(event, "No finalist came.")


def pay_out(event: Event, by: User | None = None) -> None:
    """Bring what has been paid into line with the places, by reversal where it differs."""
    due = prizes_due(event)
    field = terms.entered(event).count()
    pool = ledger.pool_account(event.reference)
    top_up = terms.pool(event, field) - field * event.buy_in
    legs = [(ledger.house_account(), -top_up), (pool, top_up)]
    memo = f"Guarantee for {event.name}"
    ledger.post(f"guarantee:{event.pk}", Kind.GUARANTEE, memo, legs, reference=event.reference)
    _copy_places(event)
    last_paid = len(terms.shares(event, field))
    concerned = terms.entered(event).filter(Q(place__lte=last_paid) | Q(prize__gt=0))
    changed = [
        one for one in concerned.select_related("user") if one.prize != due.get(one.user_id, 0)
    ]
    for entry in changed:
        take_back_prize(event, entry, f"Corrected result of {event.name}", by)
    for entry in sorted(changed, key=lambda one: (one.place or 0, one.position)):
        _pay_prize(event, entry, due.get(entry.user_id, 0))
    add_ons.refund_unused(event)
    event.status, event.ended_at = Event.Status.FINISHED, event.ended_at or clock.now()


def _copy_places(event: Event) -> None:
    for place in event.bracket.entrants.values_list("place", flat=True).distinct():
        users = event.bracket.entrants.filter(place=place).values("user")
        terms.entered(event).filter(user__in=users).update(place=place)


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


def open_tables(event: Event) -> list[int]:
    statuses = [Table.Status.GATHERING, Table.Status.PLAYING]
    tables = Table.objects.filter(match__round__bracket=event.bracket, status__in=statuses)
    return list(tables.order_by("pk").values_list("pk", flat=True))


def cancel(event: Event, reason: str, by: User | None = None) -> None:
    if event.has_ended:
        return
    for table_id in open_tables(event):
        control.abandon(table_id)
    refund_a_batch(event, by)
    # A reopened event may have had its guarantee paid in.
    if top_up := Transaction.objects.filter(key=f"guarantee:{event.pk}").first():
        ledger.reverse(top_up, f"{event.name} was cancelled", by=by)
    told = event.entries.filter(status__in=Entry.ACTIVE).select_related("user")
    mail.queue(mail.CANCELLED, told)
    waitlist.dissolve(event)
    event.bracket.entrants.update(place=None)
    event.status, event.ended_at, event.end_reason = Event.Status.CANCELLED, clock.now(), reason
    event.paused_at = None


def refund_a_batch(event: Event, by: User | None = None) -> None:
    """The sweep does the rest, so that a large event's refunds never hold up the whole site."""
    owed = terms.unrefunded(event).select_related("payment").order_by("position")
    for entry in owed[:REFUNDS_AT_ONCE]:
        payments.refund(entry, f"{event.name} was cancelled", by)


def may_share_pool(event: Event) -> bool:
    ended = event.bracket.rounds.filter(status=Round.Status.FINISHED)
    return event.status == Event.Status.RUNNING and ended.exists()


def share_pool(event: Event, reason: str, by: User | None = None) -> None:
    """Stop play, with all who are still in sharing first place."""
    if not may_share_pool(event):
        raise NotAllowedError("The pool can be shared only while playing, once a round has ended.")
    for table_id in open_tables(event):
        control.abandon(table_id)
    if round_ := progress.current_round(event.bracket):
        results.claim_finished(round_)
        standings.mark_those_still_in(round_)
    standings.store(event.bracket, final=True)
    if not event.bracket.entrants.filter(may_win=True).exists():
        raise NotAllowedError("Nobody has played a hand, so refund the entries instead.")
    event.end_reason, event.paused_at = reason, None
    pay_out(event, by)

"""Finishing, cancelling, stopping and reopening an event. The caller holds the event's lock."""

from accounts.models import User
from bracket.models import Round
from bracket.rounds import progress, results, standings
from core.errors import NotAllowedError
from tables import control
from tables.models import Table
from tournaments.entries import waitlist
from tournaments.models import Entry, Event
from tournaments.money import payments, payouts
from tournaments.outbox import mail
from tournaments.running import places
from tournaments.running.status import transition
from wallet import ledger
from wallet.models import Transaction

REFUNDS_AT_ONCE = 100


def finish(event: Event) -> None:
    if standings.has_a_winner(event.bracket, places.store(event, final=True)):
        payouts.pay_out(event)
        transition(event, Event.Status.FINISHED)
    else:
        cancel(event, "No finalist came.")


def open_tables(event: Event) -> list[int]:
    statuses = [Table.Status.GATHERING, Table.Status.PLAYING]
    tables = Table.objects.filter(match__round__bracket=event.bracket, status__in=statuses)
    return list(tables.order_by("pk").values_list("pk", flat=True))


def cancel(event: Event, reason: str, by: User | None = None) -> None:
    if event.has_ended:
        return
    for table_id in open_tables(event):
        control.abandon(table_id)
    payouts.revive_debts(event, f"{event.name} was cancelled", by)
    refund_a_batch(event, by)
    # A reopened event may have had its guarantee paid in.
    if top_up := Transaction.objects.filter(key=f"guarantee:{event.pk}").first():
        ledger.reverse(top_up, f"{event.name} was cancelled", by=by)
    told = event.entries.filter(status__in=Entry.ACTIVE).select_related("user")
    mail.queue(mail.CANCELLED, told)
    waitlist.dissolve(event)
    event.entries.exclude(place=None).update(place=None)
    event.end_reason = reason
    transition(event, Event.Status.CANCELLED)


def refund_a_batch(event: Event, by: User | None = None) -> None:
    """The sweep does the rest, so that a large event's refunds never hold up the whole site."""
    owed = payments.unrefunded(event).select_related("payment", "user").order_by("position")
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
    if not standings.anybody_may_win(places.store(event, final=True)):
        raise NotAllowedError("Nobody has played a hand, so refund the entries instead.")
    payouts.pay_out(event, by)
    event.end_reason = reason
    transition(event, Event.Status.FINISHED)


def settle_again(event: Event, by: User) -> None:
    """Places, and a finished event's prizes, after one of its results has changed."""
    if not event.has_ended:
        places.store(event, final=False)
        return
    if event.dealing.uses_score_sheets and (stopped_in := progress.current_round(event.bracket)):
        # The pool was shared, and who was still in by then may have changed.
        event.bracket.entrants.update(shares_first=False)
        standings.mark_those_still_in(stopped_in)
    if not standings.anybody_may_win(places.store(event, final=True)):
        raise NotAllowedError("That would leave nobody who may win the pool.")
    payouts.pay_out(event, by)


def reopen(event: Event, reason: str, by: User) -> None:
    """Take the prizes back into the pool, so that play can go on."""
    if event.end_reason:
        raise NotAllowedError("Play was stopped and the pool shared, so it cannot be reopened.")
    for entry in event.entries.filter(prize__gt=0).select_related("user"):
        payouts.take_back_prize(event, entry, reason, by)
    transition(event, Event.Status.RUNNING)

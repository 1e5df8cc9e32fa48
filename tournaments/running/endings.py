"""Finishing, cancelling, stopping and reopening an event. The caller holds the event's lock."""

from collections.abc import Iterator
from functools import partial

from accounts.models import User
from bracket.models import Berth, Entrant, Round
from bracket.rounds import progress, results, standings
from core import bulk
from core.errors import NotAllowedError
from tournaments.entries import seat_holders
from tournaments.events import targets
from tournaments.models import Entry, Event
from tournaments.money import house, items, payouts, refunds, won_seats
from tournaments.outbox import mail
from tournaments.outbox.webhooks import news
from tournaments.running import chores, places
from tournaments.running.status import transition
from tournaments.seasons import finals

Chore = Event.Chore
NOBODY_PLAYED = "Nobody has played a hand, so refund the entries instead."


def finish(event: Event) -> None:
    chores.add(event, Chore.PAYOUT)


def cancel(event: Event, reason: str, by: User | None = None) -> None:
    if event.has_ended:
        return
    payouts.revive_debts(event, f"{event.name} was cancelled", by)
    event.end_reason, event.on_sale = reason, False
    transition(event, Event.Status.CANCELLED)
    news.tell(event, "event.cancelled", [{}])
    chores.drop(event, Chore.DRAW, Chore.SEATING, Chore.PLACES, Chore.PAYOUT, Chore.REMINDERS)
    chores.add(event, Chore.TABLES, Chore.REFUNDS, Chore.CANCELLATION, Chore.WAITLIST, by=by)


@chores.plans(Chore.REFUNDS)
def _refunding(event: Event, by: User | None) -> Iterator[chores.Batch]:
    if targets.slugs(event):  # Its payout may have got stuck after they were given.
        yield chores.batch(won_seats.award, won_seats.won_in(event), [], by)
    yield from refunds.of_event(event, f"{event.name} was cancelled", by)
    yield _after_the_end


@chores.plans(Chore.CANCELLATION)
def _calling_off(event: Event, by: User | None) -> Iterator[chores.Batch]:
    for told in bulk.batches(mail.addressed(event.entries.filter(status__in=Entry.ACTIVE))):
        yield chores.batch(mail.queue_for, mail.CANCELLED, told)
    for placed in bulk.batches(bulk.keys(event.entries.exclude(place=None))):
        yield chores.batch(Entry.objects.filter(pk__in=placed).update, place=None)


def may_share_pool(event: Event) -> bool:
    ended = event.bracket.rounds.filter(status=Round.Status.FINISHED)
    return event.status == Event.Status.RUNNING and not event.is_paying_out and ended.exists()


def check_may_share_pool(event: Event) -> None:
    if not may_share_pool(event):
        raise NotAllowedError("The pool can be shared only while playing, once a round has ended.")
    chores.check_done(event, Chore.SEATING)
    # A small event finds this out for itself, and counts the tables that are playing too.
    played = Berth.objects.filter(round__bracket=event.bracket_id, came=True)
    if not chores.is_small(event) and not played.filter(entrant__disqualified=False).exists():
        raise NotAllowedError(NOBODY_PLAYED)


def share_pool(event: Event, reason: str, by: User | None = None) -> None:
    check_may_share_pool(event)
    stop_play(event, reason, by)


def stop_play(event: Event, reason: str, by: User | None) -> None:
    """All who are still in share first place."""
    event.end_reason = reason
    chores.drop(event, Chore.DRAW, Chore.PLACES)
    chores.add(event, Chore.TABLES, Chore.PAYOUT, by=by)


def settle_again(event: Event, by: User) -> None:
    """Places, and a finished event's prizes, after one of its results has changed."""
    if event.has_ended:  # In one go, since a prize that cannot be taken back must stop it all.
        chores.add(event, Chore.PAYOUT, by=by, at_once=True)
    else:
        chores.add(event, Chore.PLACES)


@chores.plans(Chore.PAYOUT)
def _settling(event: Event, by: User | None) -> Iterator[chores.Batch]:
    yield _lock_seats
    if stopped_in := progress.current_round(event.bracket):
        yield from _marking_those_still_in(event, stopped_in)
    worked_out = standings.work_out(event.bracket, final=True)
    yield from places.storing(event, worked_out)
    if event.has_ended or event.end_reason:
        if not standings.anybody_may_win(worked_out):
            no_winner = "That would leave nobody who may win the pool."
            raise NotAllowedError(no_winner if event.has_ended else NOBODY_PLAYED)
    elif not standings.has_a_winner(event.bracket, worked_out):
        yield partial(cancel, reason="No finalist came.")
        return
    yield from payouts.paying_out(event, by)
    yield _mark_finished


def _marking_those_still_in(event: Event, round_: Round) -> Iterator[chores.Batch]:
    """Once a prize rests on that, only a corrected score sheet changes it."""
    paid = event.has_ended or event.entries.filter(prize__gt=0).exists()
    if paid and not (event.has_ended and event.dealing.uses_score_sheets):
        return
    for found in results.read(round_):
        yield chores.batch(results.claim, round_, found)
    for rows in standings.read_abandoned(round_):
        yield chores.batch(standings.note_abandoned, rows)
    still_in = standings.still_in(round_)
    marked = set(bulk.keys(event.bracket.entrants.filter(shares_first=True)))
    for some in bulk.batches([(pk, pk in still_in) for pk in sorted(still_in ^ marked)]):
        yield chores.batch(bulk.update, Entrant, ["shares_first"], some)


def _mark_finished(event: Event) -> None:
    chores.drop(event, Chore.PAYOUT)  # With the status, so that no page sees one without the other.
    if not event.has_ended:
        transition(event, Event.Status.FINISHED)
    news.finished(event)
    _after_the_end(event)


def _after_the_end(event: Event) -> None:
    seat_holders.close(event)
    if event.season_id:
        event.save(update_fields=["status", "ended_at"])  # The season reads it from the row.
        finals.follow(event.season_id)


def _lock_seats(event: Event) -> None:
    """Before a prize is taken from any wallet, which is the order that `won_seats.lock` needs."""
    if event.has_seat_holders or event.season_id or targets.slugs(event):
        won_seats.lock()


def reopen(event: Event, reason: str, by: User) -> None:
    """Take the prizes back into the pool, so that play can go on."""
    if event.end_reason:
        raise NotAllowedError("Play was stopped and the prizes shared, so it cannot be reopened.")
    _lock_seats(event)
    for entry in event.entries.filter(prize__gt=0).select_related("user"):
        payouts.take_back_prize(event, entry, reason, by)
    house.pay_in(event, house.part_booked(event)._replace(surplus=0), by)
    items.award(event, items.Due([], [], []))
    if targets.slugs(event):
        won_seats.award(won_seats.won_in(event), [], by)
    transition(event, Event.Status.RUNNING)
    news.tell(event, "event.reopened", [{}])

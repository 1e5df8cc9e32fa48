"""A running event's steps: taking in results, ending a round, the draw and the seating."""

from collections.abc import Iterator, Sequence
from functools import partial

from accounts.models import User
from bracket import steps
from bracket.in_person import reseating
from bracket.models import Round
from bracket.rounds import draws, progress, results, seating
from core import bulk
from tables import control
from tournaments.models import Event
from tournaments.money import add_ons
from tournaments.running import chores, endings
from tournaments.running.locking import changing

Chore = Event.Chore


def take_in_results(event_id: int) -> Event | None:
    """They are worked out before the lock is taken. Returns the event, if there were any."""
    seen = Event.objects.select_related("bracket").get(pk=event_id)
    round_ = progress.current_round(seen.bracket) if seen.status == Event.Status.RUNNING else None
    latest = None
    for found in results.read(round_) if round_ else ():
        with changing(event_id) as event:
            if event.revision != seen.revision:
                return None
            results.claim(found)
        latest = event
    return latest


def play_on(event: Event) -> bool:
    """Take the next step if it is due, and say whether there was one."""
    round_ = progress.current_round(event.bracket)
    if round_ is None:
        endings.finish(event)
    elif round_.status == Round.Status.PLAYING:
        return steps.end_round(round_, event.break_seconds)
    elif not steps.break_is_over(round_):
        return False
    elif progress.pending_draw(round_):
        chores.add(event, Chore.DRAW)
    elif round_.is_seated:  # Its draw was held again after a corrected result.
        reseating.reseat(round_, add_ons.chips_bought(event, round_))
        chores.add(event, Chore.PLACES)
    else:  # After any round but the first, those left without a seat are surely out.
        chores.add(event, Chore.SEATING, *[Chore.PLACES] * (round_.number > 1))
    return True


def _still_due(event: Event, round_: Round) -> bool:
    """An order may have put the step off since it was asked for."""
    return not event.paused_at and steps.break_is_over(round_)


@chores.plans(Chore.DRAW)
def _drawing(event: Event, by: User | None) -> Iterator[chores.Batch]:
    round_ = progress.current_round(event.bracket)
    if round_ and _still_due(event, round_) and (draw := progress.pending_draw(round_)):
        held = draws.holders(draw)
        yield chores.batch(steps.hold_draw, draw, held, draws.drawn_from_seed(draw, held))


@chores.plans(Chore.SEATING)
def _seating(event: Event, by: User | None) -> Iterator[chores.Batch]:
    """Once it has begun it is finished, even in a pause, so that no round stays half seated."""
    round_ = progress.current_round(event.bracket)
    if round_ and round_.status == Round.Status.SEATING:
        field = seating.field_as_drawn(round_)
    elif round_ and _still_due(event, round_):
        field = seating.field_of(round_)
        yield chores.batch(seating.begin, round_, seating.in_order(field))
    else:
        return
    tables = seating.tables_to_store(round_, field)
    for some in bulk.batches(tables, players_each=round_.table_rules.table_size):
        yield partial(_seat, round_, some)
    yield chores.batch(seating.finish, round_)


def _seat(round_: Round, tables: Sequence[seating.DrawnTable], event: Event) -> None:
    entrants = [one.entrant_id for table in tables for one in table.players]
    opened = seating.seat(round_, tables, add_ons.chips_bought(event, round_, entrants))
    if event.paused_at:
        control.pause_all(opened, control.Pause.EVENT)

"""A running event's steps: taking in results, ending a round, the draw and the seating."""

from collections.abc import Iterator, Sequence
from functools import partial

from accounts.models import User
from bracket import steps
from bracket.in_person import reseating
from bracket.models import Round, Session
from bracket.rounds import draws, field, progress, results, seating, sessions
from core import bulk, clock
from tables import control
from tournaments.entries import attempts
from tournaments.models import Event
from tournaments.money import add_ons
from tournaments.running import agenda, chores, endings, sales
from tournaments.running.agenda import What
from tournaments.running.locking import changing

Chore = Event.Chore


def take_in_results(event_id: int) -> Event | None:
    """They are worked out before the lock is taken. Returns the event, if there were any."""
    seen = Event.objects.select_related("bracket").get(pk=event_id)
    round_ = progress.current_round(seen.bracket) if seen.status == Event.Status.RUNNING else None
    latest = None
    if round_ is None:
        return None
    for found in results.read(round_):
        with changing(event_id) as event:
            if event.revision != seen.revision:
                return None
            results.claim(round_, found)
            attempts.refund_needless(event)
        latest = event
    return latest


def play_on(event: Event) -> bool:
    """Take the next step if it is due, and say whether there was one."""
    step = agenda.next_step(event)
    if step is None or step.at > clock.now():
        return False
    _, what, round_, due = step
    if round_ is None:
        endings.finish(event)
    elif what is What.SEAT_SESSIONS:
        sales.seat(event, *due)
    elif what is What.OPEN_SESSIONS:
        for session in due:
            start_session(event, session)
    elif what is What.END_SALES:
        sales.end(event)
    elif what is What.END_ROUND:
        _end_round(event, round_)
    else:
        _end_break(event, round_)
    return True


def start_session(event: Event, session: Session) -> None:
    opened = sessions.start(session, add_ons.purchases(event, session.of_round))
    if event.paused_at:
        control.pause_all(opened, control.Pause.EVENT)


def _end_round(event: Event, round_: Round) -> None:
    if round_.is_sold:
        sales.close(event, round_)
    if steps.play_off_tie(round_):
        chores.add(event, Chore.SEATING)
    else:
        steps.end_round(round_, event.break_seconds)


def _end_break(event: Event, round_: Round) -> None:
    if round_.is_sold:  # Its sessions are seated one by one.
        round_.status = Round.Status.PLAYING
        round_.save(update_fields=["status"])
    elif progress.pending_draw(round_):
        chores.add(event, Chore.DRAW)
    elif round_.is_seated:  # Its draw was held again after a corrected result.
        reseating.reseat(round_, add_ons.purchases(event, round_))
        chores.add(event, Chore.PLACES)
    else:  # After any round but the first, those left without a seat are surely out.
        chores.add(event, Chore.SEATING, *[Chore.PLACES] * (round_.number > 1))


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
    if round_ is None:
        return
    coming: dict[int, field.Newcomer] = {}
    if not round_.is_sold and _still_due(event, round_):
        coming, in_turn = field.of_round(round_), list(round_.sessions.all())
        arrivals, lots = field.allot(in_turn, coming)
        allotment = field.Allotment(arrivals, lots + field.best_stacks(round_))
        yield chores.batch(seating.begin_round, round_, in_turn, allotment)
    for session in list(round_.sessions.filter(status=Session.Status.SEATING)):
        is_whole = coming and round_.session_count == 1
        tables = seating.tables_to_store(session, coming if is_whole else field.as_drawn(session))
        opening = sessions.opens_as_seated(session)
        for some in bulk.batches(tables, players_each=round_.table_rules.table_size):
            yield partial(_seat, session, some, opening=opening)
        yield (
            partial(start_session, session=session)
            if opening
            else chores.batch(seating.finish, session)
        )
    yield chores.batch(seating.finish_round, round_)


def _seat(
    session: Session, tables: Sequence[seating.DrawnTable], event: Event, *, opening: bool
) -> None:
    entrants = [one.entrant_id for table in tables for one in table.players]
    bought = add_ons.purchases(event, session.of_round, entrants)
    opened = seating.seat(session, tables, bought, opening=opening)
    if event.paused_at:
        control.pause_all(opened, control.Pause.EVENT)

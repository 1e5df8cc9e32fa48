"""What a running event does next by itself, and when. `running.rounds` does it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from django.db.models import Count

from bracket.models import Entrant, Round, Session
from bracket.rounds import progress, sessions
from core import clock
from tournaments.events import structure, terms
from tournaments.models import Event

Status = Session.Status
HEATS_AT_ONCE = 25  # in one transaction


class What(Enum):
    END_BREAK = auto()
    SEAT_SESSIONS = auto()
    OPEN_SESSIONS = auto()
    END_SALES = auto()
    END_ROUND = auto()
    PAY_OUT = auto()


class Step(NamedTuple):
    at: datetime
    what: What
    round: Round | None = None
    sessions: Sequence[Session] = ()


def next_step(event: Event) -> Step | None:
    """None while it waits for its tables, or for the director."""
    round_ = progress.current_round(event.bracket)
    if round_ is None:
        return Step(clock.now(), What.PAY_OUT)
    if round_.status == Round.Status.NEXT:
        due = progress.next_due(round_)
        return Step(due, What.END_BREAK, round_) if due else None
    if round_.status != Round.Status.PLAYING:
        return None
    return min(_in_play(event, round_), key=lambda step: step.at, default=None)


def _in_play(event: Event, round_: Round) -> Iterator[Step]:
    now, waiting = clock.now(), players_waiting(event, round_) if round_.is_sold else {}
    if event.on_sale and (cut_off := _cut_off(event, round_, waiting)):
        yield Step(cut_off, What.END_SALES, round_)
    if step := _seating(event, round_, waiting) if waiting else None:
        yield step
    takes_turns = event.dealing.runs_by_the_clock and (round_.has_sessions or round_.leaders)
    if takes_turns and (called := sessions.called(round_)):
        yield Step(now, What.OPEN_SESSIONS, round_, called)
    is_all_seated = not (event.on_sale or any(waiting.values()))
    is_played = is_all_seated and not round_.matches.filter(finished=False).exists()
    if is_played and not (waiting and first_awaited(round_)):
        yield Step(now, What.END_ROUND, round_)


def players_waiting(event: Event, round_: Round) -> dict[Session, int]:
    """Its sessions that are not seated, in order, each with how many are here for it."""
    waiting = list(round_.sessions.filter(status=Status.WAITING))
    entrants = Entrant.objects.filter(session__in=waiting, disqualified=False, withdrawn=False)
    here = event.dealing.present(entrants).values_list("session").annotate(players=Count("pk"))
    counts = dict(here.order_by())
    return {session: counts.get(session.pk, 0) for session in waiting}


def first_awaited(round_: Round) -> Session | None:
    """A session that was sold to people who may yet check in. Only the director passes it over."""
    booked = {"entrants__disqualified": False, "entrants__withdrawn": False}
    return round_.sessions.filter(status=Status.WAITING, **booked).first()


def more_may_come(event: Event) -> bool:
    """To the heats: by a sale, or in a room that is sold out, by checking in."""
    if not event.on_sale:
        return False
    if not event.capacity or terms.attempts_sold(event) < terms.capacity(event):
        return True
    absent = terms.entrants(event).filter(checked_in=False, disqualified=False, withdrawn=False)
    return event.dealing.has_desk and absent.exists()


def _cut_off(event: Event, round_: Round, waiting: dict[Session, int]) -> datetime | None:
    if structure.fixed_sessions(event) and not waiting:
        # With a time of its own, it is left open for as long as an empty seat can be taken.
        undealt = round_.sessions.filter(status=Status.SEATED, matches__finished=False)
        if event.sales_end_at is None or not undealt.exists():
            return clock.now()
    elif not (any(waiting.values()) or more_may_come(event)):
        return clock.now()
    return event.sales_end_at


def _seating(event: Event, round_: Round, waiting: dict[Session, int]) -> Step | None:
    now = clock.now()
    if structure.has_heats(event):
        least = round_.table_rules.table_size if more_may_come(event) else 1
        full = [one for one, players in waiting.items() if players >= least][:HEATS_AT_ONCE]
        if full and event.tables_at_once:
            del full[max(0, event.tables_at_once - len(sessions.spots_in_use(round_))) :]
        return Step(now, What.SEAT_SESSIONS, round_, full) if full else None
    session = next((one for one, players in waiting.items() if players or event.on_sale), None)
    if session is None or session.starts_at is None:
        return None
    if not event.dealing.runs_by_the_clock:  # The start of the event is the order for the first.
        is_first = session.number == 1 and session.starts_at == event.starts_at
        return (
            Step(now, What.SEAT_SESSIONS, round_, [session])
            if is_first and waiting[session]
            else None
        )
    if event.tables_at_once and round_.matches.filter(finished=False).exists():
        return None
    return Step(session.starts_at, What.SEAT_SESSIONS, round_, [session])

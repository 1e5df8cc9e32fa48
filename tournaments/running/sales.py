"""A first round that is played while it is sold: seating its sessions, and the cut-off (E1, E4)."""

from datetime import timedelta

from django.db.models import F

from accounts.models import User
from blackjack.wording import counted
from bracket.models import Entrant, Round, Session
from bracket.planning import plans
from bracket.rounds import field, seat_cards, seating, sessions
from core import clock
from core.errors import NotAllowedError
from tournaments.entries import attempts, placing, reservations
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.money import prize_pool
from tournaments.running import agenda, chores, endings, planning
from tournaments.staff import log


def begin(event: Event) -> None:
    """As the event starts. The first round's terms are settled here, for the advertised field."""
    event.opened_for, event.on_sale = terms.advertised_field(event), True
    if event.sales_minutes is not None:
        start = max(clock.now(), event.starts_at or clock.now())
        event.sales_end_at = start + timedelta(minutes=event.sales_minutes)
    placing.set_times(event)


def put_off(event: Event, length: timedelta) -> None:
    """Every fixed session that is still to come, and the cut-off."""
    placing.waiting_sessions(event).update(starts_at=F("starts_at") + length)
    if event.on_sale and event.sales_end_at:
        event.sales_end_at += length


def seat(event: Event, *due: Session) -> None:
    """With those who are here. The others have missed their session."""
    attempts.refund_needless(event)
    if structure.fixed_sessions(event):
        unpaid = reservations.of_event(event).filter(entrant__session__in=due)
        if reservations.lapse(event, unpaid):
            for session in due:
                session.refresh_from_db()
    if event.on_sale and structure.has_heats(event) and not agenda.more_may_come(event):
        placing.even_out_last_heats(event)  # It is sold out, so no cut-off will come in time.
    if structure.fixed_sessions(event):  # One that nobody picked has gone by, and sells no more.
        for empty in placing.waiting_sessions(event).filter(
            number__lt=due[0].number, entrants=None
        ):
            sessions.mark_started(empty)
    placing.place(event, [entrant for session in due for entrant in _draw_lots(event, session)])
    chores.add(event, Event.Chore.SEATING)
    planning.follow_sales(event)


def _draw_lots(event: Event, session: Session) -> list[Entrant]:
    """Gives those who are left over for the next heat."""
    round_ = session.of_round
    size = round_.table_rules.table_size
    players = list(placing.ready(event, session.entrants.all()).order_by("attempts", "number"))
    session.entrants.exclude(pk__in=placing.ready(event, session.entrants.all())).update(
        session=None, card=None
    )
    if not players:
        sessions.mark_started(session)
        return []
    later: list[Entrant] = []
    if structure.has_heats(event):
        if not (spot := sessions.free_spot(round_, session.first_spot)):
            raise NotAllowedError("Every table is in use.")
        session.first_spot = spot
        if len(players) > size and agenda.more_may_come(event):  # Only whole tables start.
            whole = len(players) // size * size
            players, later = players[:whole], players[whole:]
    if event.dealing.has_desk:
        seat_cards.Drawing(session, size).settle(players)
    session.table_count = plans.table_count(len(players), size)
    Entrant.objects.filter(pk__in=[one.pk for one in later]).update(session=None)
    seating.begin([session], field.allot([session], field.newcomers(session.entrants.all())))
    return later


def end(event: Event, by: User | None = None) -> None:
    """The later rounds and the prizes are fixed, from the real numbers."""
    reservations.lapse(event, reservations.of_event(event))
    event.on_sale, event.sales_end_at = False, clock.now()
    attempts.refund_needless(event)
    least, people = terms.least_field(event), terms.entered(event).count()
    if people < least:
        endings.cancel(event, f"It needed {least} players, and {people} had entered.", by)
        return
    if structure.has_heats(event):
        placing.even_out_last_heats(event)
    lock_prizes(event)
    planning.follow_sales(event)
    if by is None:
        sold = counted(terms.attempts_sold(event), "attempt")
        log.record(event, None, "Sales ended", detail=f"{sold} by {counted(people, 'player')}.")


def lock_prizes(event: Event) -> None:
    paid = prize_pool.priced_places(event, terms.attempts_sold(event))
    event.locked_prizes = list(map(list, paid))


def close(event: Event, round_: Round) -> None:
    """As the first round ends. Whoever still has a session did not come to it."""
    Entrant.objects.filter(session__in=placing.waiting_sessions(event)).update(
        session=None, card=None
    )
    if round_.matches.exists():  # Otherwise one is kept, since a round's lots use its seed.
        round_.sessions.filter(matches=None).delete()
    planning.follow_sales(event)
    round_.refresh_from_db()

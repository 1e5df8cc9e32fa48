"""Which session of the first round each attempt waits for (E1, E3). The caller holds the lock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Max, Q, QuerySet

from bracket.models import Entrant, Round, SeatCard, Session
from bracket.planning import plans
from bracket.rounds import seat_cards, sessions
from core import bulk
from core.errors import NotAllowedError
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.money import add_ons

Status, For = Session.Status, Session.For


class NoRoomError(NotAllowedError):
    pass


@dataclass
class Opening:
    """A session that has not been dealt."""

    session: Session
    taken: int
    free: int
    groups: set[int] = field(default_factory=set)  # the keep-apart groups in it

    def is_for(self, *, first: bool) -> bool:
        return self.session.kept_for != (For.REENTRIES if first else For.FIRST_ATTEMPTS)


def waiting_sessions(event: Event) -> QuerySet[Session]:
    return sessions.of_first_round(event.bracket_id).filter(status=Status.WAITING)


def ready(event: Event, entrants: QuerySet[Entrant]) -> QuerySet[Entrant]:
    """Those of them who would be seated now."""
    return event.dealing.present(entrants.filter(disqualified=False, withdrawn=False))


def openings(event: Event) -> list[Opening]:
    """In order. In a room, a session that is seated still has the empty seats of its tables."""
    undealt = (Status.WAITING, Status.SEATED) if event.dealing.has_desk else (Status.WAITING,)
    found = sessions.of_first_round(event.bracket_id).filter(status__in=undealt)
    counted = list(found.annotate(taken=Count("entrants")).order_by("number"))
    seats, size = structure.session_seats(event), structure.first_rules(event).table_size
    empty: Counter[int] = Counter()
    for match, free in sessions.with_empty_seats(counted, size):
        empty[match.session_id] += free
    return [
        Opening(one, one.taken, empty[one.pk] if one.is_seated else seats - one.taken)
        for one in counted
    ]


def room(event: Event, *, first: bool) -> int:
    """For so many more attempts of that kind."""
    if not structure.fixed_sessions(event):
        return plans.MAX_ENTRANTS
    return sum(one.free for one in openings(event) if one.is_for(first=first))


def new_session(event: Event) -> Session:
    first = Session.objects.filter(Q(round=None) | Q(round__number=1), bracket=event.bracket_id)
    number = 1 + (first.aggregate(last=Max("number"))["last"] or 0)
    session = Session(
        bracket_id=event.bracket_id,
        round=Round.objects.filter(bracket=event.bracket_id, number=1).first(),
        number=number,
        table_count=structure.planned_tables(event),
    )
    if number == 1:
        session.seed = event.bracket.seed
    if structure.has_heats(event):  # They take the room's tables in turn.
        session.first_spot = (number - 1) % (event.tables_at_once or 1) + 1
    session.save()
    return session


def set_times(event: Event) -> None:
    """Before the start, from the event's own."""
    fixed = structure.fixed_sessions(event)
    for session, (after_start, kept_for) in zip(waiting_sessions(event), fixed, strict=False):
        assert event.starts_at is not None
        session.starts_at, session.kept_for = event.starts_at + after_start, kept_for
        session.save(update_fields=["starts_at", "kept_for"])


def lay_out(event: Event) -> None:
    """Before the start: make its sessions afresh, and place everybody again.

    Those who have picked a session keep it, if it is still there and has room.
    """
    entrants = terms.entrants(event).order_by("entry__position")
    picked = dict(entrants.exclude(session=None).values_list("pk", "session__number"))
    first = sessions.of_first_round(event.bracket_id)
    SeatCard.objects.filter(session__bracket=event.bracket_id).delete()
    if not structure.is_sold(event):
        first.filter(round=None).delete()
        return
    count = len(structure.fixed_sessions(event))
    first.filter(number__gt=max(1, count)).delete()
    entrants.update(session=None)
    fresh = {"starts_at": None, "kept_for": For.ANYONE, "first_spot": 1}
    first.update(table_count=structure.planned_tables(event), **fresh)
    for _ in range(max(1, count) - first.count()):
        new_session(event)
    set_times(event)
    place(event, list(entrants), liked=picked if count else {})


def place(
    event: Event,
    entrants: Sequence[Entrant],
    wanted: int | None = None,
    liked: dict[int, int] | None = None,
) -> None:
    """Give each the session with the `wanted` number, or else the next that suits.

    In a room, those who are here also draw a seat. `liked` has a first choice by entrant id.
    """
    if not structure.is_sold(event):
        return
    placer = _Placer(event)
    for entrant in entrants:
        placer.place(entrant, wanted, (liked or {}).get(entrant.pk))
    placer.finish()


def draw_cards(event: Event, entrants: QuerySet[Entrant]) -> None:
    """After a check-in. Somebody who has missed their fixed session waits for the director."""
    if structure.has_heats(event):
        place(event, list(entrants.filter(session=None)))
    placer = _Placer(event)
    for entrant in entrants.filter(card=None, session__status=Status.WAITING).select_related(
        "session"
    ):
        placer.draw_card(entrant)


def unplace(event: Event, entrant: Entrant) -> None:
    session = entrant.session
    if session and session.status == Status.SEATING:
        raise NotAllowedError("Their session is being seated. Try again in a moment.")
    if session and session.status == Status.WAITING:
        put_card_back(event, entrant)
    entrant.session = entrant.card = None
    entrant.save(update_fields=["session", "card"])


def put_card_back(event: Event, entrant: Entrant) -> None:
    if entrant.card_id and entrant.session:
        size = structure.first_rules(event).table_size
        seat_cards.Drawing(entrant.session, size).put_back(entrant.pk)
        entrant.card = None


def move(event: Event, entrant: Entrant, number: int) -> None:
    """For an attempt that has no seat."""
    if not (entrant.session and entrant.session.number == number and not entrant.session.is_seated):
        unplace(event, entrant)
        place(event, [entrant], number)


def even_out_last_heats(event: Event) -> None:
    """Once no more can come, short heats are joined, and none is a bye that need not be."""
    size, advance = (
        structure.first_rules(event).table_size,
        event.bracket.rounds.get(number=1).advance,
    )
    heats = [one for one in openings(event) if one.taken and not one.session.is_seated]
    if structure.session_tables(event) is None or not heats:
        return
    short, full = ([one for one in heats if bool(one.free) == has] for has in (True, False))
    if 0 < sum(one.taken for one in short) <= max(1, advance) and full:
        short = sorted([full[-1], *short], key=lambda one: one.session.number)
    sizes = plans.table_sizes(sum(one.taken for one in short), size) if short else ()
    movers: list[Entrant] = []
    for opening, keeps in zip(short, [*sizes, *[0] * len(short)], strict=False):
        movers += opening.session.entrants.order_by("card", "number")[keeps:]
    for entrant in movers:
        unplace(event, entrant)
    for opening, keeps in zip(short, sizes, strict=False):
        lacking = max(0, keeps - opening.taken)
        place(event, movers[:lacking], opening.session.number)
        del movers[:lacking]


class _Placer:
    def __init__(self, event: Event) -> None:
        self.event, self._size = event, structure.first_rules(event).table_size
        self._has_heats = structure.has_heats(event)
        self._planned = structure.planned_tables(event) * self._size
        self._openings = openings(event)
        self._drawings: dict[int, seat_cards.Drawing] = {}
        self._placed: list[tuple[int, int]] = []
        grouped = Entrant.objects.filter(session__in=[one.session for one in self._openings])
        groups = list(grouped.exclude(apart=0).values_list("session", "apart"))
        for one in self._openings:
            one.groups = {group for session, group in groups if session == one.session.pk}

    def place(self, entrant: Entrant, wanted: int | None, liked: int | None) -> None:
        is_here = entrant.checked_in or not self.event.dealing.has_desk
        if self._has_heats and not is_here:
            return  # A heat cannot wait for them, so they join one as they check in.
        opening = self._choose(entrant, wanted, liked, is_here=is_here)
        opening.taken, opening.free = opening.taken + 1, opening.free - 1
        opening.groups.add(entrant.apart)
        entrant.session = session = opening.session
        if session.is_seated:
            [(match, _), *_] = sessions.with_empty_seats([session], self._size)
            bought = add_ons.purchases(self.event, match.round, [entrant.pk])
            sessions.seat_late(match, entrant, bought)
        else:
            self._placed.append((entrant.pk, session.pk))
            self.draw_card(entrant)

    def _choose(
        self, entrant: Entrant, wanted: int | None, liked: int | None, *, is_here: bool
    ) -> Opening:
        first = entrant.attempts <= 1
        fitting = [
            one
            for one in self._openings
            if one.free > 0 and one.is_for(first=first) and (is_here or not one.session.is_seated)
        ]
        if chosen := [one for one in fitting if one.session.number == (wanted or liked)]:
            return chosen[0]
        if wanted:
            raise NoRoomError(self._why_not(wanted, first=first))
        if entrant.apart and self._has_heats and structure.session_tables(self.event):
            fitting = [one for one in fitting if entrant.apart not in one.groups]
        if self._has_heats:
            return fitting[0] if fitting else self._open_a_heat()
        if not fitting:
            raise NoRoomError("No session that is still to come has room.")
        return next((one for one in fitting if one.taken < self._planned), fitting[0])

    def _why_not(self, number: int, *, first: bool) -> str:
        opening = next((one for one in self._openings if one.session.number == number), None)
        if opening is None:
            return f"Session {number} has started, or there is no such session."
        if not opening.is_for(first=first):
            return f"Session {number} is kept for {opening.session.get_kept_for_display().lower()}."
        return f"Session {number} is {'full' if opening.free <= 0 else 'already seated'}."

    def _open_a_heat(self) -> Opening:
        self._openings.append(
            Opening(new_session(self.event), 0, structure.session_seats(self.event))
        )
        return self._openings[-1]

    def draw_card(self, entrant: Entrant) -> None:
        session = entrant.session
        if session and self.event.dealing.has_desk and entrant.checked_in:
            if session.pk not in self._drawings:
                self._drawings[session.pk] = seat_cards.Drawing(session, self._size)
            self._drawings[session.pk].draw(entrant)

    def finish(self) -> None:
        """A heat is kept open, so that its seed is fixed before anybody's value is given to it."""
        bulk.update(Entrant, ["session_id"], self._placed)
        if self._has_heats and all(
            one.free <= 0 or one.session.is_seated for one in self._openings
        ):
            self._open_a_heat()

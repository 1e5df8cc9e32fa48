"""The order that gives somebody another seat or session, or one at last (E3, E8)."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from django import forms
from django.utils.text import capfirst

from blackjack.wording import counted
from bracket.models import Berth, Bracket, Entrant, Match, Round, Session
from bracket.rounds import by_hand, leaving, sessions
from bracket.rounds.by_hand import Seated
from core.errors import NotAllowedError
from tournaments.entries import attempts, placing, reservations
from tournaments.events import structure
from tournaments.models import Event
from tournaments.money import add_ons
from tournaments.outbox import mail
from tournaments.running import chores, planning
from tournaments.running.orders.order import Answers, Order, Target, entered, require

MOST_SESSIONS = 100
MARKED = "The bracket marks the change, and the seating’s proof lists it."


class Option(NamedTuple):
    key: str  # says all that its label promises, so that a stale page is refused
    group: str
    label: str
    take: Callable[[], None]


def check_seats_are_settled(event: Event) -> None:
    require(not event.has_ended, "The event has ended.")
    chores.check_done(event, Event.Chore.FIELD, Event.Chore.SEATING)


def seat_of(berth: Berth) -> str:
    return berth.match.name + (f", seat {berth.seat}" if berth.seat else "")


def _where(event: Event, entrant_id: int) -> str:
    entrant = Entrant.objects.get(pk=entrant_id)
    if berth := by_hand.open_berth(entrant):
        return seat_of(berth)
    session, card = entrant.session, entrant.card
    if session is None or session.status != Session.Status.WAITING:
        return "no seat"
    if card is None:
        return str(session).lower()
    # The bracket is given the room's names only as play begins.
    table = Bracket(table_names=event.table_names).table_name(session.first_spot + card.table - 1)
    return f"{str(session).lower()}, table {table}, seat {card.seat}"


def is_waiting(entrant: Entrant) -> bool:
    return entrant.session is not None and entrant.session.status == Session.Status.WAITING


def move(target: Target) -> Order:
    event, entry = target.event, entered(target)
    entrant, name = entry.entrant, entry.user.name
    check_seats_are_settled(event)
    require(not (entrant.disqualified or entrant.withdrawn), f"{name} has left the event.")
    title, was = f"Move {name}", _where(event, entrant.pk)
    if berth := by_hand.open_berth(entrant):
        options = list(_from_a_seat(event, berth))
        effect = [
            f"{name} leaves {was}. Tell whoever moves: a printed slip is out of date.",
            MARKED,
        ]
    elif is_waiting(entrant):
        options = list(_sessions(event, entrant, is_here=entrant.checked_in))
        effect = [f"{name} leaves {was}, and is seated by lot in the session that you choose."]
    elif event.has_begun and attempts.was_missed(entrant):
        options, title = list(_after_missing(event, entrant)), f"Give {name} a seat"
        effect = [f"{name} has paid and has not played. Nothing more is charged."]
        if event.dealing.has_desk and not entrant.checked_in:
            effect.append("They are checked in, unless you choose a session at a later fixed time.")
    else:
        raise NotAllowedError(_why_not(event, entrant, name))
    require(options, f"No table that is still to be dealt has a seat for {name}.")

    def carry_out(answers: Answers) -> str:
        next(one for one in options if one.key == answers["to"]).take()
        planning.follow_sales(event)
        if entry.place:
            chores.add(event, Event.Chore.PLACES)
        swapped = ", by a swap" * answers["to"].startswith("swap")
        return f"From {was} to {_where(event, entrant.pk)}{swapped}"

    return Order(title, "Moved a player", effect, carry_out, True, {"to": _choice(options)})


def _why_not(event: Event, entrant: Entrant, name: str) -> str:
    berth = leaving.latest_berth(entrant)
    if berth is None or berth.match.finished:
        return f"{name} has no seat to be moved from."
    began = "is being dealt" if event.dealing.uses_score_sheets else "has opened"
    return f"{name}’s table {began}, so its seats are fixed."


def _choice(options: list[Option]) -> forms.ChoiceField:
    groups = defaultdict(list)
    for one in options:
        groups[one.group].append((one.key, one.label))
    return forms.ChoiceField(
        label="Move to",
        choices=[("", "Choose…"), *groups.items()],
        error_messages={"invalid_choice": "That seat is no longer on offer. Choose again."},
    )


def _admits(session: Session, entrant: Entrant) -> bool:
    return placing.Opening(session, 0, 0).is_for(first=entrant.attempts <= 1)


def _from_a_seat(event: Event, berth: Berth) -> Iterator[Option]:
    entrant, tables = berth.entrant, by_hand.open_tables(berth.round, berth.match)
    own = next(one for one in tables if one.match == berth.match)
    for table in tables:
        match, is_own = table.match, table is own
        if is_own and berth.seat is None:
            continue
        if not is_own and (_sits_at(table, entrant) or not _admits(match.session, entrant)):
            continue
        group = _heading(table, entrant)
        if is_own or (own.can_spare_one and table.can_take_one):
            note = "" if is_own else _what_it_leaves(own, table)
            for seat in table.empty_seats:
                label = f"{capfirst(match.name)}, {_seat(seat)}: empty{note}"
                take = partial(by_hand.move, berth, match, seat)
                yield Option(f"seat-{match.pk}-{seat or 0}", group, label, take)
        for other in table.berths:
            fits = not _sits_at(own, other.entrant) and _admits(own.match.session, other.entrant)
            if other != berth and (is_own or fits):
                label = f"{capfirst(seat_of(other))}: swap with {other.entrant.user.name}"
                key = f"swap-{match.pk}-{other.seat or 0}-{other.entrant_id}"
                yield Option(key, group, label, partial(by_hand.swap, berth, other))
    if berth.round.is_sold and not berth.match.is_playoff and own.can_spare_one:
        yield from _sessions(event, entrant, is_here=False, leaves=berth)


def _seat(seat: int | None) -> str:
    return f"seat {seat}" if seat else "a seat"


def _sits_at(table: Seated, entrant: Entrant) -> bool:
    return any(one.entrant_id == entrant.pk for one in table.berths)


def _heading(table: Seated, entrant: Entrant) -> str:
    others = [one.entrant for one in table.berths if one.entrant_id != entrant.pk]
    apart = entrant.apart and any(one.apart == entrant.apart for one in others)
    warning = ", one of whom they are kept apart from" if apart else ""
    return f"{capfirst(table.match.name)}: {counted(len(table.berths), 'player')}{warning}"


def _what_it_leaves(own: Seated, other: Seated) -> str:
    here, there = len(own.berths) - 1, len(other.berths) + 1
    if here <= min(own.match.cuts, default=0):
        return " (leaves a bye)"
    return f" (leaves tables of {here} and {there})" if there - here > 1 else ""


def _sessions(
    event: Event, entrant: Entrant, *, is_here: bool, leaves: Berth | None = None
) -> Iterator[Option]:
    """One that is already seated takes only somebody who is here."""
    for opening in placing.openings(event)[:MOST_SESSIONS]:
        session = opening.session
        is_own = session.pk == entrant.session_id
        if opening.free <= 0 or is_own or not _admits(session, entrant):
            continue
        if session.is_seated and not is_here:
            continue
        at = f" at {session.starts_at.astimezone(event.zone):%H:%M}" if session.starts_at else ""
        state = "seated, with an empty seat" if session.is_seated else f"{opening.taken:,} so far"
        take = partial(_join, event, entrant, session, leaves)
        yield Option(f"session-{session.number}", "Sessions", f"{session}{at}: {state}", take)


def _join(event: Event, entrant: Entrant, session: Session, leaves: Berth | None) -> None:
    if leaves:
        by_hand.stand_up(leaves)
        entrant.refresh_from_db()
    attempts.vacate(event, entrant)
    if session.is_seated or structure.has_heats(event):
        check_in(event, entrant)
    placing.place(event, [entrant], session.number)
    mail.remind_of_move(event.entries.get(entrant=entrant))


def check_in(event: Event, entrant: Entrant) -> None:
    if event.dealing.has_desk:
        is_unpaid = reservations.of_event(event).filter(entrant=entrant).exists()
        require(not is_unpaid, "Their seat is only reserved. They must first pay at the desk.")
        entrant.checked_in = True
        entrant.save(update_fields=["checked_in"])


def _after_missing(event: Event, entrant: Entrant) -> Iterator[Option]:
    first = event.bracket.rounds.get(number=1)
    require(first.status != Round.Status.FINISHED, f"The {first} is over. You can refund them.")
    if first.is_sold:
        yield from _sessions(event, entrant, is_here=True)
        return
    for table in sorted(by_hand.open_tables(first), key=lambda one: len(one.berths)):
        if table.empty_seats and table.can_take_one and not _sits_at(table, entrant):
            take = partial(_sit_down, event, entrant, table.match)
            yield Option(f"table-{table.match.pk}", "Empty seats", _heading(table, entrant), take)


def _sit_down(event: Event, entrant: Entrant, match: Match) -> None:
    attempts.vacate(event, entrant)
    check_in(event, entrant)
    sessions.seat_late(match, entrant, add_ons.purchases(event, match.round, [entrant.pk]))
    by_hand.note_change(match)

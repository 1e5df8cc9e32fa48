"""When a draw, a seating or a lot may be told, and its proof. docs/fairness.md gives the format."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from blackjack import lots
from blackjack.proofs import header
from bracket.models import Arrivals, Berth, Draw, Lot, Round, Session
from bracket.rounds import dealing, draws, feeders, seat_cards
from core import bulk, clock
from core.errors import NotAllowedError

_SEATED = (Session.Status.SEATED, Session.Status.STARTED)
# Somebody who drew a card and was not seated may have no number. Their ids count on from this.
_GONE = 10**9


class _Seat(NamedTuple):
    id: int
    table: int  # within the session
    seat: int | None
    moved: str
    replaces: int | None


def tickets_shown(draw: Draw) -> int:
    """How many tickets have come up so far. All are stored at once, and told one by one."""
    if draw.held_at is None:
        return 0
    overtaken = draw.void_reason or draw.round.status not in (
        Round.Status.WAITING,
        Round.Status.NEXT,
    )
    now = draw.paused_at or clock.now()
    if overtaken or now >= draws.ticket_at(draw, draw.held_at, draw.seats):
        return draw.seats
    elapsed = max(0.0, (now - draw.held_at - draw.paused_for).total_seconds())
    return min(int(elapsed / draw.seconds_per_ticket), draw.seats - 1)


def draw_is_over(draw: Draw) -> bool:
    return tickets_shown(draw) == draw.seats


def next_ticket_at(draw: Draw) -> datetime | None:
    if draw.held_at is None or draw.paused_at or draw_is_over(draw):
        return None
    return draws.ticket_at(draw, draw.held_at, tickets_shown(draw) + 1)


def draw_proof(draw: Draw) -> dict[str, Any]:
    if not draw_is_over(draw):
        raise NotAllowedError("A draw's seed is revealed once its last ticket has come up.")
    holders = draws.holders(draw)
    names = _names(draw.round, [holder.id for holder in holders])
    key = lots.draw_key(draw.seed_bytes, draw.seats, holders)
    title = f"{draw.bracket.title}: Second Chance draw for the {draw.round.title} round"
    return header("draw", title, draw.seed_bytes, key) | {
        "void_reason": draw.void_reason,
        "seats": draw.seats,
        "players": [holder._asdict() | {"name": names.get(holder.id, "")} for holder in holders],
        "winners": [ticket._asdict() for ticket in draws.winners(draw)],
    }


def with_players(sessions: QuerySet[Session]) -> QuerySet[Session]:
    """Without those that came and went with nobody in them."""
    drawn = Exists(Arrivals.objects.filter(session=OuterRef("pk")))
    return sessions.exclude(~drawn, status__in=_SEATED)


def has_proof(session: Session) -> bool:
    return session.is_seated and Arrivals.objects.filter(session=session).exists()


def first_session(round_: Round) -> Session:
    """The one whose proof is at the round's own address."""
    return with_players(round_.sessions.all()).first() or round_.sessions.all()[0]


def seating_title(round_: Round | None, session: Session | None = None) -> str:
    """Before the start the first round is not there yet, and has sessions only if they are sold."""
    title = f"seating for the {round_.title if round_ else 'first'} round"
    if session and (round_ is None or round_.has_sessions or session.playoff):
        return f"{title}, {str(session).lower()}"
    return title


def seating_proof(session: Session) -> dict[str, Any]:
    """Its tables are the stored ones, so that it fails if they are not what the seed draws."""
    if not session.is_seated:
        raise NotAllowedError("A seating's seed is revealed once its players are seated.")
    if not has_proof(session):
        raise NotAllowedError("Nobody played in this session, so it has no proof.")
    round_, arrivals, seats = session.of_round, feeders.arrivals_of(session), _seats(session)
    names = _names(round_, {one.id for one in arrivals} | {one.id for one in seats})
    title = f"{round_.bracket.title}: {seating_title(round_, session)}"
    tables: list[list[_Seat]] = [[] for _ in range(session.table_count)]
    for one in seats:
        if not (one.moved or one.replaces):
            tables[one.table - 1].append(one)
    drawn = _by_cards if session.cards.exists() else _by_one_lot
    proof = drawn(session, title, arrivals, tables, names)
    kept = {one.id for table in tables for one in table}
    removed = [one.id for one in arrivals if one.id not in kept]
    return proof | _moves(session, seats, removed, names) | _labels(session)


def _seats(session: Session) -> list[_Seat]:
    berths = Berth.objects.filter(match__session=session)
    rows = berths.order_by(*dealing.of(session.of_round.bracket).proof_order).values_list(
        "entrant__number", "match__spot", "seat", "moved", "replaces__number"
    )
    return [
        _Seat(id_, spot - session.first_spot + 1, seat, moved, replaces)
        for id_, spot, seat, moved, replaces in rows
    ]


def _by_one_lot(
    session: Session,
    title: str,
    arrivals: Sequence[lots.Arrival],
    tables: Sequence[Sequence[_Seat]],
    names: dict[int, str],
) -> dict[str, Any]:
    key = lots.seating_key(session.seed_bytes, session.table_count, arrivals)
    return header("seating", title, session.seed_bytes, key) | {
        "table_count": session.table_count,
        "in_person": session.of_round.bracket.in_person,
        "players": [one._asdict() | {"name": names.get(one.id, "")} for one in arrivals],
        "tables": [[one.id for one in table] for table in tables],
    }


def _by_cards(
    session: Session,
    title: str,
    arrivals: Sequence[lots.Arrival],
    tables: Sequence[Sequence[_Seat]],
    names: dict[int, str],
) -> dict[str, Any]:
    """Whoever drew a card and was not seated here stays unnamed."""
    here, gone = {one.id for one in arrivals}, dict[int, int]()
    steps, written = [], []
    for card in session.cards.select_related("entrant"):
        id_ = card.entrant.number
        if id_ not in here:
            id_ = gone.setdefault(card.entrant_id, _GONE + len(gone) + 1)
        steps.append(seat_cards.step_of(card)._replace(id=id_))
        written.append(steps[-1]._asdict() | {"table": card.table, "seat": card.seat})
    size = session.table_rules.table_size
    key = lots.cards_key(session.seed_bytes, size, steps)
    return header("cards", title, session.seed_bytes, key) | {
        "table_size": size,
        "players": [{"id": id_, "name": names.get(id_, "")} for id_ in sorted(here)]
        + [{"id": id_, "name": f"Unnamed {id_ - _GONE} (left)"} for id_ in gone.values()],
        "steps": written,
        "tables": [[{"seat": one.seat, "id": one.id} for one in table] for table in tables],
    }


def _moves(
    session: Session, seats: Sequence[_Seat], removed: list[int], names: dict[int, str]
) -> dict[str, Any]:
    """What follows a corrected result names no cause, and so reads as in the first release."""
    round_, added = session.of_round, []
    for one in seats:
        if not (one.moved or one.replaces):
            continue
        move: dict[str, Any] = {"id": one.id, "table": one.table, "name": names[one.id]}
        if one.moved != Berth.Moved.CORRECTION:
            move |= {"seat": one.seat} if round_.bracket.in_person else {}
            move |= {"why": one.moved}
            move |= {"why": "substitute", "replaces": one.replaces} if one.replaces else {}
        added.append(move)
    causes = _departures(session, set(removed) - {move["id"] for move in added})
    departed = [{"id": id_, "why": why} for id_, why in sorted(causes.items())]
    return {"removed": removed, "added": added} | ({"departed": departed} if departed else {})


def _departures(session: Session, numbers: set[int]) -> dict[int, str]:
    """Why these have no seat in it, unless a corrected result of an earlier round took it."""
    if not numbers:
        return {}
    berths = session.of_round.berths
    causes = dict.fromkeys(numbers, "left") if session.of_round.number == 1 else {}
    by_hand = berths.filter(moved__in=[Berth.Moved.DIRECTOR, Berth.Moved.CHOICE], replaces=None)
    causes |= dict(by_hand.values_list("entrant__number", "moved"))
    replaced = berths.exclude(replaces=None).exclude(moved=Berth.Moved.CORRECTION)
    causes |= dict.fromkeys(replaced.values_list("replaces__number", flat=True), "replaced")
    return {number: why for number, why in causes.items() if number in numbers}


def _labels(session: Session) -> dict[str, Any]:
    """Only where there is something to say, so that a plain event's proof has neither."""
    round_, labels = session.of_round, dict[str, Any]()
    if round_.has_sessions or session.playoff:
        labels["session"] = session.number
    names = list(map(round_.bracket.table_name, session.spots))
    if any(name != str(number) for number, name in enumerate(names, start=1)):
        labels["table_names"] = names
    return labels


def lot_is_revealed(lot: Lot) -> bool:
    """A large round's lots are stored as its seating begins, while their seed is secret (X5)."""
    with_its_seed = Session.objects.filter(round=lot.round_id, seed=lot.seed)
    return not with_its_seed.exclude(status__in=_SEATED).exists()


def lot_proof(lot: Lot) -> dict[str, Any]:
    """Its order is the stored one, so that it fails if that is not what the seed draws."""
    if not lot_is_revealed(lot):
        raise NotAllowedError("A lot's seed is revealed once its round's players are seated.")
    seed, order = bytes.fromhex(lot.seed), [row[0] for row in lot.rows]
    candidates, names = sorted(map(lots.Candidate._make, lot.rows)), _names(lot.round, order)
    key = lots.lot_key(seed, lot.label, lot.seats, candidates)
    return header("lot", f"{lot.round.bracket.title}: {lot.title}", seed, key) | {
        "label": lot.label,
        "seats": lot.seats,
        "players": [one._asdict() | {"name": names.get(one.id, "")} for one in candidates],
        "order": order,
        "chosen": order[: lot.seats],
    }


def _names(round_: Round, numbers: Collection[int]) -> dict[int, str]:
    entrants = round_.bracket.entrants.all()
    if len(numbers) <= bulk.BATCH:
        entrants = entrants.filter(number__in=numbers)
    return {row[0]: row[1] for row in bulk.fetch(entrants, "number", "user__name")}

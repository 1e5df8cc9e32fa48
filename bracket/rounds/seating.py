"""Giving each player of a session a table.

The lots are drawn for the whole session, and what they were drawn from is stored (`begin`). The
tables follow from that, so they can be stored a few at a time (`seat`), by any process.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import Max

from blackjack import lots
from blackjack.table.state import Exit
from bracket.models import Arrivals, Berth, Entrant, Match, Round, Session
from bracket.rounds import dealing, seat_cards, tie_lots
from bracket.rounds.field import Allotment, Newcomer, in_order
from core import bulk, clock


class Bought(NamedTuple):
    """What a player's add-on and extras bring to their table."""

    chips: int = 0
    power_chips: int = 0


Purchases = Mapping[int, Bought]  # by user id


class DrawnTable(NamedTuple):
    number: int  # within its session
    players: list[Newcomer]


def drawn_tables(session: Session, arrivals: Sequence[lots.Arrival]) -> list[list[int]]:
    """Entrant numbers by table, from the session's seed."""
    if session.cards.exists():
        return seat_cards.tables(session, {one.id for one in arrivals})
    key = lots.seating_key(session.seed_bytes, session.table_count, arrivals)
    return lots.draw_tables(key, session.table_count, arrivals)


def tables_to_store(session: Session, field: Mapping[int, Newcomer]) -> list[DrawnTable]:
    drawn = filter(None, drawn_tables(session, in_order(field)))
    tables = [
        DrawnTable(number, [field[entrant] for entrant in entrants])
        for number, entrants in enumerate(drawn, start=1)
    ]
    return tables[session.matches.count() :]


def begin(sessions: Sequence[Session], allotment: Allotment) -> None:
    for session, arrivals in zip(sessions, allotment.arrivals, strict=True):
        Arrivals.objects.create(session_id=session.pk, rows=arrivals)
        session.status = Session.Status.SEATING
        session.save(update_fields=["status", "table_count", "first_spot"])
    tie_lots.keep(sessions[0].of_round, allotment.lots)


def begin_round(round_: Round, sessions: Sequence[Session], allotment: Allotment) -> None:
    begin(sessions, allotment)
    round_.status = Round.Status.SEATING
    round_.starts_at = clock.now() if dealing.of(round_.bracket).runs_by_the_clock else None
    round_.save(update_fields=["status", "starts_at"])


def seat(
    session: Session, tables: Sequence[DrawnTable], bought: Purchases, *, opening: bool
) -> list[int]:
    """Store its next tables. With `opening`, returns the ids of those that the site now deals."""
    round_, dealer = session.of_round, dealing.of(session.of_round.bracket)
    entrants = [one.entrant_id for table in tables for one in table.players]
    players = players_now(session, entrants, bought)
    seating = {number: [players[one.entrant_id] for one in drawn] for number, drawn in tables}
    seats = seat_cards.seats(session) or dealer.draw_seats(session, seating)
    table_ids = dealer.open_tables(session, seating) if opening else {}
    last = round_.matches.aggregate(last=Max("number"))["last"] or 0
    numbered = [
        (last + count, session.spots[number - 1], table_ids.get(number))
        for count, number in enumerate(seating, start=1)
    ]
    like = Match(round_id=round_.pk, session_id=session.pk)
    matches = bulk.insert(like, ["number", "spot", "table_id"], numbered)
    rows = [
        (match, pk, arrival.route, came_from, seats.get(pk), *_as_seated(players[pk]))
        for match, table in zip(matches, tables, strict=True)
        for pk, arrival, came_from in table.players
    ]
    names = ["match_id", "entrant_id", "route", "came_from_id", "seat", "chips", "out", "attempt"]
    bulk.append(Berth(round_id=round_.pk, counts=not session.playoff), names, rows)
    if seats:
        _honour_fixed_seats(matches, session.table_rules.table_size)
    return list(table_ids.values())


def _as_seated(player: dealing.Player) -> tuple[int, str, int | None]:
    return player.chips, player.out, player.attempt or None


def _honour_fixed_seats(match_ids: Sequence[int], table_size: int) -> None:
    """They change places with whoever drew their seat, unless it is fixed for that one too (E8)."""
    berths = Berth.objects.filter(match__in=match_ids).select_related("entrant")
    for pk in bulk.keys(berths.filter(entrant__fixed_seat__range=(1, table_size)).order_by("pk")):
        berth = berths.get(pk=pk)
        wanted = berth.entrant.fixed_seat
        other = berths.filter(match=berth.match_id, seat=wanted).first()
        if other and other.entrant.fixed_seat == wanted:
            continue
        if other:
            berths.filter(pk=other.pk).update(seat=berth.seat, moved=Berth.Moved.ACCESS)
        berths.filter(pk=pk).update(seat=wanted, moved=Berth.Moved.ACCESS)


def finish(session: Session) -> None:
    session.status = Session.Status.SEATED
    session.save(update_fields=["status"])


def finish_round(round_: Round) -> None:
    seating = Round.objects.filter(pk=round_.pk, status=Round.Status.SEATING)
    seating.update(status=dealing.of(round_.bracket).once_seated)


def players_now(
    session: Session, entrant_ids: Sequence[int], bought: Purchases
) -> dict[int, dealing.Player]:
    """By entrant id. A playoff is no attempt, and nothing that they bought counts in it."""
    entrants = Entrant.objects.filter(pk__in=entrant_ids)
    columns = ("pk", "number", "user", "value", "attempts", "withdrawn", "disqualified")
    players, chips, is_first = {}, session.table_rules.chips, session.of_round.number == 1
    for pk, number, user, value, attempts, withdrawn, disqualified in bulk.fetch(
        entrants, *columns
    ):
        out = Exit.DISQUALIFIED if disqualified else Exit.NO_SHOW if withdrawn else ""
        attempt = 0 if session.playoff else attempts if is_first else 1
        own = bought.get(user, _NOTHING) if attempt else _NOTHING
        players[pk] = dealing.Player(
            pk, number, user, value, chips + own.chips, out, attempt, own.power_chips
        )
    return players


_NOTHING = Bought()

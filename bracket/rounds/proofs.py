"""When a draw or a seating may be told, and its proof. docs/fairness.md gives the format."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from blackjack import lots
from blackjack.proofs import header
from bracket.models import Berth, Draw, Round, Session
from bracket.rounds import dealing, draws, feeders
from core import bulk, clock
from core.errors import NotAllowedError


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
    holders, names = draws.holders(draw), _names(draw.round)
    key = lots.draw_key(draw.seed_bytes, draw.seats, holders)
    title = f"{draw.bracket.title}: Second Chance draw for the {draw.round.title} round"
    return header("draw", title, draw.seed_bytes, key) | {
        "void_reason": draw.void_reason,
        "seats": draw.seats,
        "players": [holder._asdict() | {"name": names.get(holder.id, "")} for holder in holders],
        "winners": [ticket._asdict() for ticket in draws.winners(draw)],
    }


def seating_proof(session: Session) -> dict[str, Any]:
    """Its tables are the stored ones, so that it fails if they are not what the seed draws."""
    if not session.is_seated:
        raise NotAllowedError("A seating's seed is revealed once its players are seated.")
    round_ = session.of_round
    arrivals, names, bracket = feeders.arrivals_of(session), _names(round_), round_.bracket
    by_lot, added = defaultdict(list), []
    berths = Berth.objects.filter(match__session=session)
    rows = berths.order_by(*dealing.of(bracket).proof_order).values_list(
        "entrant__number", "match__spot", "seat", "moved"
    )
    for entrant, spot, seat, moved in rows:
        table = spot - session.first_spot + 1
        if moved:
            by_hand = {"id": entrant, "table": table, "name": names[entrant]}
            added.append(by_hand | {"seat": seat, "why": moved})
        else:
            by_lot[table].append(entrant)
    kept = {entrant for table in by_lot.values() for entrant in table}
    count = session.table_count
    named = f", {str(session).lower()}" if round_.has_sessions or session.playoff else ""
    title = f"{bracket.title}: seating for the {round_.title} round{named}"
    key = lots.seating_key(session.seed_bytes, count, arrivals)
    return header("seating", title, session.seed_bytes, key) | {
        "table_count": count,
        "in_person": bracket.in_person,
        "players": [one._asdict() | {"name": names.get(one.id, "")} for one in arrivals],
        "tables": [by_lot[number] for number in range(1, count + 1)],
        "removed": [one.id for one in arrivals if one.id not in kept],
        "added": added,
    }


def _names(round_: Round) -> dict[int, str]:
    return {
        row[0]: row[1] for row in bulk.fetch(round_.bracket.entrants.all(), "number", "user__name")
    }

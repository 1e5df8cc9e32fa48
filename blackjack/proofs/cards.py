"""Checking the seats of a session that were drawn one at a time, as they were sold."""

from collections.abc import Iterator, Sequence

from blackjack import lots
from blackjack.proofs import moves
from blackjack.proofs.fields import MAX_PLAYERS, Fields, ProofError, listed
from blackjack.proofs.findings import Finding, judged, seed_and_key
from blackjack.rules import MAX_SEATS

# Each step looks at every seat in the hat.
MAX_SEATS_LOOKED_AT = 20_000_000


def findings(proof: Fields) -> Iterator[Finding]:
    seed, size = proof.digest("seed"), proof.whole("table_size", 1, MAX_SEATS)
    proof.players()
    written = proof.objects("steps")
    steps = [_step(one) for one in written]
    if len(steps) * size * max((one.tables for one in steps), default=0) > MAX_SEATS_LOOKED_AT:
        raise ProofError("steps", f"times the seats in the hat may be {MAX_SEATS_LOOKED_AT:,}")
    cards = [(one.whole("table"), one.whole("seat")) for one in written]
    stated = [_seats(*table) for table in listed(*proof.at("tables"))]
    removed, notes = moves.read(proof)

    yield from seed_and_key(proof, lots.cards_key(seed, size, steps))
    hat, back = lots.Hat(seed, size), sum(not one.tables for one in steps)
    told = f"{len(steps) - back:,} drawn and {back:,} put back as the seed gives"
    yield judged("steps", _first_wrong_step(hat, steps, cards), told)
    told = f"{len(hat.held):,} players seated as their cards say"
    yield judged("tables", _first_wrong_table(hat, removed, stated), told)
    yield from notes


def _step(one: Fields) -> lots.CardStep:
    wishes = one.whole("apart"), one.whole("fixed_seat")
    tables = one.whole("tables", 0, MAX_PLAYERS)
    return lots.CardStep(one.whole("id"), tables, one.text("value"), *wishes)


def _seats(table: object, place: str) -> list[tuple[int, int]]:
    seats = (Fields(*item) for item in listed(table, place, MAX_SEATS))
    return [(one.whole("seat"), one.whole("id")) for one in seats]


def _first_wrong_step(
    hat: lots.Hat, steps: Sequence[lots.CardStep], cards: Sequence[tuple[int, int]]
) -> str:
    for number, (step, stated) in enumerate(zip(steps, cards, strict=True), start=1):
        try:
            table, seat = hat.take(step)
        except LookupError:
            cannot = "draw a card" if step.tables else "put a card back"
            return f"at step {number}, player {step.id} cannot {cannot}"
        if (table, seat) != stated:
            return f"step {number} is table {table}, seat {seat}"
    return ""


def _first_wrong_table(
    hat: lots.Hat, removed: set[int], stated: Sequence[list[tuple[int, int]]]
) -> str:
    tables: list[list[tuple[int, int]]] = [[] for _ in stated]
    for player, (table, seat) in hat.held.items():
        if table > len(tables):
            return f"player {player} holds a card for table {table}, which is not listed"
        if player not in removed:
            tables[table - 1].append((seat, player))
    for number, (drawn, claimed) in enumerate(zip(tables, stated, strict=True), start=1):
        if sorted(drawn) != claimed:
            seats = ", ".join(f"player {player} in seat {seat}" for seat, player in sorted(drawn))
            return f"table {number} gets {seats or 'nobody'}"
    return ""

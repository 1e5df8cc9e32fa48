"""Checking which table each player of a round was given."""

from collections import Counter
from collections.abc import Iterator

from blackjack import lots
from blackjack.proofs import moves
from blackjack.proofs.fields import MAX_PLAYERS, Fields, ProofError, listed, numbers
from blackjack.proofs.findings import Finding, judged, seed_and_key
from blackjack.randomness import Stream
from blackjack.rules import MAX_SEATS

_MOST_SEARCH_STEPS = 200_000_000
_MOST_GROUP_STEPS = 20_000_000


def findings(proof: Fields) -> Iterator[Finding]:
    seed, count = proof.digest("seed"), proof.whole("table_count", 1, MAX_PLAYERS)
    arrivals = [
        lots.Arrival(
            one.whole("id"), one.text("value"), one.whole("route", 0, 2), one.whole("origin")
        )
        for one in proof.players()
    ]
    _check_possible(arrivals, count)
    stated = [numbers(*table) for table in listed(*proof.at("tables"))]
    removed, notes = moves.read(proof)
    in_person, key = proof.flag("in_person"), lots.seating_key(seed, count, arrivals)

    yield from seed_and_key(proof, key)
    problem = "" if len(stated) == count else f"there must be {count:,} tables"
    tables = zip(lots.draw_tables(key, count, arrivals), stated, strict=False)
    for number, (table, claimed) in enumerate(tables, start=1):
        order = Stream(seed, f"seats-{number}").shuffled(table) if in_person else table
        if (drawn := [player for player in order if player not in removed]) != claimed:
            problem = f"table {number} gets players {drawn}"
            break
    yield judged("tables", problem, f"{len(arrivals):,} players seated as the key gives")
    yield from notes


def _check_possible(arrivals: list[lots.Arrival], tables: int) -> None:
    """No event gives these, and they would make the search for swaps quadratic."""
    if len(arrivals) > tables * MAX_SEATS:
        raise ProofError("players", f"are more than {MAX_SEATS} to a table")
    mates = Counter(one.origin for one in arrivals if one.origin)
    crowds = {origin: size for origin, size in mates.items() if size > MAX_SEATS}
    if any(origin <= lots.APART for origin in crowds):
        raise ProofError("players", f"at most {MAX_SEATS} can have one origin")
    if sum(crowds.values()) * len(arrivals) > _MOST_GROUP_STEPS:
        raise ProofError("players", "too many are in large keep-apart groups")
    by_game, by_seat = ({one.origin for one in arrivals if one.route == route} for route in (1, 2))
    if len(by_game & by_seat) * len(arrivals) > _MOST_SEARCH_STEPS:
        raise ProofError("players", "too many origins have both kinds of wildcard")

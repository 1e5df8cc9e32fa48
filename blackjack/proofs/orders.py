"""Checking a lot that put equals in order."""

from collections.abc import Iterator

from blackjack import lots
from blackjack.proofs.fields import Fields, numbers
from blackjack.proofs.findings import Finding, judged, seed_and_key
from blackjack.randomness import Stream


def findings(proof: Fields) -> Iterator[Finding]:
    seed, label, seats = proof.digest("seed"), proof.text("label"), proof.whole("seats")
    candidates = [lots.Candidate(one.whole("id"), one.whole("rank")) for one in proof.players()]
    stated, chosen = numbers(*proof.at("order")), numbers(*proof.at("chosen"))

    yield from seed_and_key(proof, lots.lot_key(seed, label, seats, candidates))
    order = [one.id for one in lots.draw_order(Stream(seed, label), candidates)]
    problem = "" if len(stated) == len(order) else f"it must list {len(order):,} players"
    for position, (drawn, claimed) in enumerate(zip(order, stated, strict=False), start=1):
        if drawn != claimed:
            problem = f"position {position} goes to player {drawn}"
            break
    yield judged("order", problem, f"{len(order):,} players in the order that the seed gives")
    if seats or chosen:
        first = f"the first {min(seats, len(order)):,} in that order"
        yield judged("chosen", "" if chosen == order[:seats] else f"they must be {first}", first)

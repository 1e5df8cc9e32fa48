"""Checking a Second Chance draw."""

from collections.abc import Iterator

from blackjack import lots
from blackjack.proofs.fields import MAX_PLAYERS, Fields, ProofError
from blackjack.proofs.findings import Finding, judged, seed_and_key

# In all. One person may hold any share of them: a ticket for each attempt, and those granted.
MAX_TICKETS = 2_000_000


def findings(proof: Fields) -> Iterator[Finding]:
    seats = proof.whole("seats", 1, MAX_PLAYERS)
    holders = [
        lots.Holder(one.whole("id"), one.text("value"), one.whole("tickets"))
        for one in proof.players()
    ]
    tickets = sum(holder.tickets for holder in holders)
    if tickets > MAX_TICKETS:
        raise ProofError("players", f"may hold {MAX_TICKETS:,} tickets in all")
    winners = [(one.whole("ticket"), one.whole("id")) for one in proof.objects("winners")]
    key = lots.draw_key(proof.digest("seed"), seats, holders)

    yield from seed_and_key(proof, key)
    drawn = lots.draw_tickets(key, seats, holders)
    problem = "" if len(drawn) == len(winners) else f"the key draws {len(drawn):,} winners"
    for order, (ticket, stated) in enumerate(zip(drawn, winners, strict=False), start=1):
        if ticket != stated:
            problem = f"seat {order} goes to ticket {ticket.ticket} of player {ticket.id}"
            break
    yield judged("tickets", problem, f"{len(winners):,} of {tickets:,} drawn as the key gives")
    if proof.data.get("void_reason"):
        yield Finding("note", True, "the director voided this draw")

"""The seats that a seating's proof owns up to as not given by lot (E8)."""

from collections import Counter
from typing import NamedTuple

from blackjack.proofs.fields import Fields, ProofError, numbers
from blackjack.proofs.findings import Finding

CAUSES = {
    "director": "moved by the director",
    "late": "took an empty seat",
    "access": "changed places for a fixed seat",
    "choice": "chose their seat",
    "substitute": "took over another player's seat",
    "replaced": "gave their seat to a substitute",
    "left": "gave up their seat",
}


class Moves(NamedTuple):
    removed: set[int]
    notes: list[Finding]


def read(proof: Fields) -> Moves:
    """A change that names no cause followed a corrected result, as all did in the first release."""
    removed, added = set(numbers(*proof.at("removed"))), proof.objects("added")
    departed = proof.objects("departed") if "departed" in proof.data else []
    explained = [one for one in added if "why" in one.data]
    causes = [(one.whole("id"), _cause(one)) for one in explained + departed]
    taken_off, seated = len(removed - {id_ for id_, _ in causes}), len(added) - len(explained)
    notes = []
    if taken_off or seated:
        moved = f"{taken_off:,} taken off a table and {seated:,} seated, not by lot"
        notes.append(f"the director corrected this seating: {moved}")
    counts = Counter(why for _, why in causes)
    notes += [f"not by lot: {counts[why]:,} {told}" for why, told in CAUSES.items() if counts[why]]
    return Moves(removed, [Finding("note", True, note) for note in notes])


def _cause(move: Fields) -> str:
    why, place = move.at("why")
    if not isinstance(why, str) or why not in CAUSES:
        raise ProofError(place, f"must be one of {', '.join(CAUSES)}")
    return why

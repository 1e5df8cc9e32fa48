"""Checking a proof of any kind."""

from blackjack.proofs import VERSION, cards, draws, orders, seatings, tables
from blackjack.proofs.fields import Fields, ProofError
from blackjack.proofs.findings import Finding

_KINDS = {
    "table": tables.findings,
    "draw": draws.findings,
    "seating": seatings.findings,
    "cards": cards.findings,
    "lot": orders.findings,
}


def verify(data: object) -> list[Finding]:
    """Each step, up to the first that fails. Raises ProofError for what is no proof at all."""
    proof = Fields(data)
    version, kind = proof.data.get("version"), proof.data.get("kind")
    if not isinstance(kind, str) or kind not in _KINDS:
        raise ProofError("kind", f"must be one of {', '.join(_KINDS)}: this is not a proof")
    if type(version) is not int or version != VERSION:
        raise ProofError("version", f"must be {VERSION}, the only one that this verifier knows")
    found = []
    for finding in _KINDS[kind](proof):
        found.append(finding)
        if not finding.holds:
            break
    return found

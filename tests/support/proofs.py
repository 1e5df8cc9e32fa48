"""Every proof that an event has to show."""

from blackjack.proofs.verifying import verify
from bracket.models import Lot
from bracket.rounds import proofs


def check_proofs(event):
    """All of them must hold. Gives their kinds, or for lots their labels."""
    bracket = event.bracket
    found = [proofs.seating_proof(one) for one in bracket.sessions.all() if proofs.has_proof(one)]
    found += map(proofs.lot_proof, Lot.objects.filter(round__bracket=bracket))
    found += [proofs.draw_proof(one) for one in bracket.draws.all() if proofs.draw_is_over(one)]
    assert [(one["title"], last) for one in found if not (last := verify(one)[-1]).holds] == []
    return {proof.get("label", proof["kind"]) for proof in found}

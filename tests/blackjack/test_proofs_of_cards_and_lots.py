"""The kinds of proof that sessions brought, and the seats that a proof says were not drawn."""

import pytest

from blackjack import lots
from blackjack.proofs.fields import ProofError
from blackjack.proofs.verifying import verify
from tests.blackjack.proving import cards_proof, draw_proof, lot_proof, seating_proof, tampered

CARDS, LOT = cards_proof(3), lot_proof(3)


def holds(proof):
    return all(finding.holds for finding in verify(proof))


@pytest.mark.parametrize("make", [cards_proof, lot_proof])
def test_an_honest_proof_holds(make):
    assert all(holds(make(number)) for number in range(30))


@pytest.mark.parametrize(("proof", "step"), [*tampered(CARDS), *tampered(LOT)])
def test_a_changed_proof_fails_at_the_step_that_was_changed(proof, step):
    assert verify(proof)[-1][:2] == (step, False)


def test_e8_a_keep_apart_group_may_outnumber_a_table():
    proofs = [seating_proof(number, grouped=12) for number in range(9)]
    assert any(len(proof["players"]) >= 12 for proof in proofs)
    assert all(map(holds, proofs))


def test_e7_one_person_may_hold_a_ticket_for_each_of_a_thousand_attempts_and_more():
    assert holds(draw_proof(1, most_tickets=1_100))


def test_e8_each_seat_that_was_not_drawn_is_told_with_its_cause():
    proof = cards_proof(3)
    moved, replaced, corrected = (proof["tables"][0].pop()["id"] for _ in range(3))
    proof["removed"] = [moved, replaced, corrected]
    proof["departed"] = [{"id": replaced, "why": "replaced"}]
    proof["added"] = [
        {"id": moved, "table": 2, "why": "director"},
        {"id": 98, "table": 1, "why": "substitute", "replaces": replaced},
        {"id": 99, "table": 1, "why": "late"},
    ]
    assert holds(proof)
    assert [one.detail for one in verify(proof) if one.step == "note"] == [
        "the director corrected this seating: 1 taken off a table and 0 seated, not by lot",
        "not by lot: 1 moved by the director",
        "not by lot: 1 took an empty seat",
        "not by lot: 1 took over another player's seat",
        "not by lot: 1 gave their seat to a substitute",
    ]


def crowd(origin):
    players = [{"id": one, "value": "", "route": 0, "origin": origin} for one in range(5_000)]
    return seating_proof(1) | {"table_count": 1_000, "players": players}


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        (CARDS | {"steps": [CARDS["steps"][0] | {"tables": 100_000}] * 100}, "steps: times the"),
        (CARDS | {"steps": [CARDS["steps"][0] | {"tables": 10**9}]}, r"steps\[0\].tables"),
        (CARDS | {"steps": [None] * 100_001}, "steps: must be a list of at most"),
        (CARDS | {"table_size": 9}, "table_size"),
        (CARDS | {"tables": [[{"seat": 1, "id": 1}] * 9]}, r"tables\[0\]"),
        (CARDS | {"added": [{"id": 1, "table": 1, "why": ["late"]}]}, r"added\[0\].why"),
        (CARDS | {"departed": [{"id": 1}]}, r"departed\[0\].why"),
        (LOT | {"label": "x" * 257}, "label"),
        (LOT | {"players": LOT["players"][::-1]}, "rising order"),
        (LOT | {"order": [1] * 100_001}, "order: must be a list of at most"),
        (crowd(lots.APART + 1), "large keep-apart groups"),
        (crowd(lots.APART), "can have one origin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_malformed_or_would_take_too_long_is_refused(proof, cause):
    with pytest.raises(ProofError, match=cause):
        verify(proof)

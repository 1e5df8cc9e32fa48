import json
from copy import deepcopy
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack.proofs.fields import ProofError
from blackjack.proofs.verifying import verify
from tests.blackjack.proving import draw_proof, seating_proof, table_proof, tampered

MAKERS = [table_proof, draw_proof, seating_proof]
SAMPLES = [make(3) for make in MAKERS]


def failing_step(proof):
    last = verify(proof)[-1]
    return None if last.holds else last.step


def run(tmp_path, content):
    """The exit code, and everything printed. There is no database to reach."""
    path, out = tmp_path / "proof.json", StringIO()
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    try:
        call_command("verify", str(path), stdout=out)
    except CommandError as error:
        return error.returncode, out.getvalue() + str(error)
    return 0, out.getvalue()


@pytest.mark.parametrize("make", MAKERS)
def test_honest_proofs_hold(make):
    assert [failing_step(make(number)) for number in range(40)] == [None] * 40


@pytest.mark.parametrize("make", MAKERS)
def test_a_changed_card_ticket_value_or_seed_fails_at_its_own_step(make):
    for number in range(5):
        for proof, step in tampered(make(number)):
            assert failing_step(proof) == step


def test_a_changed_value_fails_even_where_the_outcome_cannot_change():
    proof = draw_proof(1, players=1, seats=1)
    proof["players"][0]["value"] = "another"
    assert failing_step(proof) == "key"


def test_names_are_labels_only():
    proof = draw_proof(1) | {"title": None}
    proof["players"][0]["name"] = "Former player 1"
    assert failing_step(proof) is None


def test_a_draw_with_more_seats_than_holders_or_none_holds():
    assert failing_step(draw_proof(1, players=2, seats=5)) is None
    assert failing_step(draw_proof(1, players=0)) is None


def test_the_knockout_card_cannot_be_left_out():
    proof = table_proof(2, decks=1, knockout_cards=3, hands=10)
    hand = next(one for one in proof["script"]["hands"] if "KO " in one["cards"])
    hand["cards"] = hand["cards"].replace("KO ", "", 1)
    assert failing_step(proof) == "cards"


def test_the_play_must_be_legal_complete_and_give_the_places():
    def changed(change):
        proof = table_proof(3, shuffle="every_hand", knockout_cards=0)
        change(proof, proof["script"]["hands"])
        *_, last = verify(proof)
        assert (last.step, last.holds) == ("play", False)
        return last.detail

    assert "gives places" in changed(
        lambda proof, _: proof["places"].append(proof["places"].pop(0))
    )
    assert "do not finish" in changed(lambda _, hands: hands.pop())
    assert "refuse" in changed(lambda _, hands: hands[0]["moves"].insert(0, "1 hit"))
    assert "too few" in changed(lambda _, hands: hands[0].update(cards=hands[0]["cards"][:-3]))
    assert "never dealt" in changed(lambda _, hands: hands.append({"cards": "", "moves": []}))


def test_a_card_cannot_be_burnt_by_listing_it_as_spare():
    proof = table_proof(3, shuffle="every_hand", knockout_cards=0)
    cards, steps = proof["script"]["hands"][0]["cards"], set()
    for spare in (rank + suit for rank in "A23456789TJQK" for suit in "SHDC"):
        proof["script"]["hands"][0]["cards"] = f"{cards} {spare}"
        steps.add(failing_step(proof))
    assert steps == {"cards", "play"}  # The true next card gets past the shuffle alone.


def test_a_correction_holds_and_is_pointed_out():
    proof = seating_proof(1)
    proof |= {"removed": [proof["tables"][0].pop(0)], "added": [{"id": 99, "table": 1}]}
    assert verify(proof)[-1] == (
        "note",
        True,
        "the director corrected this seating: 1 taken off a table and 1 seated, not by lot",
    )


@pytest.mark.parametrize("proof", SAMPLES, ids=lambda proof: proof["kind"])
def test_the_command_exits_0_for_a_proof_that_holds_and_1_for_each_change(tmp_path, proof):
    code, output = run(tmp_path, proof)
    assert (code, output.splitlines()[-1]) == (0, "The proof holds.")
    assert run(tmp_path, json.dumps(proof).encode("utf-16"))[0] == 0
    for changed, step in tampered(proof):
        code, output = run(tmp_path, changed)
        assert code == 1
        assert f"FAILED {step}:" in output


def _crowd(route_of, origin_of):
    players = [
        {"id": one, "value": "", "route": route_of(one), "origin": origin_of(one)}
        for one in range(21_000)
    ]
    return SAMPLES[2] | {"players": players, "table_count": 3_000}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1, column 1: not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        ([], "proof: must be a JSON object"),
        ({"format": "cruise"}, "kind: must be one of table, draw, seating"),
        (SAMPLES[1] | {"version": 2}, "version: must be 1"),
        (SAMPLES[1] | {"seed": "abc"}, "seed: must be 64 hex digits"),
        (SAMPLES[1] | {"players": SAMPLES[1]["players"][::-1]}, "rising order"),
        (SAMPLES[1] | {"players": [{"id": 1, "value": "\ud800"}]}, "players[0].value"),
        (
            SAMPLES[1] | {"players": [{"id": 1, "value": "", "tickets": 10**12}]},
            "2,000,000 tickets",
        ),
        (SAMPLES[2] | {"table_count": 10**9}, "table_count: must be a whole number"),
        (_crowd(lambda _: 0, lambda _: 1), "at most 8 can have one origin"),
        (_crowd(lambda one: 1 + one % 2, lambda one: one // 2), "both kinds of wildcard"),
        (SAMPLES[0] | {"players": []}, "players: must list somebody"),
        (
            SAMPLES[0]
            | {
                "script": SAMPLES[0]["script"]
                | {"hands": [{"cards": "AS " * 999, "moves": []}] * 201}
            },
            "script.hands: may hold 200,000 cards",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_proof_gets_one_line_and_exit_2(tmp_path, content, cause):
    code, output = run(tmp_path, content)
    assert code == 2
    assert output.startswith(str(tmp_path / "proof.json"))
    assert cause in output
    assert "\n" not in output


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 9) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=250)
@given(st.sampled_from(SAMPLES), st.data(), JSON)
def test_any_value_anywhere_gives_a_verdict_or_a_clear_error(sample, data, value):
    proof = holder = deepcopy(sample)
    while True:
        name = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        inner = holder[name]
        if not (inner and isinstance(inner, dict | list) and data.draw(st.integers(0, 4))):
            break
        holder = inner
    holder[name] = value
    try:
        step, place = failing_step(proof), None
    except ProofError as error:
        step, place = None, str(error).partition(": ")[0]
    if name in {"seed", "key", "commitment", "value", "id", "tickets", "ticket"} and value != inner:
        assert step or place

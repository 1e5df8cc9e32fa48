"""Table scripts: the scenarios, where a script stops, and bad input."""

import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack.cards import DECK
from blackjack.commands import Action, MoveSyntaxError, parse_move
from blackjack.formats import FORMATS
from blackjack.rules import Rules
from blackjack.scripts.playing import script_result
from blackjack.scripts.reading import ScriptError, read_script
from tests.blackjack.scripting import hand, showdown, table

SCENARIOS = sorted((Path(__file__).parent / "scenarios").glob("*.json"))
VALID = {"format": "cruise", "seats": 2}


def test_the_scenarios_are_found():
    assert len(SCENARIOS) >= 23


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(path):
    script = json.loads(path.read_text())
    assert script_result(read_script(script)) == script["expect"]


def test_a_script_stops_at_the_first_decision_without_a_move():
    run = table(hand("T T 9 6 6 9", "1 bet 5, 2 bet 5, 1 stand"), showdown("2=5"), chips=[50, 50])
    assert (run.hands, run.next["seat"], run.view["phase"]) == ([], 2, "playing")


def test_a_script_without_hands_left_stops_at_the_next_first_bet_with_nobody_absent():
    run = table(showdown("1=5 2="), chips=[50, 50])
    assert run.next == {"seat": 2, "seconds": 30, "moves": ["bet"]}


def test_spare_cards_and_hands_are_ignored_and_spare_moves_refused():
    first = hand("T T T T 9 9 A A A", "1 bet 5, 2 bet 5, 1 stand, 2 stand, 2 bet 5")
    run = table(first, hand(moves="1 hit"), chips=[50, 50], last_hand=1, refusals=1)
    assert (run.result["refused"], run.places) == ([[0, 4]], [1, 2])


def test_a_hand_whose_absences_end_the_table_uses_up_its_entry():
    orders = ["1=5 2=5 3=", "2=5 3= 1=5", "3= 1=5 2=5", "1=5 2=5 3=", "2=5 3= 1=5"]
    hands = [*map(showdown, orders), hand(absent=[3])]
    run = table(*hands, showdown("1=5 2=5"), chips=[50, 50, 50], cuts=[2])
    assert (len(run.hands), run.places) == (5, [1, 1, 3])


def test_a_seat_that_is_already_out_has_no_chips_listed():
    run = table(showdown("1-5 2=5 3=5"), showdown("2=5 3=5"), chips=[5, 50, 50])
    assert [played["chips"] for played in run.hands] == [[0, 50, 50], [None, 50, 50]]


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": "poker"}, "format: must be one of cruise, elimination, series, not 'poker'"),
        ({"format": nested(5_000)}, "format: must be one of cruise, elimination, series, not a"),
        ({"colour": 1}, "script: has no field 'colour'"),
        ({"final": "yes"}, "final: must be true or false"),
        ({"rules": []}, "rules: must be a JSON object"),
        ({"rules": {"decks": 9}}, "rules: decks must be a whole number from 1 to 8"),
        ({"seats": 9}, "seats: must be a whole number from 1 to 8, not 9"),
        ({"chips": [50]}, "seats: does not match the 1 stacks"),
        ({"chips": []}, "chips: must list 1 to 8 stacks"),
        ({"chips": [50, 4]}, "chips[1]: must be from min_bet (5)"),
        ({"chips": [50, float("nan")]}, "chips[1]: must be from min_bet"),
        ({"chips": [50, 7.25]}, "chips[1]: must be in whole or half chips"),
        ({"chips": [50, "50"]}, "chips[1]: must be a number of chips"),
        ({"cuts": 1}, "cuts: must be a list"),
        ({"extra_power_chips": [0]}, "extra_power_chips: must have a number for each of the 2"),
        ({"extra_power_chips": [0, -1]}, "extra_power_chips[1]: must be a whole number from 0"),
        ({"extra_power_chips": [0, 1]}, "extra_power_chips: cannot go with face-down doubles"),
        ({"cuts": [0]}, "cuts[0]: must be a whole number"),
        ({"first_hand": 21}, "first_hand: must be a whole number from 1 to 20"),
        ({"button": 3}, "button: must be a whole number from 1 to 2"),
        ({"hands": [{}] * 5_001}, "hands: must be a list of at most 5,000 items"),
        ({"hands": ["AS"]}, "hands[0]: must be a JSON object"),
        ({"hands": [{"cards": ["AS"]}]}, "hands[0].cards: must be text"),
        ({"hands": [{"cards": "AS 10D"}]}, "hands[0].cards: '10D' is not a card"),
        ({"hands": [{"cards": "KO"}]}, "hands[0].cards: has a Knockout Card"),
        ({"hands": [{"absent": [3]}]}, "hands[0].absent[0]: must be a whole number"),
        ({"hands": [{"moves": ["hit"]}]}, "hands[0].moves[0]: 'hit' must start with a seat"),
        ({"hands": [{"moves": ["1 fold"]}]}, "hands[0].moves[0]: 'fold' is not a move"),
        ({"hands": [{"moves": ["1 bet"]}]}, "hands[0].moves[0]: 'bet' should be written like"),
        ({"hands": [hand("T T", "1 bet 5, 2 bet 5")]}, "hands[0].cards: too few cards"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(changes, message):
    with pytest.raises(ScriptError) as error:
        script_result(read_script(VALID | changes))
    assert str(error.value).startswith(message)


@pytest.mark.parametrize(
    ("script", "message"), [([], "must be a JSON object"), ({"format": "cruise"}, "seats or chips")]
)
def test_a_script_is_an_object_with_players(script, message):
    with pytest.raises(ScriptError, match=message):
        read_script(script)


MOVES = [
    *["bet 500", "bet 500 secret", "insure 2.5", "decline", "hit", "stand", "double", "double 500"],
    *["double power", "double 500 power", "split", "surrender", "swap 2", "keep", "redraw"],
    "timeout",
]


@pytest.mark.parametrize("text", MOVES)
def test_a_move_is_written_as_it_is_read(text):
    assert parse_move(1, text).text == text


@pytest.mark.parametrize(
    "text",
    ["", "bet 1e3", "bet NaN", "bet \u0665", "hit 2", "swap", "stand secret", "bet " + "9" * 16],
)
def test_a_malformed_move_is_refused(text):
    with pytest.raises(MoveSyntaxError):
        parse_move(1, text)


words = st.sampled_from([*Action, "secret", "power", "5", "-5", "2.5", "0"]) | st.text(max_size=5)
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)
seats = st.lists(st.integers(1, 2), max_size=2)
hand_fields = {
    "cards": st.lists(st.sampled_from(DECK), max_size=20).map(" ".join),
    "moves": st.lists(
        st.builds("{} {}".format, st.integers(1, 2), st.sampled_from(MOVES)), max_size=12
    ),
    "absent": seats,
    "forfeit": seats,
}
sound_scripts = st.fixed_dictionaries(
    {"format": st.sampled_from(list(FORMATS)), "seats": st.integers(2, 3)},
    optional={"hands": st.lists(st.fixed_dictionaries({}, optional=hand_fields), max_size=3)},
)
FIELDS = ["format", "final", "rules", "seats", "chips", "cuts", "first_hand", "button", "hands"]
damage = st.one_of(
    st.dictionaries(st.sampled_from(FIELDS), junk, max_size=1),
    st.builds(lambda name, value: {"rules": {name: value}}, st.sampled_from(Rules._fields), junk),
    st.builds(
        lambda name, value: {"hands": [{name: value}]}, st.sampled_from([*hand_fields]), junk
    ),
)


@settings(max_examples=300)
@given(st.lists(words, max_size=4).map(" ".join))
def test_any_text_is_a_move_or_a_syntax_error(text):
    with contextlib.suppress(MoveSyntaxError):
        move = parse_move(1, text)
        assert parse_move(1, move.text) == move


@settings(max_examples=400)
@given(sound_scripts, damage)
def test_any_json_is_a_result_or_a_one_line_script_error(script, changes):
    try:
        result = script_result(read_script(script | changes))
    except ScriptError as error:
        lines = str(error).splitlines()
    else:
        lines = [json.dumps(result)]
        assert (result["next"] is None) != (result["places"] is None)
    assert len(lines) == 1

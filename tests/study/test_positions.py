from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import pytest
from django.http import QueryDict

from analysis import reviewing
from blackjack import engine, views
from blackjack.chips import halves
from blackjack.commands import StartHand, parse_move
from blackjack.formats import FORMATS
from blackjack.scripts.playing import play_script
from blackjack.scripts.reading import read_script
from blackjack.shoe import first_shoe
from study.board.forms import BoardForm, link_to
from study.positions import advice, observing, showing, stepping
from study.positions.laying import Laid, lay


def any_move(table, dice):
    """Specials and splits come up far more often than with a bot."""
    seat = engine.decision(table).seat
    options = views.see_own(table, seat)["options"]
    moves = [move for move, _ in showing.plain_moves(Laid(table, [], {}))]
    moves += ["split"] * 9 * ("split" in options)
    for word, option in options.items():
        if option:
            special = next((name for name in ("secret", "power") if option.get(name)), "")
            amount = min(option["max"], option["min"] + option["step"] * dice.randrange(9))
            moves += [f"{word} {amount}"] * 2 + [f"{word} {amount} {special}"]
    return parse_move(seat, dice.choice(moves))


def decisions(name, seed):
    dice = Random(seed)
    changes = {"hands": 5, "limits_from": [{"hand": 4, "min_bet": 2000, "max_bet": 9000}]}
    rules = FORMATS[name].rules.changed({"hands": 5} if name == "cruise" else changes)
    rules = rules._replace(elimination_hands=(2,) if rules.elimination_hands else ())
    shoe = first_shoe(bytes([seed]) * 32, rules)._replace(knockouts=(30,) * rules.knockout_cards)
    table, events = engine.open_table(rules, [halves(rules.chips)] * 4, shoe), []
    while not table.over:
        if table.open_hand:
            yield table, events
        command = any_move(table, dice) if table.open_hand else StartHand()
        table, happened = engine.apply(table, command)
        events = [*events, *happened] if table.open_hand else []


def as_seen(table, seat):
    """All that the seat sees of the hand, without suits and seat numbers."""
    view, own, found = views.see_table(table), views.see_own(table, seat), []

    def ranks(cards):
        return [card and card[0] for card in cards]

    for player in observing.dealt_in(table):
        shown = view["seats"][player.seat - 1]
        box = (player.seat == seat and own["box"]) or shown["box"]
        hands = [hand | {"cards": ranks(hand["cards"])} for hand in box["hands"]]
        specials = [] if table.tiebreak else [shown["secret_bets"], shown["power_chips"]]
        found.append([box | {"hands": hands, "preview": ranks([box["preview"]])}, any(specials)])
        found[-1] += [player.seat == seat, player.seat == view["button"]]
    return found, own["options"], ranks(view["dealer"]["cards"]), table.contest.hand_number


@pytest.mark.parametrize("name", FORMATS)
def test_a_position_and_its_link_show_a_player_just_what_the_table_did(name):
    kinds = set()
    for seed in range(4):
        for table, events in decisions(name, seed):
            seat = engine.decision(table).seat
            position = observing.seen_by(seat, name, table, events)
            laid = lay(position)
            assert as_seen(laid.table, laid.mover["seat"]) == as_seen(table, seat)
            kinds |= {move.split()[0] for move in position.moves}
            if seed == 0:
                query = QueryDict(urlsplit(link_to(position)).query)
                assert BoardForm(query).position() == position
                *_, last = play_script(read_script(laid.script))
                assert views.see_table(last.table) == views.see_table(laid.table)
    assert {"hit", "stand", "double", "split"} <= kinds


@pytest.mark.parametrize(
    ("name", "hidden", "other"),
    [
        ("series", ("TS 9S 5S 7H 8H 6H", "bet 2000"), ("TS 9S 5S 9H 8H KH", "bet 2000")),
        (
            "elimination",
            ("TS 9S 5S 7H 8H 6H", "bet 2000 secret"),
            ("TS 9S 5S 7H 8H KH", "bet 9000 secret"),
        ),
    ],
)
def test_X5_nothing_hidden_from_the_player_is_in_their_position(name, hidden, other):
    def position(cards, bet):
        hand = {"cards": cards, "moves": [f"1 {bet}", "2 bet 3000", "1 stand"]}
        played = list(play_script(read_script({"format": name, "seats": 2, "hands": [hand]})))
        events = [event for one in played for event in one.events]
        return observing.seen_by(2, name, played[-1].table, events)

    assert position(*hidden) == position(*other)


@pytest.mark.parametrize("name", FORMATS)
def test_any_position_can_be_played_on_to_the_end_of_its_table(name):
    dice = Random(1)
    for table, events in list(decisions(name, 5))[3::15]:
        position = observing.seen_by(engine.decision(table).seat, name, table, events)
        while position:
            laid = lay(position)
            if laid.mover:
                position = stepping.after(position, any_move(laid.table, dice).text)
            else:
                position = stepping.next_hand(position, laid)
        assert laid.table.over


def test_A3_the_board_and_a_review_grade_by_one_rule():
    assert advice.ERRORS_OF_DOUBT == reviewing.DOUBT
    assert [(least, name.split()[1]) for least, name in advice.GRADES] == list(reviewing.GRADES)
    script = Path("static/js/replay/verdicts.js").read_text(encoding="utf-8")
    assert f"LEAST_DOUBT = {advice.LEAST_DOUBT};" in script

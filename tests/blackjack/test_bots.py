from random import Random

import pytest

from blackjack import engine
from blackjack.bots import choose_move
from blackjack.bots.strategy import basic_action
from blackjack.views import see_own, see_table
from tests.blackjack.random_tables import all_steps
from tests.blackjack.scripting import hand, showdown, table

# Against 2 to 9, ten and ace, when the dealer stands on soft 17.
CHART = {
    "53": "HHHHHHHHHH",
    "54": "HDDDDHHHHH",
    "64": "DDDDDDDDHH",
    "65": "DDDDDDDDDH",
    "T2": "HHSSSHHHHH",
    "T3": "SSSSSHHHHH",
    "T4": "SSSSSHHHHH",
    "T5": "SSSSSHHHRH",
    "T6": "SSSSSHHRRR",
    "T7": "SSSSSSSSSS",
    "A2": "HHHDDHHHHH",
    "A3": "HHHDDHHHHH",
    "A4": "HHDDDHHHHH",
    "A5": "HHDDDHHHHH",
    "A6": "HDDDDHHHHH",
    "A7": "SDDDDSSHHH",
    "A8": "SSSSSSSSSS",
    "AK": "SSSSSSSSSS",
    "22": "PPPPPPHHHH",
    "33": "PPPPPPHHHH",
    "44": "HHHPPHHHHH",
    "55": "DDDDDDDDHH",
    "66": "PPPPPHHHHH",
    "77": "PPPPPPHHHH",
    "88": "PPPPPPPPPP",
    "99": "PPPPPSPPSS",
    "TT": "SSSSSSSSSS",
    "AA": "PPPPPPPPPP",
}
WHEN_THE_DEALER_HITS = {
    "65": "DDDDDDDDDD",
    "T5": "SSSSSHHHRR",
    "T7": "SSSSSSSSSR",
    "A7": "DDDDDSSHHH",
    "A8": "SSSSDSSSSS",
    "88": "PPPPPPPPPR",
}
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}


def chart_row(ranks, offered, hit_soft_17=False):
    cards = [f"{rank}S" for rank in ranks]
    actions = (
        basic_action(cards, f"{up}H", offered, hit_soft_17=hit_soft_17) for up in "23456789TA"
    )
    return "".join(LETTERS[action] for action in actions)


@pytest.mark.parametrize("hits", [False, True])
def test_basic_strategy_follows_the_chart(hits):
    played = {
        ranks: chart_row(ranks, set(LETTERS) - ({"split"} if len(set(ranks)) > 1 else set()), hits)
        for ranks in CHART
    }
    assert played == (CHART | WHEN_THE_DEALER_HITS if hits else CHART)


@pytest.mark.parametrize(
    ("ranks", "row"),
    [
        ("65", "HHHHHHHHHH"),
        ("A6", "HHHHHHHHHH"),
        ("A7", "SSSSSSSHHH"),
        ("88", "SSSSSHHHHH"),
        ("AA", "HHHHHHHHHH"),
        ("T7", "SSSSSSSSSS"),
    ],
)
def test_basic_strategy_falls_back_on_hitting_or_standing(ranks, row):
    assert chart_row(ranks, {"hit", "stand"}, hit_soft_17=True) == row


def bot_move(state, seed=0):
    seat = engine.decision(state).seat
    return choose_move(state.rules, see_table(state), see_own(state, seat), Random(seed))


def second_to_act(chips, moves, cards="", **settings):
    """What the bot in seat 2 does on hand 20 of 20."""
    settings = {"first_hand": 20, "face_down_doubles": "never"} | settings
    return bot_move(table(hand(cards, moves), chips=chips, **settings).table).text


def test_a_bot_has_a_legal_move_in_any_position():
    states = [step.before for step in all_steps() if step.before.open_hand]
    made = set()
    for seed, state in enumerate(states):
        move = bot_move(state, seed)
        engine.apply(state, move)
        made.add(move.action)
    assert made == {"bet", "decline", "swap", "keep", "redraw", *LETTERS}


@pytest.mark.parametrize(
    ("chips", "rival_bet", "bet"),
    [
        ([500, 550], 100, 145),  # ahead whether both win or both lose
        ([500, 450], 200, 145),  # takes the low
        ([500, 450], 10, 65),  # cannot have the low, so takes the high
        ([100, 900], 100, 5),  # out of reach
        ([900, 100], 5, 100),  # all in
    ],
)
def test_on_the_last_hand_a_bot_takes_the_high_or_the_low(chips, rival_bet, bet):
    assert second_to_act(chips, f"1 bet {rival_bet}") == f"bet {bet}"


def test_a_bot_plays_for_the_cut_and_not_for_the_lead():
    assert second_to_act([900, 500, 100], "1 bet 5", cuts=[2]) == "bet 5"
    assert second_to_act([600, 500, 100], "1 bet 5", cuts=[1]) == "bet 110"


def test_on_an_elimination_hand_a_bot_only_has_to_beat_the_lowest():
    chips, moves = [450, 400, 550], "1 bet 5"
    assert second_to_act(chips, moves, first_hand=8, elimination_hands=[8]) == "bet 60"
    assert int(second_to_act(chips, moves, first_hand=8).split()[1]) <= 20


def test_a_bot_catches_up_near_the_end():
    assert 100 < int(second_to_act([500, 400], "1 bet 5", first_hand=18).split()[1]) <= 120


def test_in_a_tiebreak_a_bot_counts_the_tiebreak_stacks():
    hands = showdown("1=5 2=5"), showdown("2-30 1=5"), hand(moves="1 bet 5")
    assert bot_move(table(*hands, chips=[500, 500], last_hand=1).table).text == "bet 40"


@pytest.mark.parametrize(
    ("chips", "first_hand", "bets"),
    [(500, 1, range(125, 201)), (1_200, 20, [55]), (1_600, 1, range(5, 16))],
)
def test_e5_on_a_leaderboard_a_bot_bets_boldly_until_it_has_a_good_score(chips, first_hand, bets):
    alone = table(chips=[chips], cuts=[], first_hand=first_hand).table
    assert all(bot_move(alone, seed).amount in bets for seed in range(5))


def test_e16_a_bot_keeps_back_nothing_that_the_next_minimum_would_strand():
    rising = [{"hand": 6, "min_bet": 100, "max_bet": 200}]
    assert second_to_act([50, 100], "1 bet 5", first_hand=5, limits_from=rising) == "bet 100"
    assert int(second_to_act([50, 100], "1 bet 5", first_hand=5).split()[1]) <= 15


@pytest.mark.parametrize(("pays", "move"), [("2:1", "stand"), ("1:1", "double")])
def test_e16_a_bot_doubles_a_blackjack_only_if_its_payout_falls_short(pays, move):
    position = [560, 500], "1 bet 100, 2 bet 100, 1 stand", "T A 9 T K 8"
    assert second_to_act(*position, blackjack_pays=pays) == move


def test_a_bot_keeps_its_secret_bet_for_a_deciding_hand():
    assert second_to_act([500, 450], "1 bet 10", secret_bets=1).endswith("secret")
    assert "secret" not in second_to_act([500, 450], "1 bet 10", secret_bets=1, first_hand=5)


def test_a_bot_doubles_for_need_only_on_a_deciding_hand():
    position = [500, 450], "1 bet 100, 2 bet 100, 1 stand", "T T 9 T 3 8"
    assert second_to_act(*position) == "double"
    assert second_to_act(*position, first_hand=5) == "hit"


def test_a_bot_does_not_double_when_a_plain_win_is_enough():
    assert second_to_act([500, 550], "1 bet 100, 2 bet 100, 1 stand", "T 5 6 T 6 8") == "hit"


def test_a_bot_surrenders_when_that_wins_the_table():
    assert second_to_act([500, 600], "1 bet 20, 2 bet 100, 1 stand", "T T 6 T 9 8") == "surrender"


@pytest.mark.parametrize(
    ("bet", "cards", "move"),
    [
        (100, "T 6 8 T T 9", "swap 1"),
        (5, "T 6 8 T T 9", "hit"),
        (100, "T 6 8 T 5 9", "double power"),
    ],
)
def test_a_bot_spends_its_power_chip_on_a_big_bet(bet, cards, move):
    moves = f"1 bet 5, 2 bet {bet}, 1 stand"
    assert second_to_act([500, 500], moves, cards, power_chips=1, first_hand=5) == move


@pytest.mark.parametrize(("seen", "move"), [("9", "keep"), ("3", "redraw")])
def test_a_bot_keeps_a_good_previewed_card(seen, move):
    moves = "1 bet 5, 2 bet 100, 1 stand, 2 double power"
    assert second_to_act([500, 500], moves, f"T 6 8 T 5 9 {seen}", power_chips=1) == move

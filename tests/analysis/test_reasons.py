"""Each sentence is read as a player would read it, and then tried on the real engine."""

import re
from collections import Counter
from random import Random

import pytest

from analysis import api, reasons
from analysis.goals import Goal
from analysis.positions import seen_by
from analysis.reasons import deciding
from analysis.stages import read_stage
from blackjack.cards import DECK, total
from blackjack.commands import parse_move
from blackjack.events import Log
from blackjack.hand import checks, play
from blackjack.hand.state import Phase
from blackjack.shoe import StackedShoe
from tests.analysis.positions import script, table_of

RESULTS = {"win": {"win"}, "lose": {"lose", "bust"}, "push": {"push"}}
KINDS = (
    "you both lose",
    "you both win",
    "whatever they bet",
    "you double",
    "doubles and wins",
    "has blackjack",
    "only if the dealer",
    "unless the dealer",
    "Surrendering",
    "Splitting",
    "Doubling",
)


def any_move(dice, hand, words=None):
    options = checks.options(hand)
    word = dice.choice([word for word in options if words is None or word in words])
    least, most, step = options[word]
    if word == "swap":
        return "swap 1"
    return (
        f"{word} {dice.choice([most, dice.randrange(least, most + 1, step)]) / 2:g}"
        if step
        else word
    )


def made(hand, move):
    return play.play(hand, parse_move(hand.box.seat, move), Log())


def random_table(dice, **rules):
    chips = [dice.randrange(60, 130, 5) for _ in range(dice.choice([2, 2, 3]))]
    table = table_of(script(chips, max_bet=50, **rules))
    cards = dice.choices(DECK, k=60)
    if dice.random() < 0.3:
        cards[len(chips) + 1] = cards[0]
    hand = table.hand._replace(shoe=StackedShoe(tuple(cards)))
    for _ in range(dice.randrange(2 * len(chips) + 1)):
        if (after := made(hand, any_move(dice, hand))).phase is not Phase.SETTLED:
            hand = after
    return table._replace(hand=hand)


def played_out(dice, hand, move, doubler):
    """With fresh cards. Nobody stakes more, apart from the seat that the sentence has double."""
    hand = hand._replace(shoe=StackedShoe(tuple(dice.choices(DECK, k=60))))
    if hand.phase is Phase.INSURANCE:
        hand = hand._replace(dealer=(hand.dealer[0], dice.choice(DECK)))
    hand = made(hand, move)
    while hand.phase is not Phase.SETTLED:
        options = checks.options(hand)
        if hand.box.seat == doubler and "double" in options:
            hand = made(hand, "double")
        else:
            low = hand.phase is Phase.PLAYING and hand.holding.points < 15
            hand = made(hand, any_move(dice, hand, {"hit"} if low else {"bet", "decline", "stand"}))
    return hand


def applies(words, hand, own, rival, move):
    def ended(box, result):
        return all(holding.outcome in RESULTS[result] for holding in box.holdings)

    blackjack = len(hand.dealer) == 2 and total(hand.dealer).points == 21
    if ("no blackjack" if blackjack else "has blackjack") in words:
        return False
    fixed = move == "surrender" or (move in ("stand", "decline") and own.holdings[0].blackjack)
    ours = re.findall(r"you (?:both )?(win|lose|push)", words)
    theirs = re.findall(r"(?:you both|seat \d(?: doubles and)?) (win|lose|push)", words)
    if "doubles and" in words and not rival.holdings[0].doubled:
        return False
    return all(fixed or ended(own, r) for r in ours) and all(ended(rival, r) for r in theirs)


def witnessed(dice, hand, sentence, best, played):
    """Raises if a hand contradicts the sentence. True if some hand bore on it."""
    seat, (first, _, second) = hand.box.seat, sentence.partition(". ")
    named = re.search(r"(?:of|behind) seat (\d)", first)
    other = int(named[1]) if named else 3 - seat
    doubler = seat if "you double" in first else other if "doubles and" in first else None
    claims = [(best, first, True)] + [(played, f"{first} {second}", False)] * ("does not" in second)
    if not second:
        claims = [("stand", first, None)]
    seen = False
    for move, words, expected in claims * 14:
        end = played_out(dice, hand, move, doubler)
        own, rival = end.box_of(seat), end.box_of(other)
        ahead = own.stack + own.net > rival.stack + rival.net
        if expected is None:
            dealer = total(end.dealer).points
            listed = ("busts" if dealer > 21 else str(dealer)) in words.partition("dealer")[2]
            wanted = "behind" not in words if "whatever" in words else listed == ("only" in words)
            assert ahead == wanted, (sentence, end)
            seen = True
        elif applies(words, end, own, rival, move):
            assert ahead == expected, (sentence, move, end)
            seen = True
    return seen


def test_every_kind_of_reason_holds_on_the_real_engine():
    dice, tried = Random(1), Counter()
    for _ in range(6000):
        table = random_table(dice)
        best, played = (any_move(dice, table.hand) for _ in range(2))
        stage = read_stage(seen_by(table, table.hand.box.seat, Goal()))
        sentence = deciding.cause(stage, best, played) if best != played else None
        kinds = [kind for kind in KINDS if kind in (sentence or "")]
        wanted = sentence and min((tried[kind] for kind in kinds), default=tried[None]) < 12
        if wanted and witnessed(dice, table.hand, sentence, best, played):
            tried.update(kinds or [None])
        if all(tried[kind] >= 6 for kind in KINDS):
            return
    raise AssertionError(f"Some kinds were hardly met: {tried}")


def cause(data, best, played, **goal):
    table = table_of(data)
    return deciding.cause(
        read_stage(seen_by(table, table.hand.box.seat, Goal(**goal))), best, played
    )


def test_the_wording():
    assert cause(script([400, 400], moves="1 bet 200"), "bet 195", "bet 200") == (
        "Betting 195 puts you ahead if you both lose. Betting 200 does not."
    )
    assert cause(script([500, 900], cuts=[]), "bet 155", "bet 150", score_to_beat=650) == (
        "Betting 155 puts you ahead of the score to beat if you win. Betting 150 does not."
    )


def test_no_cause_is_given_for_a_hand_that_decides_nothing():
    assert cause(script([400, 400], moves="1 bet 200", left=9), "bet 195", "bet 200") is None


def reason(data, best, played):
    return api.reason(data, {"move": best, "chance": 0.996}, {"move": played, "chance": 0.1})


@pytest.mark.parametrize(
    ("chips", "best", "played", "expected"),
    [
        (
            [400, 520, 300],
            125,
            40,
            "As the stacks stand, with 5 hands left, winning 125 leaves you 5 ahead of seat 2. "
            "Winning 40 leaves you 80 behind seat 2.",
        ),
        (
            [400, 520, 300],
            120,
            40,
            "You are 120 behind seat 2, with 5 hands left. "
            "Getting ahead takes 2 wins of 120, or 4 of 40.",
        ),
        (
            [150, 520],
            5,
            150,
            "Losing 150 puts you out, with 5 hands left. Losing 5 leaves you 145.",
        ),
        (
            [600, 300, 520],
            75,
            80,
            "You are 80 ahead of seat 3, with 5 hands left. "
            "Losing 80 gives up that lead. Losing 75 does not.",
        ),
        (
            [500, 520],
            25,
            90,
            "Winning 25 is enough to pass seat 2 as the stacks stand. Staking 90 risks 65 more.",
        ),
        (
            [400, 900],
            5,
            100,
            "Losing 100 costs 25% of your stack, with 5 hands left, "
            "and more hands are lost than won.",
        ),
        ([900, 100], 10, 5, "Betting 10 gives you a chance of 99.6%, against 10.0% for betting 5."),
    ],
)
def test_a_bet_with_hands_to_come(chips, best, played, expected):
    assert reason(script(chips, left=5), f"bet {best}", f"bet {played}") == expected


def test_a_bet_before_an_elimination_hand():
    def near(chips):
        return script(chips, left=5, elimination_hands=[18])

    assert reason(near([300, 900, 350]), "bet 55", "bet 50") == (
        "You have the lowest stack, and the lowest leaves after hand 18. "
        "Winning 55 passes seat 3. Winning 50 does not."
    )
    assert reason(near([400, 900, 350]), "bet 45", "bet 55") == (
        "The lowest stack leaves after hand 18. "
        "Losing 55 takes you under seat 3, who has the least now. Losing 45 does not."
    )


def dealt(cards):
    return script([400, 900], cards, "1 bet 100, 2 bet 5", left=9, hit_soft_17=False)


def test_a_play_is_explained_by_its_published_odds():
    # From an endless shoe, 11 against a 6 is worth 0.667 bets doubled and 0.334 hit.
    assert reason(dealt("6 T 6 5 T T"), "double 100", "hit") == (
        "With 11 against a 6, doubling for 100 wins 67 on average, and hitting wins 33."
    )
    # The dealer busts 42.3% of sixes. A hit on 16 wins with an ace, 2, 3, 4 or 5 at most.
    assert reason(dealt("T T 6 6 T T"), "stand", "hit") == (
        "With 16 against a 6, standing wins 42% of the time, and hitting 26%."
    )


def test_a_play_that_is_not_for_the_most_chips_is_not_explained_by_them():
    assert reason(dealt("T T 5 3 T T"), "double 100", "surrender") == (
        "You are 500 behind seat 2, with 9 hands left. Surrendering gives up the chance to win 200."
    )


def test_any_two_legal_moves_get_a_reason():
    dice = Random(2)
    for _ in range(300):
        rules = dice.choice([{}, {"power_chips": 1, "face_down_doubles": "never"}])
        table = random_table(dice, left=dice.choice([1, 2, 6]), **rules)
        best, played = (any_move(dice, table.hand) for _ in range(2))
        stage = read_stage(seen_by(table, table.hand.box.seat, Goal()))
        assert reasons.explain(stage, best, played, {best: 0.5, played: 0.4}).endswith(".")

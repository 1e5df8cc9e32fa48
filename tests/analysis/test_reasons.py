"""Each sentence is read as a player would read it, and then tried on the real engine."""

import re
from collections import Counter
from random import Random

from analysis import reasons
from analysis.goals import Goal
from analysis.positions import seen_by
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
    return (
        f"{word} {dice.choice([most, dice.randrange(least, most + 1, step)]) / 2:g}"
        if step
        else word
    )


def made(hand, move):
    return play.play(hand, parse_move(hand.box.seat, move), Log())


def random_table(dice):
    chips = [dice.randrange(60, 130, 5) for _ in range(dice.choice([2, 2, 3]))]
    table = table_of(script(chips, max_bet=50))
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
        sentence = reasons.cause(stage, best, played) if best != played else None
        kinds = [kind for kind in KINDS if kind in (sentence or "")]
        wanted = sentence and min((tried[kind] for kind in kinds), default=tried[None]) < 12
        if wanted and witnessed(dice, table.hand, sentence, best, played):
            tried.update(kinds or [None])
        if all(tried[kind] >= 6 for kind in KINDS):
            return
    raise AssertionError(f"Some kinds were hardly met: {tried}")


def cause(data, best, played, **goal):
    table = table_of(data)
    return reasons.cause(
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

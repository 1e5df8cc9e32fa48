"""The duel as a viewer sees it. A Secret Bet or a hole card is guessed from what its owner did."""

import math

from analysis.duel import betting
from analysis.duel.playing import Duel, moves_in_play
from analysis.hand.boxes import Box, Guesses, read_box
from analysis.hand.odds import DRAWS, total_of
from analysis.hand.solver import double_offer
from analysis.stages import Player, Stage
from blackjack.cards import VALUE
from blackjack.rules import Rules
from blackjack.view_types import BoxView

# A move that costs this much more chance than another is made e times less often.
CARE = 0.02
# No move is ruled out altogether.
LEAST_ODDS = 0.02


def read_duel(stage: Stage) -> Duel:
    assert stage.up_card
    first, second = (stage.players[row] for row in stage.playing_order)
    ones, others = (_guesses(stage, row) for row in stage.playing_order)
    duel = Duel(stage.limits, VALUE[stage.up_card], first.chips - second.chips, (ones, others))
    view = first.box
    assert view is not None
    hidden = len(ones) > 1 or view["bet"] is None
    if hidden and len(view["hands"]) == 1 and view["hands"][0]["ending"]:
        return duel.with_side(0, _in_the_light_of_play(duel, first, view))
    return duel


def _guesses(stage: Stage, row: int) -> Guesses:
    player, limits = stage.players[row], stage.limits
    view = player.box
    assert view is not None
    holes, cards = [(0, 1.0)], view["hands"][0]["cards"]
    if view["hole"] is not None and cards[view["hole"]] is None:
        shown = [VALUE[card] for card in cards if card]
        # At 21 or more it would have been turned over (X4).
        holes = [(hole, odds) for hole, odds in DRAWS if total_of([*shown, hole]).points < 21]
    players = [(1.0, player)]
    if view["bet"] is None:
        guessed = betting.hidden_bets(stage, row).items()
        players = [(p, each) for bet, p in guessed if (each := _betting(limits, player, bet))]
        players = players or [(1.0, _with_the_most(stage, row))]
    return _whole(
        [(odds * p, read_box(limits, each, hole)) for p, each in players for hole, odds in holes]
    )


def _betting(rules: Rules, player: Player, bet: float) -> Player | None:
    """If the Secret Bet is this, and any double is for the most. None if that cannot be."""
    view = player.box
    assert view is not None
    free, holdings = player.chips - bet * len(view["hands"]), []
    doubles = sum(holding["doubled"] for holding in view["hands"])
    for holding in view["hands"]:
        offer = double_offer(rules, bet, free / doubles) if holding["doubled"] else None
        if holding["doubled"] and offer is None:
            return None
        holdings.append(holding.copy())
        holdings[-1]["double"] = offer.most if offer else 0
    free -= sum(holding["double"] or 0 for holding in holdings)
    shown: BoxView = {**view, "bet": bet, "behind": free, "hands": holdings}
    return player._replace(box=shown) if free >= 0 else None


def _with_the_most(stage: Stage, row: int) -> Player:
    """No likely bet leaves the chips for the splits and doubles that were made."""
    player = stage.players[row]
    bets = reversed(stage.bet_offer(row).spread(100))
    return next(filter(None, (_betting(stage.limits, player, bet) for bet in bets)), player)


def _whole(guesses: Guesses) -> Guesses:
    whole = sum(odds for odds, _ in guesses)
    return [(odds / whole, box) for odds, box in guesses]


def _in_the_light_of_play(duel: Duel, first: Player, view: BoxView) -> Guesses:
    """The first player's one holding is over. A guess is likelier if it explains the moves."""
    guesses, holding = duel.sides[0], view["hands"][0]
    if not guesses[0][1].finished:  # A surrender or a blackjack.
        return guesses
    at_the_deal = duel.with_side(1, _as_dealt(duel))._replace(most_holdings=2)
    held = len(holding["cards"])
    made = ["double"] if holding["doubled"] else ["hit"] * (held - 2) + ["stand"]
    if total_of(guesses[0][1].finished[0].cards).points >= 21 and not holding["doubled"]:
        made.pop()
    surrendered: Guesses = []
    for cards, move in enumerate(made, start=2):
        then = [(odds, _holding(first, box, cards)) for odds, box in guesses]
        habits = [_habit(moves) for moves in moves_in_play(at_the_deal.with_side(0, then), 0)]
        if view["bet"] is None and made == ["stand"] and duel.rules.surrender:  # They look alike.
            surrendered = [
                (odds * habit["surrender"], box._replace(finished=(), banked=-box.bet / 2))
                for (odds, box), habit in zip(guesses, habits, strict=True)
            ]
        guesses = [
            (odds * habit[move], box) for (odds, box), habit in zip(guesses, habits, strict=True)
        ]
    return _whole(guesses + surrendered)


def _holding(player: Player, box: Box, cards: int) -> Box:
    """A finished box, back when it had this many cards."""
    free = player.chips - box.bet + box.banked
    held = box.finished[0].cards[:cards]
    return box._replace(free=free, cards=held, finished=(), as_dealt=cards == 2)


def _as_dealt(duel: Duel) -> Guesses:
    """The second player's box, as the first saw it."""
    found = []
    for odds, box in duel.sides[1]:
        cards = box.finished[0].cards if box.finished else box.cards
        staked = sum(done.stake for done in box.finished) + box.bet * len(box.waiting)
        dealt = Box(box.bet, box.free + staked + box.previewing, cards[:2], banked=box.banked)
        if box.finished or box.waiting:
            dealt = dealt._replace(cards=(cards[0], cards[0]))
        if duel.rules.player_hole_card and sorted(dealt.cards) != [1, 10]:
            holes = [(p, (cards[0], hole)) for hole, p in DRAWS if {cards[0], hole} != {1, 10}]
            found += [(odds * p, dealt._replace(cards=hand)) for p, hand in holes]
        else:
            found.append((odds, dealt))
    return _whole(found)


def _habit(chances: dict[str, float]) -> dict[str, float]:
    """How often a good player makes each kind of move."""
    best, weights = max(chances.values()), dict.fromkeys(("hit", "stand", "double"), 0.0)
    for move, chance in chances.items():
        word = move.split()[0]
        weights[word] = max(weights.get(word, 0), math.exp((chance - best) / CARE))
    whole = sum(weights.values())
    return {word: weight / whole + LEAST_ODDS for word, weight in weights.items()}

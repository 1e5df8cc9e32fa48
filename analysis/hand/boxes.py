"""A box as the solver takes it, and what it stands to win."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from analysis.arrays import Array
from analysis.hand.odds import FINALS, WINS, endings_after, total_of
from analysis.stages import Player
from blackjack.cards import VALUE
from blackjack.rules import Rules


class Finished(NamedTuple):
    """A holding that only waits for the dealer."""

    stake: float
    cards: tuple[int, ...]
    face_down: int = 0  # how many more it has, which nobody has seen


class Box(NamedTuple):
    """Amounts are chips."""

    bet: float
    free: float
    cards: tuple[int, ...] = ()  # of the holding in play; none once the box is played out
    waiting: tuple[int, ...] = ()  # split cards whose turn is to come
    finished: tuple[Finished, ...] = ()
    banked: float = 0  # what no final can change: lost insurance, a surrender, a blackjack
    as_dealt: bool = True
    power_chips: int = 0
    previewing: float = 0  # the amount of a Power Chip double that waits for keep or redraw
    preview: int | None = None


# What a box may be, for all that a viewer can see of it, each with its odds.
Guesses: TypeAlias = list[tuple[float, Box]]


class Results(NamedTuple):
    """Some ways for a box to end."""

    nets: Array  # ascending
    odds: Array  # [way, dealer's final, net]


def blackjack_pays(rules: Rules) -> float:
    wins, stake = rules.blackjack_odds
    return wins / stake


def net_against_blackjack(box: Box) -> float:
    """While insurance is on offer, when that is all that has been banked."""
    return -2 * box.banked - (0 if sorted(box.cards) == [1, 10] else box.bet)


def read_box(rules: Rules, player: Player, hole: int = 0) -> Box:
    """`hole` stands in for a hidden hole card, and the minimum for a Secret Bet."""
    view = player.box
    assert view is not None
    bet, insurance = view["bet"] or rules.min_bet, view["insurance"] or 0
    box = Box(bet, view["behind"], banked=-insurance, power_chips=player.power_chips)
    for holding in view["hands"]:
        cards = tuple(VALUE[card] if card else hole for card in holding["cards"] if card or hole)
        doubled = (holding["double"] or bet) if holding["doubled"] else 0
        if holding["ending"] == "surrendered":
            box = box._replace(banked=box.banked - bet / 2)
        elif holding["blackjack"] and not doubled and holding["ending"]:
            box = box._replace(banked=box.banked + bet * blackjack_pays(rules))
        elif holding["ending"]:
            done = Finished(bet + doubled, cards, len(holding["cards"]) - len(cards))
            box = box._replace(finished=(*box.finished, done))
        elif box.cards:
            box = box._replace(waiting=box.waiting + cards)
        else:
            as_dealt = len(view["hands"]) == 1 and len(cards) == 2 and not player.swapped
            if total_of(cards).points == 21:
                as_dealt = holding["blackjack"]
            preview = VALUE[view["preview"]] if view["preview"] else None
            box = box._replace(cards=cards, as_dealt=as_dealt, previewing=doubled, preview=preview)
    return box


def results(nets: Array, finished: Sequence[Finished]) -> Results:
    """`nets` is [way, final]. The finished holdings are added to each way."""
    extras = {0.0: np.ones(FINALS)}
    for stake, cards, face_down in finished:
        endings, before = endings_after(total_of(cards), face_down), extras
        extras = {}
        for sign in (-1, 0, 1):
            odds = endings @ (sign == WINS)
            for extra, so_far in before.items():
                net = extra + sign * stake
                extras[net] = extras.get(net, 0) + so_far * odds
    levels = np.unique(np.unique(nets)[:, None] + list(extras))
    spread = np.zeros((len(nets), FINALS, len(levels)))
    ways, finals = np.arange(len(nets))[:, None], np.arange(FINALS)
    for extra, odds in extras.items():
        spread[ways, finals, np.searchsorted(levels, nets + extra)] += odds
    return Results(levels, spread)

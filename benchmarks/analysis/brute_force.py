"""A two-player last hand, solved by trying every move and card on the real engine.

It shares no code with `analysis`. A *world* is a list of hands that look alike to both players,
each with its odds: they differ only in face-down cards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import TypeAlias

from blackjack.cards import VALUE, Card, total
from blackjack.commands import Action, Move
from blackjack.events import Log
from blackjack.hand import checks, play, settlement
from blackjack.hand.state import Hand, Holding, Lie, Phase
from blackjack.shoe import OutOfCardsError, StackedShoe

CARDS = {f"{rank}S": (4 if rank == "T" else 1) / 13 for rank in "A23456789T"}
# Stands in while the players play: no blackjack, and no draw.
IDLE_DEALER = ("TS", "8S")
World: TypeAlias = list[tuple[float, Hand]]


@cache
def dealers(cards: tuple[Card, ...], hit_soft_17: bool) -> dict[tuple[Card, ...], float]:
    """A hand for each total that the dealer can end on, with its odds. No blackjack."""
    points, soft = total(cards)
    if points > 17 or (points == 17 and not (soft and hit_soft_17)):
        return {("TS", "5S", f"{min(points, 22) - 15}S"): 1.0}
    odds = {c: p for c, p in CARDS.items() if len(cards) > 1 or total((*cards, c)).points < 21}
    found: dict[tuple[Card, ...], float] = defaultdict(float)
    for card, chance in odds.items():
        for final, later in dealers(tuple(sorted((*cards, card))), hit_soft_17).items():
            found[final] += chance * later / sum(odds.values())
    return found


class BruteForce:
    def __init__(self, hand: Hand) -> None:
        self.up, self.known = hand.dealer[0], dict[object, float]()
        self.start = hand._replace(dealer=IDLE_DEALER)

    def moves(self) -> dict[str, float]:
        """The chance of the player whose turn it is, after each legal move."""
        firsts = {move.text: self._after([(1, self.start)], move) for move in _legal(self.start)}
        return {move: 1 - first if self.start.turn else first for move, first in firsts.items()}

    def _worth(self, world: World) -> float:
        """The chance of whoever plays first."""
        hand = world[0][1]
        key = frozenset((round(odds, 12), _key(each)) for odds, each in world)
        if key not in self.known:
            if hand.phase is Phase.SETTLED:
                self.known[key] = sum(
                    odds * later * _first_wins(each, dealer)
                    for odds, each in world
                    for dealer, later in dealers((self.up,), hand.rules.hit_soft_17).items()
                )
            else:
                worths = [self._after(world, move) for move in _legal(hand)]
                self.known[key] = min(worths) if hand.turn else max(worths)
        return self.known[key]

    def _after(self, world: World, move: Move) -> float:
        seen: dict[object, dict[object, tuple[float, Hand]]] = defaultdict(dict)
        for odds, hand in world:
            for chance, drawn, after in _dealt(hand, move, ()):
                alike, key = seen[drawn], _key(after)
                alike[key] = alike.get(key, (0, after))[0] + odds * chance, after
        worth = 0.0
        for alike in seen.values():
            whole = sum(odds for odds, _ in alike.values())
            worth += whole * self._worth([(odds / whole, hand) for odds, hand in alike.values()])
        hand = world[0][1]
        if hand.phase is Phase.INSURANCE and after.phase is not Phase.INSURANCE:
            return (9 * worth + 4 * _first_wins(after_insurance(hand, after), ("AS", "TS"))) / 13
        return worth


def after_insurance(before: Hand, after: Hand) -> Hand:
    boxes = zip(before.boxes, after.boxes, strict=True)
    return before._replace(boxes=tuple(b._replace(insurance=a.insurance) for b, a in boxes))


def _dealt(
    hand: Hand, move: Move, cards: tuple[Card, ...]
) -> Iterator[tuple[float, tuple[Card, ...], Hand]]:
    """Each way that the move can go: its odds, the cards that it shows, and the hand after it."""
    log = Log()
    try:
        after = play.play(hand._replace(shoe=StackedShoe(cards)), move, log)
    except OutOfCardsError:
        for card, odds in CARDS.items():
            for later, shown, after in _dealt(hand, move, (*cards, card)):
                yield odds * later, shown, after
    else:
        facts = [event.facts for event in log if "lie" in event.facts]
        yield 1.0, tuple(fact["card"] for fact in facts if fact["lie"] is not Lie.DOWN), after


def _legal(hand: Hand) -> Iterator[Move]:
    seat = hand.box.seat
    for action, limits in checks.options(hand).items():
        if action is Action.SWAP:
            yield from (Move(seat, action, card=n + 1) for n in range(len(hand.holding.cards)))
        elif not limits.step:
            yield Move(seat, action)
        else:
            powers = {False, action is Action.DOUBLE and hand.box.power_chips > 0}
            for amount in range(limits.least, limits.most + 1, limits.step):
                yield from (Move(seat, action, Decimal(amount) / 2, power=on) for on in powers)


def _key(hand: Hand) -> object:
    def of(holding: Holding, may_swap: bool) -> object:
        cards = [dealt.card for dealt in holding.cards]
        if holding.ending:
            points = min(max(holding.points, 16), 22)
            return holding.doubled, holding.ending == "surrendered", holding.blackjack, points
        values = tuple(sorted(VALUE[card] for card in cards))
        exact = may_swap or len(cards) <= 2
        return values if exact else total(cards), holding.doubled, holding.as_dealt

    boxes = tuple(
        (
            box.insurance,
            box.power_chips,
            frozenset(Counter(of(each, box.power_chips > 0) for each in box.holdings).items()),
        )
        for box in hand.boxes
    )
    return hand.phase, hand.turn, hand.preview, boxes


def _first_wins(hand: Hand, dealer: tuple[Card, ...]) -> float:
    first, second = settlement.settle(hand._replace(dealer=dealer), Log()).boxes
    lead = first.stack + first.net - second.stack - second.net
    return 0.5 if lead == 0 else float(lead > 0)

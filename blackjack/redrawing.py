"""A hand in play with all that one seat cannot see drawn again, so that hindsight is no help."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import NamedTuple

from blackjack import engine, views
from blackjack.bots import choose_move
from blackjack.bots.strategy import basic_action
from blackjack.cards import KNOCKOUT, RANKS, SUITS, Card
from blackjack.commands import Action, Command, Move, RefusedError
from blackjack.hand import checks
from blackjack.hand.state import Hand, Phase
from blackjack.shoe import OutOfCardsError, StackedShoe
from blackjack.table.state import Table

# How often a player does what basic strategy would not. Their moves say something of a hole card.
SURPRISE = 0.08


class HandSoFar(NamedTuple):
    cards: tuple[Card, ...]
    commands: tuple[Command, ...]  # from its StartHand

    def with_card(self, index: int, card: Card) -> "HandSoFar":
        return self._replace(cards=(*self.cards[:index], card, *self.cards[index + 1 :]))

    def with_command(self, index: int, command: Command) -> "HandSoFar":
        commands = self.commands
        return self._replace(commands=(*commands[:index], command, *commands[index + 1 :]))


def redraw(table: Table, hand: HandSoFar, seat: int, dice: Random) -> HandSoFar:
    """`table` is as it was before the hand. To `seat`, the result looks just the same.

    Nothing here knows what is hidden: a change stands only if `blackjack.views` hides it.
    """
    viewer = _Viewer(table, hand, seat)
    secret_moves = viewer.secret_moves(hand)
    for index in secret_moves:
        hand = viewer.first_alike(
            hand, index, _plainest(viewer.open_hand(hand, index), hand, index)
        )
    for index in secret_moves:
        if viewer.open_hand(hand, index).phase is Phase.BETTING:
            hand = viewer.first_alike(hand, index, _bets(viewer.tables(hand)[index], dice))
    for index, card in enumerate(hand.cards):
        other_suit = card[0] + ("S" if card[1] != "S" else "H")
        if card != KNOCKOUT and viewer.likelihood(hand.with_card(index, other_suit)):
            choices = [hand.with_card(index, rank + dice.choice(SUITS)) for rank in RANKS]
            hand = dice.choices(choices, list(map(viewer.likelihood, choices)))[0]
    for index in secret_moves:
        if _is_weak(before := viewer.open_hand(hand, index)):
            hand = viewer.first_alike(hand, index, [Move(before.box.seat, Action.SURRENDER)])
    return hand


class _Viewer:
    def __init__(self, table: Table, hand: HandSoFar, seat: int) -> None:
        self._table, self._seat = table, seat
        self._seen = self._play(hand)[1]

    def _play(self, hand: HandSoFar) -> tuple[list[Table], list[object]]:
        """The table before each command, and all that the seat is shown."""
        table, tables, seen = self._table._replace(shoe=StackedShoe(hand.cards)), [], list[object]()
        for command in hand.commands:
            tables.append(table)
            table, events = engine.apply(table, command)
            seen += [views.see_event(event, self._seat) for event in events]
        return tables, [*seen, views.see_table(table), views.see_own(table, self._seat)]

    def tables(self, hand: HandSoFar) -> list[Table]:
        return self._play(hand)[0]

    def open_hand(self, hand: HandSoFar, index: int) -> Hand:
        found = self.tables(hand)[index].open_hand
        assert found is not None
        return found

    def _rivals_moves(self, hand: HandSoFar, tables: list[Table]) -> list[tuple[int, Move, Hand]]:
        return [
            (index, move, table.hand)
            for index, (move, table) in enumerate(zip(hand.commands, tables, strict=True))
            if isinstance(move, Move) and move.seat != self._seat and table.hand
        ]

    def secret_moves(self, hand: HandSoFar) -> list[int]:
        moves = self._rivals_moves(hand, self.tables(hand))
        return [index for index, move, before in moves if move.secret or before.box.secret]

    def likelihood(self, hand: HandSoFar) -> float:
        """Of the rivals' moves with these cards; 0 if the seat would have seen a difference."""
        try:
            tables, seen = self._play(hand)
        except (RefusedError, OutOfCardsError):
            return 0
        moves = self._rivals_moves(hand, tables)
        surprises = sum(_is_surprising(move, before) for _, move, before in moves)
        return SURPRISE**surprises if seen == self._seen else 0

    def first_alike(self, hand: HandSoFar, index: int, moves: Sequence[Move]) -> HandSoFar:
        choices = (hand.with_command(index, move) for move in moves)
        return next(filter(self.likelihood, choices), hand)


def _usual(hand: Hand, offered: set[Action]) -> Action:
    cards = [dealt.card for dealt in hand.holding.cards]
    return basic_action(cards, hand.dealer[0], offered, hit_soft_17=hand.rules.hit_soft_17)


def _is_weak(hand: Hand) -> bool:
    if hand.phase is not Phase.PLAYING or Action.SURRENDER not in checks.options(hand):
        return False
    return _usual(hand, set()) is Action.HIT


def _is_surprising(move: Move, hand: Hand) -> bool:
    if hand.phase is not Phase.PLAYING or move.action in (Action.SWAP, Action.TIMEOUT):
        return False
    if hand.box.secret and move.action is Action.STAND:  # It may have been a surrender.
        return False
    return _usual(hand, {move.action}) is not move.action


def _plainest(before: Hand, hand: HandSoFar, index: int) -> list[Move]:
    """The moves to try in place of a secret bettor's, which keep nothing of what it hid."""
    move = hand.commands[index]
    assert isinstance(move, Move)
    if move.action is Action.DOUBLE:
        return [move._replace(amount=None), move._replace(amount=Decimal(before.rules.min_bet))]
    return [Move(move.seat, action) for action in (Action.DECLINE, Action.STAND, Action.KEEP)]


def _bets(table: Table, dice: Random) -> list[Move]:
    """A bot's half of the time, else the most, or any. Then less, until the moves after it fit."""
    assert table.hand is not None
    seat = table.hand.box.seat
    own = views.see_own(table, seat)
    offer = own["options"]["bet"]
    least, most, step = (Decimal(str(one)) for one in (offer["min"], offer["max"], offer["step"]))
    bots = choose_move(table.rules, views.see_table(table), own, dice).amount or least
    anything = least + step * dice.randint(0, int((most - least) // step))
    amount = dice.choice([bots, bots, most, anything])
    amounts = [max(least, amount // part // step * step) for part in (1, 2, 3, 4, 8)]
    return [Move(seat, Action.BET, one, secret=True) for one in [*amounts, least]]

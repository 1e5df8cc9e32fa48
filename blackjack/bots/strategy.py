"""Basic strategy for four to eight decks, with doubles after splits and late surrender."""

from collections.abc import Container, Sequence

from blackjack.cards import VALUE, Card, total
from blackjack.commands import Action

ACE = 11  # as the dealer's up card

# Each chart gives the up cards against which the move is right.
_SPLIT: dict[int, Container[int]] = {
    1: range(2, 12),
    2: range(2, 8),
    3: range(2, 8),
    4: (5, 6),
    6: range(2, 7),
    7: range(2, 8),
    8: range(2, 12),
    9: (2, 3, 4, 5, 6, 8, 9),
}
# These are keyed by whether the dealer hits soft 17, then by total.
_SURRENDER: dict[bool, dict[int, Container[int]]] = {
    False: {15: (10,), 16: (9, 10, ACE)},
    True: {15: (10, ACE), 16: (9, 10, ACE), 17: (ACE,)},
}
_DOUBLE_HARD: dict[bool, dict[int, Container[int]]] = {
    False: {9: range(3, 7), 10: range(2, 10), 11: range(2, 11)},
    True: {9: range(3, 7), 10: range(2, 10), 11: range(2, 12)},
}
_LOW_SOFT = {13: (5, 6), 14: (5, 6), 15: (4, 5, 6), 16: (4, 5, 6), 17: (3, 4, 5, 6)}
_DOUBLE_SOFT: dict[bool, dict[int, Container[int]]] = {
    False: {**_LOW_SOFT, 18: range(3, 7)},
    True: {**_LOW_SOFT, 18: range(2, 7), 19: (6,)},
}


def basic_action(
    cards: Sequence[Card], up_card: Card, offered: Container[str], *, hit_soft_17: bool
) -> Action:
    """The best of the offered moves for somebody who only wants to lose least."""
    up = ACE if VALUE[up_card] == 1 else VALUE[up_card]
    points, soft = total(cards)
    splits = Action.SPLIT in offered and up in _SPLIT.get(VALUE[cards[0]], ())
    if Action.SURRENDER in offered and not soft:
        worth_splitting = splits and not (hit_soft_17 and up == ACE)
        if up in _SURRENDER[hit_soft_17].get(points, ()) and not worth_splitting:
            return Action.SURRENDER
    if splits:
        return Action.SPLIT
    doubles = _DOUBLE_SOFT if soft else _DOUBLE_HARD
    if Action.DOUBLE in offered and up in doubles[hit_soft_17].get(points, ()):
        return Action.DOUBLE
    return Action.STAND if points >= _lowest_stand(up, soft=soft) else Action.HIT


def _lowest_stand(up: int, *, soft: bool) -> int:
    if soft:
        return 18 if up <= 8 else 19
    if up >= 7:
        return 17
    return 12 if up >= 4 else 13

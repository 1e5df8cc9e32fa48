"""Where cards come from: a verifiable shuffle at a live table, a listed order in a script."""

from typing import NamedTuple, TypeAlias

from blackjack.cards import DECK, KNOCKOUT, Card
from blackjack.randomness import Stream
from blackjack.records import often_replaced
from blackjack.rules import Rules


class OutOfCardsError(Exception):
    """A stacked shoe was asked for more cards than it lists."""


@often_replaced
class ShuffledShoe(NamedTuple):
    key: bytes
    number: int
    cards: tuple[Card, ...]
    position: int
    cut: int  # how many cards lie in front of the cut card
    every_hand: bool
    dealt: int  # over all of this table's shoes
    knockouts: tuple[int, ...]  # each comes up once this many cards have been dealt
    given: tuple[Card, ...] = ()  # still to come from another table, before any of its own

    def __repr__(self) -> str:
        # Keeps the key and the order out of logs and tracebacks.
        return f"ShuffledShoe(number={self.number})"

    @property
    def cut_card_shown(self) -> bool:
        return not self.every_hand and self.position > self.cut

    def draw(self) -> tuple[Card, "ShuffledShoe"]:
        if self.given:
            return self.given[0], self._replace(given=self.given[1:])
        if self.knockouts and self.knockouts[0] == self.dealt:
            return KNOCKOUT, self._replace(knockouts=self.knockouts[1:])
        shoe = self._next_shoe() if self.position == len(self.cards) else self
        card = shoe.cards[shoe.position]
        return card, shoe._replace(position=shoe.position + 1, dealt=shoe.dealt + 1)

    def for_next_hand(self) -> "ShuffledShoe":
        spent = self.position > (0 if self.every_hand else self.cut)
        return self._next_shoe() if spent else self

    def _next_shoe(self) -> "ShuffledShoe":
        number = self.number + 1
        cards = shuffled_cards(self.key, number, decks=len(self.cards) // len(DECK))
        return self._replace(number=number, cards=cards, position=0)


class StackedShoe(NamedTuple):
    cards: tuple[Card, ...] = ()
    position: int = 0

    @property
    def number(self) -> int:
        return 1

    @property
    def cut_card_shown(self) -> bool:
        return False

    def draw(self) -> tuple[Card, "StackedShoe"]:
        if self.position == len(self.cards):
            raise OutOfCardsError
        return self.cards[self.position], self._replace(position=self.position + 1)

    def for_next_hand(self) -> "StackedShoe":
        return self


Shoe: TypeAlias = ShuffledShoe | StackedShoe


def shuffled_cards(key: bytes, number: int, decks: int) -> tuple[Card, ...]:
    return tuple(Stream(key, f"shoe-{number}").shuffled(DECK * decks))


def first_shoe(key: bytes, rules: Rules, given: tuple[Card, ...] = ()) -> ShuffledShoe:
    cards = shuffled_cards(key, 1, rules.decks)
    cut = len(cards) - min(rules.cut_card, len(cards) // 2)
    places = Stream(key, "knockout")
    # Knockout Cards that are still to come do so as soon as they would have at the other table.
    shown = given.count(KNOCKOUT)
    room, to_come = max(0, cut - len(given) + shown), rules.knockout_cards - shown
    return ShuffledShoe(
        key=key,
        number=1,
        cards=cards,
        position=0,
        cut=cut,
        every_hand=rules.shuffle == "every_hand",
        dealt=0,
        knockouts=tuple(sorted(places.below(room + 1) for _ in range(to_come))),
        given=given,
    )

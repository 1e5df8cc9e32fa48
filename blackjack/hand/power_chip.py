"""Swapping a card, or a double whose card is seen first (X2)."""

from blackjack.events import Log
from blackjack.hand import dealing
from blackjack.hand.state import Dealt, Hand, Lie, Phase


def swap(hand: Hand, log: Log, position: int) -> Hand:
    card, hand = dealing.draw(_spend(hand), log)
    cards = list(hand.holding.cards)
    old = cards[position]
    cards[position] = Dealt(card, old.lie)
    log.note(
        "swap",
        hand.box.seat,
        hand=hand.active,
        position=position,
        old=old.card,
        card=card,
        lie=old.lie,
    )
    hand = hand.with_holding(hand.holding._replace(cards=tuple(cards), swapped=True))
    return dealing.show_hole_card_if_decided(hand, log)


def preview(hand: Hand, log: Log) -> Hand:
    card, hand = dealing.draw(_spend(hand), log)
    log.note("preview", hand.box.seat, card=card, lie=Lie.HOLE)
    return hand._replace(phase=Phase.PREVIEW, preview=card)


def end_preview(hand: Hand, log: Log, *, keep: bool) -> Hand:
    seen = hand.preview
    assert seen is not None
    hand = hand._replace(phase=Phase.PLAYING, preview=None)
    return dealing.place(hand, log, Dealt(seen, Lie.UP)) if keep else dealing.deal(hand, log)


def _spend(hand: Hand) -> Hand:
    return hand.with_box(hand.box._replace(power_chips=hand.box.power_chips - 1))

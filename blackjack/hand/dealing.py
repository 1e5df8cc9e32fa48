"""Cards leaving the shoe, and how each one lies on the felt."""

from blackjack.cards import KNOCKOUT, VALUE, Card
from blackjack.events import Log
from blackjack.hand.state import Dealt, Hand, Lie


def draw(hand: Hand, log: Log) -> tuple[Card, Hand]:
    """The next playing card. A Knockout Card is shown and set aside on the way."""
    while True:
        card, shoe = hand.shoe.draw()
        if shoe.number != hand.shoe.number:
            log.note("new_shoe")
        elif shoe.cut_card_shown and not hand.shoe.cut_card_shown:
            log.note("cut_card")
        hand = hand._replace(shoe=shoe, drawn=(*hand.drawn, card))
        if card != KNOCKOUT:
            return card, hand
        log.note("knockout_card")


def deal(hand: Hand, log: Log, lie: Lie = Lie.UP) -> Hand:
    """One card from the shoe to the active holding."""
    card, hand = draw(hand, log)
    return place(hand, log, Dealt(card, lie))


def place(hand: Hand, log: Log, dealt: Dealt) -> Hand:
    log.note("card", hand.box.seat, hand=hand.active, card=dealt.card, lie=dealt.lie)
    holding = hand.holding
    hand = hand.with_holding(holding._replace(cards=(*holding.cards, dealt)))
    return show_hole_card_if_decided(hand, log)


def deal_to_dealer(hand: Hand, log: Log, lie: Lie = Lie.UP) -> Hand:
    card, hand = draw(hand, log)
    log.note("dealer_card", card=card, lie=lie)
    return hand._replace(dealer=(*hand.dealer, card))


def deal_opening(hand: Hand, log: Log) -> Hand:
    """Twice round: a card to each player in playing order, then one to the dealer (H4)."""
    second = Lie.HOLE if hand.rules.player_hole_card else Lie.UP
    for players_lie, dealers_lie in ((Lie.UP, Lie.UP), (second, Lie.DOWN)):
        for turn in range(len(hand.boxes)):
            hand = deal(hand._replace(turn=turn), log, players_lie)
        hand = deal_to_dealer(hand, log, dealers_lie)
    return hand


def double_card_lie(hand: Hand) -> Lie:
    """Whether this hand's double card lies face up or down (X3)."""
    setting = hand.rules.face_down_doubles
    unbustable = sum(VALUE[dealt.card] for dealt in hand.holding.cards) <= 11
    return Lie.DOWN if setting == "always" or (setting == "unbustable" and unbustable) else Lie.UP


def show_hole_card_if_decided(hand: Hand, log: Log) -> Hand:
    """A hand that busts or reaches 21 has nothing left to hide (X4)."""
    if hand.rules.player_hole_card and hand.holding.points >= 21:
        return show_hole_card(hand, log)
    return hand


def show_hole_card(hand: Hand, log: Log) -> Hand:
    cards = list(hand.holding.cards)
    for position, dealt in enumerate(cards):
        if dealt.lie is Lie.HOLE:
            log.note("hole_card", hand.box.seat, card=dealt.card)
            cards[position] = Dealt(dealt.card, Lie.UP)
    return hand.with_holding(hand.holding._replace(cards=tuple(cards)))

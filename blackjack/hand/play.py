"""A hand from the first bet to settlement."""

from decimal import Decimal

from blackjack.cards import VALUE, is_ace
from blackjack.chips import Halves, as_number
from blackjack.commands import Action, Move, RefusedError
from blackjack.events import Log
from blackjack.hand import checks, dealing, power_chip, settlement
from blackjack.hand.state import Box, Ending, Hand, Holding, Lie, Phase
from blackjack.rules import Rules
from blackjack.shoe import Shoe

_PASSIVE = {
    Phase.BETTING: Action.BET,
    Phase.INSURANCE: Action.DECLINE,
    Phase.PLAYING: Action.STAND,
    Phase.PREVIEW: Action.KEEP,
}


def begin(rules: Rules, shoe: Shoe, from_button: list[Box], log: Log) -> Hand:
    """Open the betting. `from_button` lists those dealt in, clockwise from the button."""
    if not from_button:
        return Hand(rules, shoe, (), 0, Phase.SETTLED)
    boxes = from_button
    if rules.play_from == "first_seat":
        boxes = sorted(from_button, key=lambda box: box.seat)
    first = boxes.index(from_button[0])
    return _play_for_the_absent(Hand(rules, shoe, tuple(boxes), first, turn=first), log)


def play(hand: Hand, move: Move, log: Log) -> Hand:
    if move.seat != hand.box.seat:
        raise RefusedError("out_of_turn", "It is not your turn.")
    if move.action is Action.TIMEOUT:
        hand = _make(hand, _passive_move(hand), log, auto=True)
    else:
        hand = _make(hand, move, log, auto=False)
    return _play_for_the_absent(hand, log)


def _passive_move(hand: Hand) -> Move:
    """What the table does for a player whose clock runs out (H12)."""
    amount = Decimal(hand.rules.min_bet) if hand.phase is Phase.BETTING else None
    return Move(hand.box.seat, _PASSIVE[hand.phase], amount)


def _play_for_the_absent(hand: Hand, log: Log) -> Hand:
    while hand.phase is not Phase.SETTLED and hand.box.absent:
        hand = _make(hand, _passive_move(hand), log, auto=True)
    return hand


def _make(hand: Hand, move: Move, log: Log, *, auto: bool) -> Hand:
    stake = checks.approve(hand, move)
    if move.action is not Action.SWAP:  # A swap is noted with its cards.
        log.note(
            move.action,
            move.seat,
            hand=hand.active,
            amount=as_number(stake),
            secret=move.secret or hand.box.secret,
            power=move.power,
            auto=auto,
        )
    if hand.phase is Phase.BETTING:
        return _bet(hand, log, stake, secret=move.secret)
    if hand.phase is Phase.INSURANCE:
        insured = hand.with_box(hand.box._replace(insurance=stake))
        return _offer_insurance(insured, log, start=hand.turn + 1)
    hand = _play_holding(hand, move, stake, log)
    return hand if hand.phase is Phase.PREVIEW else _next_decision(hand, log)


def _bet(hand: Hand, log: Log, stake: Halves, *, secret: bool) -> Hand:
    box = hand.box
    hand = hand.with_box(
        box._replace(bet=stake, secret=secret, secret_bets=box.secret_bets - secret)
    )
    turn = (hand.turn + 1) % len(hand.boxes)
    if turn != hand.first_bettor:
        return hand._replace(turn=turn)
    hand = dealing.deal_opening(hand, log)
    if hand.rules.insurance and is_ace(hand.dealer[0]):
        return _offer_insurance(hand, log, start=0)
    return _peek(hand, log)


def _offer_insurance(hand: Hand, log: Log, start: int) -> Hand:
    for turn in range(start, len(hand.boxes)):
        # Skipping a secret bettor would tell the table that they are all in.
        if hand.boxes[turn].free or hand.boxes[turn].secret:
            return hand._replace(phase=Phase.INSURANCE, turn=turn)
    return _peek(hand, log)


def _peek(hand: Hand, log: Log) -> Hand:
    if settlement.dealer_has_blackjack(hand):
        return settlement.settle(hand, log)
    if VALUE[hand.dealer[0]] in (1, 10):
        log.note("no_blackjack")
    return _next_decision(hand._replace(phase=Phase.PLAYING, turn=0), log)


def _play_holding(hand: Hand, move: Move, stake: Halves, log: Log) -> Hand:
    match move.action:
        case Action.HIT:
            return dealing.deal(hand, log)
        case Action.STAND:
            return _end(hand, Ending.STOOD)
        case Action.SURRENDER:
            return _end(hand, Ending.SURRENDERED)
        case Action.SPLIT:
            hand = dealing.show_hole_card(hand, log)
            pair = [Holding((dealt,), from_split=True) for dealt in hand.holding.cards]
            return hand.with_holding(*pair)
        case Action.SWAP:
            return power_chip.swap(hand, log, move.card - 1)
        case Action.DOUBLE:
            hand = hand.with_holding(hand.holding._replace(doubled=stake))
            if move.power:
                return power_chip.preview(hand, log)
            return _end(dealing.deal(hand, log, dealing.double_card_lie(hand)), Ending.DONE)
        case _:
            hand = power_chip.end_preview(hand, log, keep=move.action is Action.KEEP)
            return _end(hand, Ending.DONE)


def _end(hand: Hand, ending: Ending) -> Hand:
    return hand.with_holding(hand.holding._replace(ending=ending))


def _next_decision(hand: Hand, log: Log) -> Hand:
    """Pass over every holding that leaves its player no choice."""
    while True:
        if len(hand.holding.cards) == 1:
            hand = _deal_after_split(hand, log)
        if hand.holding.ending is None:
            if _has_a_choice(hand):
                return hand
            hand = _end(hand, Ending.DONE)
        if hand.active + 1 < len(hand.box.holdings):
            hand = hand._replace(active=hand.active + 1)
        elif hand.turn + 1 < len(hand.boxes):
            hand = hand._replace(turn=hand.turn + 1, active=0)
        else:
            return settlement.settle(hand, log)


def _deal_after_split(hand: Hand, log: Log) -> Hand:
    if not is_ace(hand.holding.cards[0].card):
        return dealing.deal(hand, log)
    lie = Lie.DOWN if hand.rules.face_down_split_aces else Lie.UP
    return _end(dealing.deal(hand, log, lie), Ending.DONE)


def _has_a_choice(hand: Hand) -> bool:
    """Whether the hand is still asked for a move: under 21, or a 21 that may double (H7)."""
    points = hand.holding.points
    return points < 21 or (points == 21 and hand.rules.double_21 and len(hand.holding.cards) == 2)

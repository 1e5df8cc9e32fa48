"""The dealer's play, and who wins what (H6 and H11)."""

from blackjack.cards import total
from blackjack.chips import Halves, as_number
from blackjack.events import Log
from blackjack.hand import dealing
from blackjack.hand.state import Box, Dealt, Ending, Hand, Holding, Lie, Outcome, Phase

# What each outcome but a blackjack wins, in halves of the stake.
_PAYS = {
    Outcome.WIN: 2,
    Outcome.PUSH: 0,
    Outcome.SURRENDER: -1,
    Outcome.LOSE: -2,
    Outcome.BUST: -2,
}


def dealer_has_blackjack(hand: Hand) -> bool:
    return len(hand.dealer) == 2 and total(hand.dealer).points == 21


def settle(hand: Hand, log: Log) -> Hand:
    log.note("dealer_reveals", card=hand.dealer[1], blackjack=dealer_has_blackjack(hand))
    if any(_needs_dealer(holding) for box in hand.boxes for holding in box.holdings):
        hand = play_dealer(hand, log)
    boxes = tuple(_settle_box(hand, box) for box in hand.boxes)
    for box in boxes:
        log.note(
            "result",
            box.seat,
            net=as_number(box.net),
            bet=as_number(box.bet),
            secret=box.secret,
            insurance=as_number(box.insurance),
            outcomes=[holding.outcome for holding in box.holdings],
        )
    return hand._replace(boxes=boxes, phase=Phase.SETTLED)


def play_dealer(hand: Hand, log: Log) -> Hand:
    while _dealer_draws(hand):
        hand = dealing.deal_to_dealer(hand, log)
    return hand


def _needs_dealer(holding: Holding) -> bool:
    return not (holding.blackjack or holding.points > 21 or holding.ending is Ending.SURRENDERED)


def _dealer_draws(hand: Hand) -> bool:
    points, soft = total(hand.dealer)
    return points < 17 or (points == 17 and soft and hand.rules.hit_soft_17)


def _outcome(hand: Hand, holding: Holding) -> Outcome:
    if dealer_has_blackjack(hand):
        return Outcome.PUSH if holding.blackjack else Outcome.LOSE
    if holding.ending is Ending.SURRENDERED:
        return Outcome.SURRENDER
    if holding.blackjack:
        return Outcome.BLACKJACK
    points, dealer = holding.points, total(hand.dealer).points
    if points > 21:
        return Outcome.BUST
    if dealer > 21 or points > dealer:
        return Outcome.WIN
    return Outcome.PUSH if points == dealer else Outcome.LOSE


def _settle_box(hand: Hand, box: Box) -> Box:
    net: Halves = 2 * box.insurance if dealer_has_blackjack(hand) else -box.insurance
    holdings = []
    for holding in box.holdings:
        outcome = _outcome(hand, holding)
        wins, stake = (
            hand.rules.blackjack_odds if outcome is Outcome.BLACKJACK else (_PAYS[outcome], 2)
        )
        net += (box.bet + holding.doubled) * wins // stake
        face_up = tuple(Dealt(dealt.card, Lie.UP) for dealt in holding.cards)
        holdings.append(holding._replace(cards=face_up, outcome=outcome))
    return box._replace(holdings=tuple(holdings), net=net)

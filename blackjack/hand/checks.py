"""One check behind both "may I?" (`options`) and "do it" (`approve`)."""

from collections.abc import Callable
from typing import NamedTuple

from blackjack.cards import VALUE
from blackjack.chips import Halves, as_text, halves
from blackjack.commands import Action, Move, RefusedError
from blackjack.hand.state import Hand, Phase

MAX_HOLDINGS = 4


class Limits(NamedTuple):
    """What an allowed move may stake. All zero for a move without an amount."""

    least: Halves = 0
    most: Halves = 0
    step: Halves = 0


_ALLOWED = Limits()


def _always(hand: Hand) -> Limits | str:
    return _ALLOWED


def _bet(hand: Hand) -> Limits | str:
    step = halves(hand.rules.bet_step)
    most = min(halves(hand.rules.max_bet), hand.box.stack)
    return Limits(halves(hand.rules.min_bet), most - most % step, step)


def _insure(hand: Hand) -> Limits | str:
    if not hand.box.free:
        return "You have no chips left to insure with."
    return Limits(1, min(hand.box.bet // 2, hand.box.free), 1)


def _hit(hand: Hand) -> Limits | str:
    return _ALLOWED if hand.holding.points < 21 else "On 21 you may only stand or double."


def _double(hand: Hand) -> Limits | str:
    if len(hand.holding.cards) != 2:
        return "You may only double on two cards."
    step = halves(hand.rules.double_step)
    least = halves(hand.rules.min_bet) if hand.rules.double_for_less else hand.box.bet
    most = min(hand.box.bet, hand.box.free)
    limits = Limits(least + -least % step, most - most % step, step)
    if limits.most < limits.least:
        return f"A double takes at least {as_text(limits.least)}, within your bet and free chips."
    return limits


def _split(hand: Hand) -> Limits | str:
    values = [VALUE[dealt.card] for dealt in hand.holding.cards]
    if len(values) != 2 or values[0] != values[1]:
        return "You may only split two cards of equal value."
    if len(hand.box.holdings) >= MAX_HOLDINGS:
        return "You may split to four hands at most."
    if hand.box.free < hand.box.bet:
        return "You have too few free chips to split."
    return _ALLOWED


def _surrender(hand: Hand) -> Limits | str:
    if not hand.rules.surrender:
        return "This table has no surrender."
    if not hand.holding.as_dealt:
        return "Surrender is only offered as your first decision."
    return _hit(hand)


def _swap(hand: Hand) -> Limits | str:
    return _hit(hand) if hand.box.power_chips else "You have no Power Chip to use."


_CHECKS: dict[Phase, dict[Action, Callable[[Hand], Limits | str]]] = {
    Phase.BETTING: {Action.BET: _bet},
    Phase.INSURANCE: {Action.INSURE: _insure, Action.DECLINE: _always},
    Phase.PLAYING: {
        Action.HIT: _hit,
        Action.STAND: _always,
        Action.DOUBLE: _double,
        Action.SPLIT: _split,
        Action.SURRENDER: _surrender,
        Action.SWAP: _swap,
    },
    Phase.PREVIEW: {Action.KEEP: _always, Action.REDRAW: _always},
}

_EXPECTED = {
    Phase.BETTING: "Place your bet first.",
    Phase.INSURANCE: "Take or decline insurance first.",
    Phase.PLAYING: "It is time to play your hand.",
    Phase.PREVIEW: "Keep the card or redraw.",
}


def options(hand: Hand) -> dict[Action, Limits]:
    """The moves open to the player whose turn it is."""
    return {
        action: verdict
        for action, check in _CHECKS[hand.phase].items()
        if isinstance(verdict := check(hand), Limits)
    }


def approve(hand: Hand, move: Move) -> Halves:
    """What the move stakes, after rounding; raises RefusedError if it is not allowed."""
    check = _CHECKS[hand.phase].get(move.action)
    if check is None:
        raise RefusedError("not_allowed", f"You cannot {move.action} now. {_EXPECTED[hand.phase]}")
    limits = check(hand)
    if isinstance(limits, str):
        raise RefusedError("not_allowed", limits)
    if move.secret and not hand.box.secret_bets:
        raise RefusedError("not_allowed", "You have no Secret Bet to use.")
    if move.power and not hand.box.power_chips:
        raise RefusedError("not_allowed", "You have no Power Chip to use.")
    if move.action is Action.SWAP and not 1 <= move.card <= len(hand.holding.cards):
        raise RefusedError("not_allowed", f"Your hand has no card {move.card}.")
    return _stake(move, limits) if limits.step else 0


def _stake(move: Move, limits: Limits) -> Halves:
    if move.amount is None:
        return limits.most
    asked = move.amount * 2
    stake = int(asked) - int(asked) % limits.step
    if move.action is Action.INSURE and stake != asked:
        raise RefusedError("bad_amount", "Insurance is taken in whole or half chips.")
    if stake < limits.least:
        least = as_text(limits.least)
        raise RefusedError("bad_amount", f"The least you can {move.action} for is {least}.")
    if stake > limits.most:
        most = as_text(limits.most)
        raise RefusedError("bad_amount", f"The most you can {move.action} for is {most}.")
    return stake

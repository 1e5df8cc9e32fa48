"""How much a bot bets."""

from decimal import Decimal
from random import Random

from blackjack.bots.race import Race
from blackjack.commands import Action, Move
from blackjack.view_types import OptionView

CATCH_UP_HANDS = 6
SHADOW_HANDS = 3


def choose_bet(race: Race, offer: OptionView, dice: Random) -> Move:
    least, most, step = offer["min"], offer["max"], offer["step"]
    if race.deciding:
        wanted = _deciding_bet(race, least, step)
    elif race.chips > race.rival.chips:
        wanted = _leading_bet(race, least, step, dice)
    elif race.for_a_score:
        wanted = _bold_bet(race, step, dice)
    else:
        wanted = _trailing_bet(race, least, step, dice)
    if race.chips - wanted < race.least_to_stay:  # What would be left could not be bet anyway.
        wanted = most
    amount = max(least, min(most, wanted - wanted % step))
    secret = offer["secret"] and _worth_hiding(race, amount)
    return Move(race.seat, Action.BET, Decimal(int(amount)), secret=secret)


def _bet_to_pass(race: Race, mark: float, step: float) -> float:
    """The least that ends above the mark if it wins."""
    return ((mark - race.chips) // step + 1) * step


def _bet_to_stay_above(race: Race, mark: float, step: float) -> float:
    """The most that ends above the mark if it loses."""
    return -_bet_to_pass(race, mark, step)


def _deciding_bet(race: Race, least: float, step: float) -> float:
    """Players mostly win or lose together, so be ahead if all lose, if all win, or both."""
    high = _bet_to_pass(race, race.rival.high, step)
    low = _bet_to_stay_above(race, race.rival.low, step)
    if low < least:
        return high
    # The low comes first: the dealer wins more hands than the players do.
    return min(low, _bet_to_pass(race, race.rival.ceiling, step))


def _leading_bet(race: Race, least: float, step: float, dice: Random) -> float:
    spare = _bet_to_stay_above(race, race.rival.chips, step)
    if race.hands_left <= SHADOW_HANDS:
        return min(spare, _bet_to_pass(race, race.rival.high, step))
    return min(spare, least * dice.choice((1, 1, 1, 2, 3)))


def _trailing_bet(race: Race, least: float, step: float, dice: Random) -> float:
    # The margin covers a small win by the rival in the same hand.
    catch_up = _bet_to_pass(race, race.rival.chips + least * dice.randint(1, 3), step)
    far_behind = catch_up > race.chips / 2
    if race.hands_left > CATCH_UP_HANDS and not far_behind:
        return least * dice.choice((1, 1, 2, 3, 4))
    if race.hands_left > SHADOW_HANDS:
        return min(catch_up, race.chips / 3)
    return catch_up


def _bold_bet(race: Race, step: float, dice: Random) -> float:
    """Every hand favours the dealer, so a few large bets reach a score more often than many."""
    catch_up = _bet_to_pass(race, race.rival.chips, step)
    if race.hands_left <= SHADOW_HANDS:
        return catch_up
    return min(catch_up, race.chips / dice.choice((2, 3, 4)))


def _worth_hiding(race: Race, amount: float) -> bool:
    """Keep the Secret Bet for the last hand, unless an earlier one could be the bot's last."""
    return race.deciding and (race.last_stage or race.chips - amount <= race.rival.chips)

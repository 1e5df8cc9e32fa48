"""How a bot plays its cards: basic strategy, bent by what the hand decides."""

from collections.abc import Sequence
from functools import cache

from blackjack.bots.race import Race, blackjack_wins
from blackjack.bots.strategy import basic_action
from blackjack.cards import DECK, RANKS, VALUE, Card, total
from blackjack.commands import Action, Move
from blackjack.rules import Rules
from blackjack.view_types import BoxView, OptionView

_ONE_OF_EACH = DECK[: len(RANKS)]
# A bet of this share of the stack is worth a Power Chip.
BIG_BET = 0.15


def choose_play(
    rules: Rules,
    race: Race,
    box: BoxView,
    cards: Sequence[Card],
    up_card: Card,
    options: dict[str, OptionView],
) -> Move:
    bet = box["bet"] or 0
    matters = race.deciding or bet >= BIG_BET * race.chips
    offered = set(options)
    action = None
    if race.deciding and len(box["hands"]) == 1:
        action = _move_for_need(rules, race, box, cards, options)
        offered -= _moves_to_avoid(race, bet)
    action = action or basic_action(cards, up_card, offered, hit_soft_17=rules.hit_soft_17)
    if action is Action.DOUBLE:
        return Move(race.seat, action, power=matters and options["double"]["power"])
    if matters and "swap" in options and action is not Action.SPLIT:
        card = _card_to_swap(cards)
        if card and not _surrender_is_enough(race, bet, options):
            return Move(race.seat, Action.SWAP, card=card)
    return Move(race.seat, action)


def _surrender_is_enough(race: Race, bet: float, options: dict[str, OptionView]) -> bool:
    """Half the bet can be spared whatever the rival does, and the whole bet cannot."""
    safe = race.chips - bet <= race.rival.ceiling < race.chips - bet / 2
    return safe and race.deciding and "surrender" in options


def _move_for_need(
    rules: Rules, race: Race, box: BoxView, cards: Sequence[Card], options: dict[str, OptionView]
) -> Action | None:
    bet, rival = box["bet"] or 0, race.rival
    if _surrender_is_enough(race, bet, options):
        return Action.SURRENDER
    if "double" not in options or race.chips - bet > rival.low:
        return None
    won = race.chips + (blackjack_wins(rules, bet) if box["hands"][0]["blackjack"] else bet)
    doubled = race.chips + bet + options["double"]["max"]
    points, soft = total(cards)
    only_chance = won <= rival.low < doubled
    takes_the_high = won <= rival.high < doubled and (soft or points <= 16)
    return Action.DOUBLE if only_chance or takes_the_high else None


def _moves_to_avoid(race: Race, bet: float) -> set[str]:
    rival = race.rival
    avoided = set()
    if race.chips - bet / 2 <= rival.low:
        avoided.add("surrender")
    if race.chips + bet > rival.high and race.chips - 2 * bet <= rival.high:
        avoided |= {"double", "split"}  # A plain win is enough; more only adds risk.
    return avoided


def _card_to_swap(cards: Sequence[Card]) -> int | None:
    """On a stiff hand, the card (from 1) whose loss leaves 9, 10 or 11 to draw to."""
    points, soft = total(cards)
    if soft or not 12 <= points <= 17:
        return None
    left = {points - VALUE[card]: position for position, card in enumerate(cards, start=1)}
    return left.get(11) or left.get(10) or left.get(9)


def keep_or_redraw(rules: Rules, cards: Sequence[Card], seen: Card, up_card: Card) -> Action:
    def worth(card: Card) -> float:
        points, up = total([*cards, card]).points, VALUE[up_card]
        return -1 if points > 21 else _standing_worth(points, up, up == 1, rules.hit_soft_17)

    unseen = sum(map(worth, _ONE_OF_EACH)) / len(_ONE_OF_EACH)
    return Action.KEEP if worth(seen) >= unseen else Action.REDRAW


@cache
def _standing_worth(points: int, hard: int, has_ace: bool, hit_soft_17: bool) -> float:
    """What standing wins on average against this dealer's hand, from an endless shoe."""
    soft = has_ace and hard <= 11
    dealer = hard + 10 * soft
    if dealer > 21:
        return 1
    if dealer > 17 or (dealer == 17 and not (soft and hit_soft_17)):
        return (points > dealer) - (points < dealer)
    values = [VALUE[card] for card in _ONE_OF_EACH]
    draws = (_standing_worth(points, hard + v, has_ace or v == 1, hit_soft_17) for v in values)
    return sum(draws) / len(values)

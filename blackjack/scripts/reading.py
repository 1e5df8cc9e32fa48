"""From JSON to a checked script."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from blackjack.cards import KNOCKOUT, VALUE, Card
from blackjack.chips import Halves
from blackjack.commands import Move, MoveSyntaxError, parse_move
from blackjack.formats import FORMATS, default_rules
from blackjack.rules import FIRST_SETTINGS, MAX_SEATS, Rules, RulesError, rules_from

T = TypeVar("T")

MAX_STACK = 10**13
MAX_LIST_LENGTH = 5_000
MAX_EXTRA_POWER_CHIPS = 32_767
_SCRIPT_FIELDS = {"format", "final", "rules", "seats", "chips", "cuts", "first_hand", "button"}
_SCRIPT_FIELDS |= {"extra_power_chips", "hands", "name", "expect"}
_HAND_FIELDS = {"cards", "absent", "forfeit", "moves"}


class ScriptError(ValueError):
    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")


class ScriptHand(NamedTuple):
    cards: tuple[Card, ...] = ()
    absent: frozenset[int] = frozenset()
    forfeit: frozenset[int] = frozenset()
    moves: tuple[Move, ...] = ()


class Script(NamedTuple):
    rules: Rules
    stacks: tuple[Halves, ...]
    cuts: tuple[int, ...]
    first_hand: int
    button: int
    hands: tuple[ScriptHand, ...]
    extra_power_chips: tuple[int, ...] = ()  # by seat, or empty


def read_script(data: object) -> Script:
    fields = _object(data, "script", _SCRIPT_FIELDS)
    rules = _rules(fields)
    first_hand = _whole(fields.get("first_hand", 1), "first_hand", rules.hands)
    stacks = _stacks(fields, rules.on_hand(first_hand))
    cuts = _list(fields.get("cuts", [1]), "cuts", lambda cut, at: _whole(cut, at, MAX_SEATS))
    return Script(
        rules,
        stacks,
        cuts,
        first_hand=first_hand,
        button=_whole(fields.get("button", 1), "button", len(stacks)),
        hands=_list(
            fields.get("hands", []), "hands", lambda hand, at: _hand(hand, at, rules, len(stacks))
        ),
        extra_power_chips=_extra_power_chips(fields, rules, len(stacks)),
    )


def _rules(fields: dict[str, object]) -> Rules:
    name, final = fields.get("format"), fields.get("final", False)
    if not isinstance(name, str) or name not in FORMATS:
        raise ScriptError("format", f"must be one of {', '.join(FORMATS)}, not {_quote(name)}")
    if not isinstance(final, bool):
        raise ScriptError("final", "must be true or false")
    settings = _object(fields.get("rules", {}), "rules")
    try:
        if settings.keys() >= set(FIRST_SETTINGS):
            # A table written down whole takes nothing from what its format has since become.
            return rules_from(settings)
        return default_rules(name, final=final).changed(settings)
    except RulesError as error:
        raise ScriptError("rules", str(error)) from None


def _stacks(fields: dict[str, object], rules: Rules) -> tuple[Halves, ...]:
    if "chips" not in fields:
        if "seats" not in fields:
            raise ScriptError("script", "needs seats or chips")
        return (_stack(rules.chips, "rules.chips", rules),) * _whole(
            fields["seats"], "seats", MAX_SEATS
        )
    stacks = _list(fields["chips"], "chips", lambda stack, at: _stack(stack, at, rules))
    if not 1 <= len(stacks) <= MAX_SEATS:
        raise ScriptError("chips", f"must list 1 to {MAX_SEATS} stacks")
    if fields.get("seats", len(stacks)) != len(stacks):
        raise ScriptError("seats", f"does not match the {len(stacks)} stacks in chips")
    return stacks


def _stack(value: object, place: str, rules: Rules) -> Halves:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ScriptError(place, f"must be a number of chips, not {_quote(value)}")
    if not rules.min_bet <= value <= MAX_STACK:
        raise ScriptError(place, f"must be from min_bet ({rules.min_bet:,}) to {MAX_STACK:,}")
    if value * 2 % 1:
        raise ScriptError(place, "must be in whole or half chips")
    return int(value * 2)


def _extra_power_chips(fields: dict[str, object], rules: Rules, seats: int) -> tuple[int, ...]:
    name = "extra_power_chips"
    counts = _list(
        fields.get(name, []), name, lambda count, at: _whole(count, at, MAX_EXTRA_POWER_CHIPS, 0)
    )
    if len(counts) not in (0, seats):
        raise ScriptError(name, f"must have a number for each of the {seats} seats")
    try:
        rules.changed({"power_chips": 1} if any(counts) else {})
    except RulesError as error:
        raise ScriptError(name, error.reason) from None
    return counts


def _hand(data: object, place: str, rules: Rules, seats: int) -> ScriptHand:
    fields = _object(data, place, _HAND_FIELDS)

    def seats_in(name: str) -> frozenset[int]:
        listed = fields.get(name, [])
        return frozenset(_list(listed, f"{place}.{name}", lambda seat, at: _whole(seat, at, seats)))

    return ScriptHand(
        _cards(fields.get("cards", ""), f"{place}.cards", rules),
        seats_in("absent"),
        seats_in("forfeit"),
        _list(fields.get("moves", []), f"{place}.moves", lambda move, at: _move(move, at, seats)),
    )


def _cards(value: object, place: str, rules: Rules) -> tuple[Card, ...]:
    if not isinstance(value, str):
        raise ScriptError(place, 'must be text like "AS TD 9H"')
    cards = tuple(value.split())
    for card in cards:
        if card == KNOCKOUT and not rules.knockout_cards:
            raise ScriptError(place, "has a Knockout Card, but knockout_cards is 0")
        if card != KNOCKOUT and card not in VALUE:
            raise ScriptError(place, f"{_quote(card)} is not a card like AS, TD or 9H")
    return cards


def _move(value: object, place: str, seats: int) -> Move:
    seat, *words = (value.split() or [""]) if isinstance(value, str) else [""]
    if seat not in {str(number) for number in range(1, seats + 1)}:
        raise ScriptError(place, f"{_quote(value)} must start with a seat from 1 to {seats}")
    try:
        return parse_move(int(seat), " ".join(words))
    except MoveSyntaxError as error:
        raise ScriptError(place, str(error)) from None


def _object(value: object, place: str, known: set[str] | None = None) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ScriptError(place, "must be a JSON object")
    for name in value:
        if known is not None and name not in known:
            raise ScriptError(place, f"has no field {_quote(name)}")
    return value


def _list(value: object, place: str, read: Callable[[object, str], T]) -> tuple[T, ...]:
    if not isinstance(value, list) or len(value) > MAX_LIST_LENGTH:
        raise ScriptError(place, f"must be a list of at most {MAX_LIST_LENGTH:,} items")
    return tuple(read(item, f"{place}[{index}]") for index, item in enumerate(value))


def _whole(value: object, place: str, most: int, least: int = 1) -> int:
    if type(value) is not int or not least <= value <= most:
        cause = f"must be a whole number from {least} to {most}, not {_quote(value)}"
        raise ScriptError(place, cause)
    return value


def _quote(value: object) -> str:
    if isinstance(value, list | dict):  # It may be nested too deeply to print.
        return "a list" if isinstance(value, list) else "an object"
    return ascii(value)[:40]

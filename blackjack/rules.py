"""The settings of a table, and the checks that they can work together."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

MAX_SEATS = 7
MAX_CHIPS = 1_000_000_000
MAX_HANDS = 500


class RulesError(ValueError):
    def __init__(self, setting: str, reason: str) -> None:
        super().__init__(f"{setting} {reason}")
        self.setting = setting
        self.reason = reason


class Rules(NamedTuple):
    """Amounts are whole chips, except `add_on_fee`, which is whole units of money."""

    table_size: int
    chips: int
    min_bet: int
    max_bet: int
    bet_step: int
    double_step: int
    hands: int
    decks: int
    shuffle: Literal["cut_card", "every_hand"]
    cut_card: int
    hit_soft_17: bool
    insurance: bool
    surrender: bool
    double_for_less: bool
    double_21: bool
    first_button: Literal["drawn", "first_seat"]
    play_from: Literal["button", "first_seat"]
    face_down_doubles: Literal["unbustable", "always", "never"]
    face_down_split_aces: bool
    player_hole_card: bool
    seconds: int
    long_seconds: int
    long_hands: tuple[int, ...]
    clock_per: Literal["hand", "decision"]
    count_after: tuple[int, ...]
    elimination_hands: tuple[int, ...]
    secret_bets: int
    knockout_cards: int
    power_chips: int
    late_penalty: int
    tiebreak: Literal["extra_hands", "playoff"]
    add_on_chips: int
    add_on_fee: int

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """These rules with some settings replaced; raises RulesError if they cannot work."""
        return rules_from(self._asdict() | dict(changes))

    def as_json(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self._asdict().items()
        }


SETTING_TYPES = get_type_hints(Rules)

RANGES: dict[str, tuple[int, int]] = {
    "table_size": (2, MAX_SEATS),
    "chips": (1, MAX_CHIPS),
    "min_bet": (1, MAX_CHIPS),
    "max_bet": (1, MAX_CHIPS),
    "bet_step": (1, MAX_CHIPS),
    "double_step": (1, MAX_CHIPS),
    "hands": (1, MAX_HANDS),
    "decks": (1, 8),
    "cut_card": (1, 208),
    "seconds": (1, 3600),
    "long_seconds": (1, 3600),
    "secret_bets": (0, MAX_HANDS),
    "knockout_cards": (0, MAX_SEATS),
    "power_chips": (0, MAX_HANDS),
    "late_penalty": (0, MAX_CHIPS),
    "add_on_chips": (0, MAX_CHIPS),
    "add_on_fee": (0, 1_000_000),
}


def rules_from(settings: Mapping[str, object]) -> Rules:
    """Check a complete set of settings, as JSON gives them."""
    for name in settings:
        if name not in SETTING_TYPES:
            raise RulesError(repr(name[:40]), "is not a setting")
    rules = Rules(**{name: _checked(name, settings.get(name)) for name in Rules._fields})
    _check_together(rules)
    return rules


def _checked(name: str, value: object) -> Any:
    kind = SETTING_TYPES[name]
    if kind is bool:
        if not isinstance(value, bool):
            raise RulesError(name, "must be true or false")
    elif kind is int:
        least, most = RANGES[name]
        if type(value) is not int or not least <= value <= most:
            raise RulesError(name, f"must be a whole number from {least:,} to {most:,}")
    elif get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise RulesError(name, f"must be one of {', '.join(get_args(kind))}")
    else:
        if not isinstance(value, list | tuple) or not all(
            type(number) is int and 1 <= number <= MAX_HANDS for number in value
        ):
            raise RulesError(name, f"must be a list of hand numbers from 1 to {MAX_HANDS}")
        return tuple(sorted(set(value)))
    return value


def _check_together(rules: Rules) -> None:
    if rules.max_bet < rules.min_bet:
        raise RulesError("max_bet", "cannot be under min_bet")
    if rules.chips < rules.min_bet:
        raise RulesError("chips", "cannot be under min_bet: nobody could bet")
    if rules.min_bet % rules.bet_step:
        raise RulesError("min_bet", "must be a multiple of bet_step, or it could not be bet")
    if rules.face_down_doubles != "never":
        if rules.player_hole_card:
            raise RulesError(
                "player_hole_card",
                "cannot go with face-down doubles: a hole card turns over on a bust or 21, "
                "which would give the double card away",
            )
        if rules.power_chips:
            raise RulesError(
                "power_chips",
                "cannot go with face-down doubles: a Power Chip shows the double card",
            )

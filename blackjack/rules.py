"""The settings of a table, and the checks that they can work together."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

MAX_SEATS = 8
MAX_CHIPS = 1_000_000_000
MAX_HANDS = 500
MAX_LIMIT_CHANGES = 50


class RulesError(ValueError):
    def __init__(self, setting: str, reason: str) -> None:
        super().__init__(f"{setting} {reason}")
        self.setting = setting
        self.reason = reason


class LimitsFrom(NamedTuple):
    """The betting limits from this hand on (E16)."""

    hand: int
    min_bet: int
    max_bet: int


class Rules(NamedTuple):
    """Amounts are whole chips, except `add_on_fee`, which is whole units of money.

    A default is what a table stored without this setting played by; never change one. A new
    setting goes last, with the default that leaves play as it was. What a new table gets is its
    format's business (`blackjack.formats`).
    """

    table_size: int = 6
    chips: int = 500
    min_bet: int = 5
    max_bet: int = 200
    bet_step: int = 5
    double_step: int = 5
    hands: int = 20
    decks: int = 6
    shuffle: Literal["cut_card", "every_hand"] = "cut_card"
    cut_card: int = 52
    hit_soft_17: bool = False
    insurance: bool = True
    surrender: bool = True
    double_for_less: bool = True
    double_21: bool = True
    first_button: Literal["drawn", "first_seat"] = "drawn"
    play_from: Literal["button", "first_seat"] = "button"
    face_down_doubles: Literal["unbustable", "always", "never"] = "unbustable"
    face_down_split_aces: bool = False
    player_hole_card: bool = False
    seconds: int = 30
    long_seconds: int = 45
    long_hands: tuple[int, ...] = (16, 17, 18, 19, 20)
    clock_per: Literal["hand", "decision"] = "hand"
    count_after: tuple[int, ...] = (15, 19)
    elimination_hands: tuple[int, ...] = ()
    secret_bets: int = 0
    knockout_cards: int = 0
    power_chips: int = 0
    late_penalty: int = 100
    tiebreak: Literal["extra_hands", "playoff"] = "extra_hands"
    add_on_chips: int = 100
    add_on_fee: int = 5
    blackjack_pays: Literal["3:2", "2:1", "1:1"] = "3:2"
    limits_from: tuple[LimitsFrom, ...] = ()
    minutes: int = 0  # a round timer for real dealers, which the engine never reads

    def on_hand(self, number: int) -> "Rules":
        """These rules with that hand's limits, for good. A tie-break after it has them too."""
        if not self.limits_from:
            return self
        begun = [limits for limits in self.limits_from if limits.hand <= max(number, 1)]
        latest = begun[-1] if begun else self
        return self._replace(min_bet=latest.min_bet, max_bet=latest.max_bet, limits_from=())

    def least_to_stay(self, after_hand: int) -> int:
        """With less, a player is broke (T1): the next hand's minimum, or else the last one's."""
        return self.on_hand(min(after_hand + 1, self.hands)).min_bet

    @property
    def blackjack_odds(self) -> tuple[int, int]:
        """What a blackjack wins, for what stake."""
        wins, stake = self.blackjack_pays.split(":")
        return int(wins), int(stake)

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """These rules with some settings replaced; raises RulesError if they cannot work."""
        return rules_from(self._asdict() | dict(changes))

    def as_json(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self._asdict().items()
        } | {"limits_from": [limits._asdict() for limits in self.limits_from]}


SETTING_TYPES = get_type_hints(Rules)
# Every release writes at least these down with a table.
FIRST_SETTINGS = Rules._fields[: Rules._fields.index("add_on_fee") + 1]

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
    "minutes": (0, 1440),
}


def rules_from(settings: Mapping[str, object]) -> Rules:
    """Check a table's settings, as JSON gives them. One that is missing has its default."""
    for name in settings:
        if name not in SETTING_TYPES:
            raise RulesError(repr(name[:40]), "is not a setting")
    complete = Rules._field_defaults | dict(settings)
    rules = Rules(**{name: _checked(name, value) for name, value in complete.items()})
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
    elif name == "limits_from":
        return _checked_limits(value)
    else:
        if not isinstance(value, list | tuple) or not all(
            type(number) is int and 1 <= number <= MAX_HANDS for number in value
        ):
            raise RulesError(name, f"must be a list of hand numbers from 1 to {MAX_HANDS}")
        return tuple(sorted(set(value)))
    return value


def _checked_limits(value: object) -> tuple[LimitsFrom, ...]:
    def refused(reason: str) -> RulesError:
        return RulesError("limits_from", reason)

    if not isinstance(value, list | tuple) or len(value) > MAX_LIMIT_CHANGES:
        raise refused(f"must be a list of at most {MAX_LIMIT_CHANGES} changes of limits")
    by_hand: dict[int, LimitsFrom] = {}
    for item in value:
        fields = item._asdict() if isinstance(item, LimitsFrom) else item
        if not isinstance(fields, dict) or fields.keys() != set(LimitsFrom._fields):
            raise refused("must give hand, min_bet and max_bet for each change, and nothing else")
        for name, number in fields.items():
            most = MAX_HANDS if name == "hand" else MAX_CHIPS
            if type(number) is not int or not 1 <= number <= most:
                raise refused(f"must give each {name} as a whole number from 1 to {most:,}")
        limits = LimitsFrom(**fields)
        if limits.hand in by_hand:
            raise refused(f"names hand {limits.hand} twice")
        if limits.max_bet < limits.min_bet:
            raise refused(f"has a max_bet under its min_bet from hand {limits.hand}")
        by_hand[limits.hand] = limits
    return tuple(sorted(by_hand.values()))


def _check_together(rules: Rules) -> None:
    if rules.max_bet < rules.min_bet:
        raise RulesError("max_bet", "cannot be under min_bet")
    if rules.chips < rules.min_bet:
        raise RulesError("chips", "cannot be under min_bet: nobody could bet")
    if rules.min_bet % rules.bet_step:
        raise RulesError("min_bet", "must be a multiple of bet_step, or it could not be bet")
    if rules.chips < rules.on_hand(1).min_bet:
        raise RulesError("limits_from", "has a min_bet over chips on hand 1: nobody could bet")
    for limits in rules.limits_from:
        if limits.min_bet % rules.bet_step:
            raise RulesError(
                "limits_from",
                f"has a min_bet from hand {limits.hand} that is no multiple of bet_step "
                f"({rules.bet_step:,}), so it could not be bet",
            )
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

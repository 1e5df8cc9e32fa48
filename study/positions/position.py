"""A position holds ranks without suits, and `UNSEEN` for a card that its viewer could not see."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from blackjack.formats import default_rules
from blackjack.rules import Rules

UNSEEN = "?"
# Those that bear on a chance. Clocks, counts and the shuffle do not.
SETTINGS = (
    *("hands", "min_bet", "max_bet", "bet_step", "double_step", "limits_from", "blackjack_pays"),
    *("decks", "hit_soft_17", "insurance", "surrender", "double_for_less", "double_21"),
    *("play_from", "face_down_doubles", "face_down_split_aces", "player_hole_card"),
    *("elimination_hands", "secret_bets", "knockout_cards", "power_chips", "tiebreak"),
)


class Spot(NamedTuple):
    """A seat that is still in. What it has spent is as of the start of the hand."""

    stack: float
    bet: float | None = None  # A secret one may be unknown.
    secret: bool = False
    cards: str = ""  # the two that it was dealt
    secret_spent: bool = False
    power_spent: bool = False

    @property
    def has_bet(self) -> bool:
        return self.secret or self.bet is not None


class Position(NamedTuple):
    format: str
    changes: Mapping[str, Any]  # to the format's settings
    hand: int
    button: int
    spots: tuple[Spot, ...]
    cut: int = 1
    score: float | None = None  # to beat, in place of a cut
    knockout_due: bool = False
    dealer: str = ""  # the up card
    moves: tuple[str, ...] = ()  # since the deal
    draws: str = ""  # the cards drawn since the deal

    @property
    def rules(self) -> Rules:
        usual = default_rules(self.format)
        chips = max(usual.chips, self.changes.get("max_bet", 0))  # No stack is taken from it.
        return usual.changed({**self.changes, "chips": chips})

    @property
    def is_deciding(self) -> bool:
        """Somebody wins or goes out when this hand is settled."""
        rules = self.rules
        return self.knockout_due or self.hand in (rules.hands, *rules.elimination_hands)

    @property
    def goal(self) -> str:
        """What a chance is the chance of."""
        if self.score is not None:
            return f"ending above {self.score:,} chips"
        return "finishing first" if self.cut == 1 else f"finishing in the top {self.cut}"

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"spots": list(map(list, self.spots)), "moves": list(self.moves)}


def from_json(fields: Mapping[str, Any]) -> Position:
    read = Position(**fields)
    return read._replace(spots=tuple(Spot(*one) for one in read.spots), moves=tuple(read.moves))


def changes_from(format_name: str, rules: Rules) -> dict[str, Any]:
    usual, actual = default_rules(format_name).as_json(), rules.as_json()
    return {name: actual[name] for name in SETTINGS if actual[name] != usual[name]}

"""A form field for every rule setting. One that is left empty keeps its usual value."""

import re
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from django import forms

from blackjack.rules import RANGES, SETTING_TYPES, LimitsFrom, Rules
from tournaments.events.rule_text import in_words

_TEXTS = {
    "table_size": ("Seats at a table", "Two to eight."),
    "chips": ("Starting chips", "Fresh for each round."),
    "min_bet": ("Minimum bet", "A player with less is out."),
    "max_bet": ("Maximum bet", "Doubles and splits may go above it."),
    "bet_step": ("Bet step", "Bets are rounded down to this."),
    "double_step": ("Double step", "Doubles are rounded down to this."),
    "hands": ("Hands", "At each table, not counting tie-breaks."),
    "decks": ("Decks", "In the shoe."),
    "shuffle": ("Shuffle", "When the cut card shows, or for every hand."),
    "cut_card": ("Cut card", "Cards behind it; half the shoe at most."),
    "hit_soft_17": ("Dealer hits soft 17", "Otherwise the dealer stands on every 17."),
    "insurance": ("Insurance", "Offered under an ace, up to half the bet."),
    "surrender": ("Surrender", "Give up half the bet as a first decision."),
    "double_for_less": ("Double for less", "Otherwise a double is the whole bet."),
    "double_21": ("Double on 21", "A two-card 21, blackjack too, may be doubled."),
    "first_button": ("First button", "Who bets first on the first hand."),
    "play_from": ("Play begins at", "Betting always begins at the button."),
    "face_down_doubles": ("Face-down doubles", "Hidden from all until the dealer has played."),
    "face_down_split_aces": (
        "Face-down split aces",
        "Hidden from all until the dealer has played.",
    ),
    "player_hole_card": ("Player’s hole card", "Only its owner sees a player’s second card."),
    "seconds": ("Clock", "In seconds."),
    "long_seconds": ("Long clock", "In seconds, on the long hands and in tie-breaks."),
    "long_hands": ("Long hands", "Such as 8, 16, 25 or 16-20; or none."),
    "clock_per": ("One clock per", "Each decision, or all the play of a hand."),
    "count_after": ("Count after hands", "All stacks are posted. Such as 15, 19; or none."),
    "elimination_hands": (
        "Elimination hands",
        "The lowest stack goes out. Such as 8, 16, 25; or none.",
    ),
    "secret_bets": ("Secret Bets", "For each player at each table."),
    "knockout_cards": ("Knockout Cards", "In the first shoe. Each can take the lowest stack."),
    "power_chips": ("Power Chips", "For each player at each table."),
    "late_penalty": ("Late penalty", "Chips lost for each hand missed before coming."),
    "tiebreak": ("Tie-break", "Extra hands from the tied stack, or a playoff with fresh ones."),
    "add_on_chips": ("Add-on chips", "Offered once before each round; 0 for no add-on."),
    "add_on_fee": ("Add-on fee", "In whole units of money. It goes to the dealers."),
    "blackjack_pays": ("Blackjack pays", "What a blackjack wins for its bet."),
    "limits_from": (
        "Limits change",
        "The hand, then the minimum and maximum bet from it on. "
        "Such as 11: 10-200; 16: 25-500; or none.",
    ),
    "minutes": ("Round timer", "With real dealers: minutes on the big screen; 0 for no timer."),
}
_AMOUNT = r"([0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,10})"
_LIMITS = re.compile(rf"(?:from )?(?:hand )?([0-9]{{1,3}}) ?: ?{_AMOUNT} ?(?:-|to) ?{_AMOUNT}")


class HandsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return in_words(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[int] | None:
        text = super().clean(value).lower().replace("–", "-")
        if text in ("", "none"):
            return [] if text else None
        hands: list[int] = []
        for part in re.split(r"[\s,;]+", re.sub(r"\s*-\s*", "-", text).strip(" ,;")):
            found = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", part)
            if found is None or int(found[2] or found[1]) < int(found[1]):
                raise forms.ValidationError(
                    f"“{part}” is not a hand, or a run of hands like 16-20."
                )
            hands += range(int(found[1]), int(found[2] or found[1]) + 1)
        return hands


class LimitsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return value
        changes = (LimitsFrom(**one) if isinstance(one, dict) else one for one in value)
        return "; ".join(f"{hand}: {least}-{most}" for hand, least, most in changes) or "none"

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[dict[str, int]] | None:
        text = " ".join(super().clean(value).lower().replace("–", "-").split())
        if text in ("", "none"):
            return [] if text else None
        changes = []
        for part in re.split(r" ?(?:; ?|, )", text.strip(" ,;")):
            found = _LIMITS.fullmatch(part)
            if found is None:
                raise forms.ValidationError(
                    f"“{part}” is not a hand with its limits, like 11: 10-200."
                )
            numbers = (int(number.replace(",", "")) for number in found.groups())
            changes.append(LimitsFrom(*numbers)._asdict())
        return changes


def _field(name: str, usual_value: object) -> forms.Field:
    usual = in_words(usual_value)
    kind, (label, help_text) = SETTING_TYPES[name], _TEXTS[name]
    common: dict[str, Any] = {"label": label, "help_text": help_text, "required": False}
    if kind is bool or get_origin(kind) is Literal:
        values = {str(value): value for value in get_args(kind) or (True, False)}
        choices = [
            ("", f"Usual ({usual})"),
            *((key, in_words(value).capitalize()) for key, value in values.items()),
        ]
        return forms.TypedChoiceField(
            choices=choices, coerce=values.get, empty_value=None, **common
        )
    if kind is int:
        least, most = RANGES[name]
        widget = forms.NumberInput({"placeholder": usual})
        return forms.IntegerField(min_value=least, max_value=most, widget=widget, **common)
    if name == "limits_from":
        field = LimitsField(max_length=1500, **common)
        field.widget.attrs["placeholder"] = field.prepare_value(usual_value)
        return field
    return HandsField(max_length=200, widget=forms.TextInput({"placeholder": usual}), **common)


def rule_fields(prefix: str, usual: Rules, changes: Mapping[str, Any]) -> dict[str, forms.Field]:
    fields = {}
    for name, value in usual._asdict().items():
        fields[prefix + name] = field = _field(name, value)
        field.initial = changes.get(name)
    return fields


def field_names(prefix: str) -> list[str]:
    return [prefix + name for name in Rules._fields]


def read_changes(prefix: str, cleaned: Mapping[str, Any]) -> dict[str, Any]:
    values = {name: cleaned.get(prefix + name) for name in Rules._fields}
    return {name: value for name, value in values.items() if value is not None}

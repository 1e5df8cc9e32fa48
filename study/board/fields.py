"""Chips, cards and moves as a player types them."""

import re
from typing import Any

from django import forms

from blackjack.chips import as_number
from blackjack.rules import MAX_CHIPS
from study.positions.position import UNSEEN

MOST_CHIPS = 100 * MAX_CHIPS
MOST_MOVES = 120
_CARD = re.compile(r"[\s,]*(10|[A2-9TJQK?])[SHDC♠♥♦♣]?[\s,]*")
_AMOUNT = re.compile(r"([0-9]{1,3}(,[0-9]{3})+|[0-9]+)(\.[05]0?)?")


def spelled(ranks: str) -> str:
    return " ".join(ranks).replace("T", "10")


class ChipsField(forms.CharField):
    def __init__(self, label: str, help_text: str = "") -> None:
        widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
        super().__init__(
            label=label, help_text=help_text, required=False, max_length=18, widget=widget
        )

    def clean(self, value: Any) -> float | None:
        text = super().clean(value).replace(" ", "")
        if not text:
            return None
        if not _AMOUNT.fullmatch(text):
            raise forms.ValidationError(f"“{text}” is not a number of whole or half chips.")
        if (amount := float(text.replace(",", ""))) > MOST_CHIPS:
            raise forms.ValidationError(f"The most is {MOST_CHIPS:,}.")
        return as_number(round(2 * amount))


class CardsField(forms.CharField):
    def __init__(self, label: str, most: int, help_text: str = "") -> None:
        typing = {"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false"}
        super().__init__(
            label=label,
            help_text=help_text,
            required=False,
            max_length=4 * most + 8,
            widget=forms.TextInput(typing),
        )
        self.most = most

    def clean(self, value: Any) -> str:
        text = super().clean(value).upper()
        if stray := _CARD.sub("", text):
            raise forms.ValidationError(
                f"“{stray}” is not a card. Use A, 2 to 10, J, Q and K, or {UNSEEN} if it is hidden."
            )
        ranks = "".join(_CARD.findall(text)).replace("10", "T")
        if len(ranks) > self.most:
            raise forms.ValidationError(f"Give no more than {self.most}.")
        return ranks


class MovesField(forms.CharField):
    def clean(self, value: Any) -> tuple[str, ...]:
        text = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", super().clean(value).lower())
        moves = tuple(" ".join(part.split()) for part in text.split(",") if part.strip())
        if len(moves) > MOST_MOVES:
            raise forms.ValidationError(f"A hand has no more than {MOST_MOVES} moves.")
        return moves

"""The scorekeeper's sheet for one table."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms

from blackjack.chips import Halves, as_number
from blackjack.rules import MAX_SEATS
from bracket.in_person import sheets
from bracket.in_person.scoring import DISQUALIFIED, EXITS_ON_A_SHEET, RANKED_BY_HAND, SeatScore
from bracket.models import Berth, Match
from bracket.rounds import results

_CHIPS = re.compile(
    r"(?P<whole>[0-9]{1,12}|[0-9]{1,3}(?:[,.' ][0-9]{3}){1,3})(?:[.,](?P<part>50?|0{1,2}))?"
)


def read_chips(text: str) -> Halves:
    """A stack has only a half after its point, so 12,500 and 12.500 both mean thousands."""
    found = _CHIPS.fullmatch(text.strip().replace("½", ".5"))
    if found is None:
        raise forms.ValidationError("Enter whole or half chips, such as 12500 or 507.5.")
    return int(re.sub(r"\D", "", found["whole"])) * 2 + (found["part"] or "").startswith("5")


class ChipsField(forms.CharField):
    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def clean(self, value: Any) -> Halves | None:
        text = super().clean(value)
        return read_chips(text) if text else None


class BrokeForm(forms.Form):
    broke = forms.IntegerField(min_value=1, max_value=2**62)  # a berth's id
    hand = forms.IntegerField(
        min_value=1,
        max_value=999,
        error_messages={"required": "Say on which hand: it decides the place."},
    )


class SeatFields(NamedTuple):
    berth: Berth
    chips: forms.BoundField
    out: forms.BoundField
    left_after: forms.BoundField
    tiebreak: forms.BoundField


class ScoreForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=10**9)

    def __init__(self, match: Match, data: Any = None) -> None:
        super().__init__(data, initial={"version": match.version})
        self.berths = results.berths_of(match)
        hands = match.table_rules.hands
        counts = [hand for hand in match.table_rules.count_after if hand < hands]
        self.fields["after_hand"] = forms.IntegerField(
            label="Count after hand",
            required=False,
            min_value=1,
            max_value=hands,
            initial=next((hand for hand in counts if hand > (match.counted_after or 0)), None),
        )
        self.is_bye = not match.finished and sheets.is_bye(match, self.berths)
        for berth in self.berths:
            # After a count the stacks start empty, so that an old one is never sent in as final.
            known = berth.half_chips is not None and (match.finished or berth.out)
            untouched = berth.chips if self.is_bye and not berth.out else None
            ordered = [DISQUALIFIED] if sheets.is_disqualified(match, berth) else []
            fields = {
                "chips": ChipsField(
                    required=False, initial=as_number(berth.half_chips or 0) if known else untouched
                ),
                "out": forms.ChoiceField(
                    choices=[("", "Still in"), *EXITS_ON_A_SHEET, *ordered],
                    error_messages={
                        "invalid_choice": "Choose from the list. " + sheets.ONLY_BY_ORDER
                    },
                    required=False,
                    initial=berth.out,
                    disabled=sheets.is_barred(match, berth),
                ),
                "left_after": forms.IntegerField(
                    required=False, min_value=1, max_value=hands, initial=berth.left_after
                ),
                "tiebreak": forms.IntegerField(
                    required=False, min_value=1, max_value=MAX_SEATS, initial=berth.tiebreak_place
                ),
            }
            self.fields |= {f"{name}_{berth.seat}": field for name, field in fields.items()}

    def seats(self) -> Iterator[SeatFields]:
        for berth in self.berths:
            yield SeatFields(
                berth, *(self[f"{name}_{berth.seat}"] for name in SeatFields._fields[1:])
            )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for seat in (berth.seat for berth in self.berths):
            out = data.get(f"out_{seat}")
            if not out and data.get(f"chips_{seat}", 0) is None:
                self.add_error(f"chips_{seat}", "Enter the stack.")
            if out in RANKED_BY_HAND and data.get(f"left_after_{seat}", 0) is None:
                self.add_error(f"left_after_{seat}", "Say after which hand: it decides the place.")
        return data

    def lines(self) -> list[SeatScore]:
        data = self.cleaned_data
        return [
            SeatScore(
                seat,
                data[f"chips_{seat}"] or 0,
                data[f"out_{seat}"],
                data[f"left_after_{seat}"],
                data[f"tiebreak_{seat}"],
            )
            for seat in (berth.seat or 0 for berth in self.berths)
        ]

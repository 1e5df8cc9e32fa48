"""One round in the plan editor."""

import re
from typing import Any

from django import forms

from blackjack.rules import MAX_SEATS, Rules
from bracket.models import Round
from bracket.planning.plans import BY_PLACE, DRAW, MAX_ENTRANTS, Stage
from tournaments.desk import rule_fields

FINAL = "final"
BY_TABLE, LEADERS, AUTO, DROPPED = "", "leaders", "auto", "dropped"

_KINDS = {
    BY_TABLE: "Tables, by place",
    LEADERS: "A leaderboard",
    AUTO: "As many rounds as needed",
    DROPPED: "Leave this round out",
}
_FINAL_KINDS = {BY_TABLE: "One table", LEADERS: "A leaderboard"}
_WILDCARDS = ("drawn", "seats", "fill", "tickets", "wildcard_games")
_PLAYED = (f"kind={BY_TABLE}", f"kind={LEADERS}")
# As static/js/admin/shown-if.js reads them: alternatives, in each of which all must hold.
_SHOWN_IF = {
    "advance": [f"kind={BY_TABLE}"],
    "leaders": [f"kind={LEADERS}"],
    **dict.fromkeys(("drawn", "seats", "wildcard_games"), _PLAYED),
    "fill": [f"{kind} & {seats}" for kind in _PLAYED for seats in ("drawn", "seats")],
    "tickets": [
        f"{kind} & {seats} & fill={DRAW}" for kind in _PLAYED for seats in ("drawn", "seats")
    ],
}


def _count(label: str, least: int, most: int = MAX_ENTRANTS, **more: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, **more)


class StageForm(forms.Form):
    kind = forms.ChoiceField(label="Played as", choices=list(_KINDS.items()), required=False)
    advance = _count("Go on from each table", 1, MAX_SEATS - 1)
    leaders = _count("Places on the leaderboard", 1, help_text="The best stacks of all tables.")
    drawn = _count("Wildcard seats", 0)
    seats = _count("Or fill up to", 0, help_text="Wildcard seats bring it to so many players.")
    fill = forms.ChoiceField(label="Filled by", choices=Round.Fill.choices)
    tickets = forms.ChoiceField(label="Tickets", choices=Round.Tickets.choices, required=False)
    wildcard_games = forms.BooleanField(
        label="Wildcard games", help_text="For the runners-up of the round before.", required=False
    )

    def __init__(
        self, data: Any, prefix: str, stage: Stage | None, usual: Rules, *, is_first: bool
    ) -> None:
        super().__init__(data, prefix=prefix, initial=_initial(stage) if stage else {})
        self.has_own_rules = bool(stage and stage.rules)
        self.fields |= rule_fields.rule_fields("rule_", usual, stage.rules if stage else {})
        for name, alternatives in _SHOWN_IF.items():
            condition = re.sub(r"(^|[|&] )", rf"\g<1>{prefix}-", " | ".join(alternatives))
            self.fields[name].widget.attrs["data-shown-if"] = condition
        if prefix == FINAL:
            del self.fields["advance"], self.fields["wildcard_games"]
            self.fields["kind"].choices = list(_FINAL_KINDS.items())  # type: ignore[attr-defined]
        # Nobody has played before the first round, so it has no wildcards to ask about.
        asked = (name for name in ("drawn", "seats", "wildcard_games") if name in self.fields)
        if is_first and not any(self[name].value() for name in asked):
            self.initial["fill"] = DRAW
            for name in self.fields.keys() & _WILDCARDS:
                self.fields[name].widget = forms.HiddenInput()

    @property
    def is_spare(self) -> bool:
        return not (self.prefix == FINAL or self["kind"].value() or self["advance"].value())

    def choices(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if not field.name.startswith("rule_")]

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("rule_")]

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if data["kind"] == LEADERS and not data["leaders"]:
            self.add_error("leaders", "Say how many places it has.")
        elif data["kind"] == BY_TABLE and data["leaders"] and not data.get("advance", 1):
            self.add_error("advance", "Say how many go on, or play it as a leaderboard.")

    def stage(self) -> Stage | None:
        """None for a round that is left out."""
        data = self.cleaned_data
        rules, kind = rule_fields.read_changes("rule_", data), data["kind"]
        if kind == AUTO:
            return Stage(auto=True, rules=rules)
        if kind == DROPPED or (kind == BY_TABLE and not data.get("advance", 1)):
            return None
        return Stage(
            0 if kind == LEADERS else data.get("advance", 1),
            data["drawn"] or 0,
            data["fill"],
            data.get("wildcard_games", False),
            rules,
            leaders=data["leaders"] if kind == LEADERS else 0,
            seats=data["seats"] or 0,
            tickets=data["tickets"] or BY_PLACE,
        )


def _initial(stage: Stage) -> dict[str, Any]:
    kind = AUTO if stage.auto else LEADERS if stage.leaders else BY_TABLE
    return {name: value or None for name, value in stage._asdict().items()} | {"kind": kind}

"""The board's form. A position's link is this form, filled in."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.urls import reverse

from blackjack import engine
from blackjack.cards import RANKS
from blackjack.formats import FORMATS, default_rules
from blackjack.rules import MAX_HANDS, MAX_SEATS, RulesError
from blackjack.scripts.reading import ScriptError
from study.board.fields import CardsField, ChipsField, MovesField, spelled
from study.positions.laying import PositionError, lay, lay_unfinished
from study.positions.position import SETTINGS, UNSEEN, Position, Spot
from tournaments.desk.rule_fields import read_changes, rule_fields

SEATS = range(1, MAX_SEATS + 1)
RULE = "rule_"
_SEAT_CHOICES = [(seat, f"Seat {seat}") for seat in SEATS]


class BoardForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, one.title) for name, one in FORMATS.items()])
    hand = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_HANDS,
        widget=forms.NumberInput({"placeholder": "Last"}),
    )
    button = forms.TypedChoiceField(
        label="Button (bets first)", choices=_SEAT_CHOICES, coerce=int, required=False
    )
    cut = forms.TypedChoiceField(
        label="Playing for",
        choices=[(1, "First place"), *((cut, f"The top {cut}") for cut in SEATS[1:-1])],
        coerce=int,
        required=False,
    )
    dealer = forms.ChoiceField(
        label="Dealer’s card",
        choices=[("", "Any"), *((rank, spelled(rank)) for rank in RANKS)],
        required=False,
    )
    turn = forms.TypedChoiceField(
        label="To play",
        choices=[("", "Whoever is next"), *_SEAT_CHOICES],
        coerce=int,
        required=False,
    )
    moves = MovesField(
        label="Moves since the deal",
        help_text="In order, such as: stand, double 100, hit.",
        required=False,
        max_length=1500,
    )
    draws = CardsField("Cards drawn since the deal", most=100)
    score = ChipsField("Score to beat", "On a leaderboard. It replaces the places played for.")
    knockout = forms.BooleanField(label="The Knockout Card came up on this hand", required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data, label_suffix="")
        name = data.get("format", "")
        self.usual = default_rules(name if name in FORMATS else "cruise")
        for seat in SEATS:
            self.fields |= _seat_fields(seat)
        rules = rule_fields(RULE, self.usual, {})
        self.fields |= {RULE + name: rules[RULE + name] for name in SETTINGS}
        self._seats: list[int] = []  # those that are filled in, by their number in the position

    def seat_rows(self) -> list[dict[str, Any]]:
        names = list(_seat_fields(0))
        rows = [{name[:-1]: self[f"{name[:-1]}{seat}"] for name in names} for seat in SEATS]
        return [
            {
                **row,
                "number": seat,
                "is_used": any(field.data for field in row.values()),
                "errors": [error for field in row.values() for error in field.errors],
            }
            for seat, row in zip(SEATS, rows, strict=True)
        ]

    def specials(self) -> dict[str, dict[str, int]]:
        """By format, so that the page can leave out the boxes that do not apply."""
        names = ("secret_bets", "power_chips")
        return {key: {n: getattr(one.rules, n) for n in names} for key, one in FORMATS.items()}

    def further_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("score", "knockout", *(RULE + one for one in SETTINGS))]

    def has_further_errors(self) -> bool:
        return any(field.errors for field in self.further_fields())

    def position(self) -> Position | None:
        """None if the form has errors, to which this adds any that the rules find."""
        if not self.is_valid():
            return None
        try:
            position = self._as_typed()
            _check(position)
            position = self._with_implied_moves(position)
            lay(position)
            return position
        except RulesError as error:
            name = RULE + error.setting
            self.add_error(name if name in self.fields else None, f"{error}.".replace("_", " "))
        except ScriptError as error:
            self.add_error(None, f"These settings cannot go together: {error}.")
        except PositionError as error:
            part = error.part
            if part[-1:].isdigit() and self._seats:
                part = f"{part[:-1]}{self._seats[int(part[-1]) - 1]}"
            self.add_error(part or None, str(error))
        return None

    def _as_typed(self) -> Position:
        given = self.cleaned_data
        for seat in SEATS:
            if given[f"stack{seat}"] is None and (given[f"bet{seat}"] or given[f"cards{seat}"]):
                raise PositionError("Give its stack, or clear the seat.", f"stack{seat}")
        self._seats = [seat for seat in SEATS if given[f"stack{seat}"] is not None]
        for name in ("button", "turn"):
            if given[name] and self._seats and given[name] not in self._seats:
                raise PositionError(f"Seat {given[name]} has no stack.", name)
        usual = default_rules(given["format"]).as_json()
        changes = read_changes(RULE, given)
        position = Position(
            given["format"],
            {name: value for name, value in changes.items() if value != usual[name]},
            hand=given["hand"],
            button=self._seats.index(given["button"]) + 1 if given["button"] in self._seats else 1,
            spots=tuple(self._spot(seat) for seat in self._seats),
            cut=given["cut"] or 1,
            score=given["score"],
            knockout_due=given["knockout"],
            dealer=given["dealer"],
            moves=given["moves"],
            draws=given["draws"],
        )
        return position._replace(hand=position.hand or position.rules.hands)

    def _spot(self, seat: int) -> Spot:
        spot = Spot(*(self.cleaned_data[name] for name in _seat_fields(seat)))
        return spot._replace(cards=spot.cards[:2])

    def _with_implied_moves(self, position: Position) -> Position:
        """A third card was a hit, and whoever comes before the seat that is to play has stood."""
        hits = [list(self.cleaned_data[f"cards{seat}"][2:]) for seat in self._seats]
        wanted = self.cleaned_data["turn"] and self._seats.index(self.cleaned_data["turn"]) + 1
        while turn := engine.decision(lay_unfinished(position).table):
            has_arrived = not any(hits) and wanted in ("", turn.seat)
            if has_arrived and not (wanted and turn.phase == "insurance"):
                return position
            if turn.phase == "betting":
                cause = f"Seat {turn.seat} is still to bet. Give its bet first."
                raise PositionError(cause, f"bet{turn.seat}")
            own = hits[turn.seat - 1] if turn.phase == "playing" else []
            move = "decline" if turn.phase == "insurance" else "hit" if own else "stand"
            draws = position.draws + (own.pop(0) if own else "")
            position = position._replace(moves=(*position.moves, move), draws=draws)
        if stuck := next((seat for seat, left in enumerate(hits, start=1) if left), 0):
            raise PositionError("Its turn is over before it can draw all these.", f"cards{stuck}")
        if wanted:
            raise PositionError("With these cards, that seat has no decision to make.", "turn")
        return position


def _seat_fields(seat: int) -> dict[str, forms.Field]:
    """In the order of a `Spot`."""
    return {
        f"stack{seat}": ChipsField("Stack"),
        f"bet{seat}": ChipsField("Bet"),
        f"secret{seat}": forms.BooleanField(label="Bet is secret", required=False),
        f"cards{seat}": CardsField("Cards", most=10),
        f"no_secret{seat}": forms.BooleanField(label="Secret Bet spent earlier", required=False),
        f"no_power{seat}": forms.BooleanField(label="Power Chip spent earlier", required=False),
    }


def _check(position: Position) -> None:
    rules, seats = position.rules, len(position.spots)
    if seats < (2 if position.score is None else 1):
        raise PositionError("Give the stacks of at least two seats.")
    if position.hand > rules.hands:
        raise PositionError(f"This table has {rules.hands} hands.", "hand")
    if position.score is None and position.cut >= seats:
        raise PositionError(f"With {seats} seats, everybody is in the top {position.cut}.", "cut")
    if position.knockout_due and not rules.knockout_cards:
        raise PositionError("This table has no Knockout Card.", "knockout")
    least = rules.on_hand(position.hand).min_bet
    for seat, spot in enumerate(position.spots, start=1):
        if spot.stack < least:
            cause = f"With less than the minimum bet of {least:,}, a player is out. Clear the seat."
            raise PositionError(cause, f"stack{seat}")
        if UNSEEN in spot.cards[: 1 if rules.player_hole_card else 2]:
            raise PositionError("At this table, that card is dealt face up.", f"cards{seat}")
        if spot.bet is not None and spot.bet % rules.bet_step:
            raise PositionError(f"Bets go in steps of {rules.bet_step:,}.", f"bet{seat}")


def fields_of(position: Position) -> dict[str, str]:
    """What the form has to hold to give this position. Empty fields are left out."""
    fields: dict[str, object] = {
        "format": position.format,
        "hand": position.hand,
        "button": position.button,
        "cut": position.cut if position.cut > 1 else None,
    }
    for seat, spot in enumerate(position.spots, start=1):
        fields |= zip(_seat_fields(seat), spot._replace(cards=spelled(spot.cards)), strict=True)
    fields |= {
        "dealer": position.dealer,
        "moves": ", ".join(position.moves),
        "draws": spelled(position.draws),
        "score": position.score,
        "knockout": position.knockout_due,
    }
    found = {
        name: "on" if value is True else str(value)
        for name, value in fields.items()
        if value is not None and value is not False and value != ""
    }
    rules = rule_fields(RULE, default_rules(position.format), {}) if position.changes else {}
    for name in (name for name in SETTINGS if name in position.changes):
        found[RULE + name] = str(rules[RULE + name].prepare_value(position.changes[name]))
    return found


def link_to(position: Position) -> str:
    return f"{reverse('study:board')}?{urlencode(fields_of(position))}"

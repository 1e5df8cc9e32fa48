"""The few questions that turn a template into an event. The event file's reader checks it."""

from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from bracket.planning.plans import MAX_ENTRANTS
from core.times import MomentField
from tournaments.events import editing, files, terms
from tournaments.events.templates import blanks, prices
from tournaments.events.templates.gallery import Template
from tournaments.models import MAX_ITEM_LENGTH, MAX_TABLES_AT_ONCE, Event
from tournaments.running import timetable
from wallet.fields import MoneyFormField
from wallet.money import currency_code, decimal_places, format_money, is_play_money, to_minor

ROOM, ONLINE = "room", "online"
MOST_EVENTS_OFFERED = 100


def _name(place: blanks.Place) -> str:
    return "-".join(map(str, place))


def _in_proportion(amount: blanks.Amount, price: blanks.Amount) -> str:
    ratio, of = Fraction(amount.minor, price.minor), f"the {price.label.lower()}"
    if ratio == 1:
        return f"the same as {of}"
    words = f"{float(ratio):g} times {of}" if ratio > 1 else f"{float(ratio):.0%} of {of}"
    return words + ", rounded up" * (amount.place == blanks.ADD_ON_FEE)


class TemplateForm(forms.Form):
    name = forms.CharField(max_length=100)
    event: Event

    def __init__(self, data: Any, template: Template) -> None:
        super().__init__(data, initial={"name": template.file["name"]})
        self.template, file = template, template.file
        self.zone = ZoneInfo(file.get("time_zone") or timezone.get_current_timezone_name())
        self.places: list[blanks.Place] = []  # in the file, of the answers that go in as they are
        if not file.get("sit_and_go"):
            self._ask_when()
        if "in_person" not in file:
            self.fields["where"] = forms.ChoiceField(
                choices={ROOM: "In a room, with real dealers", ONLINE: "Online, dealt by the site"},
                initial=ROOM,
                widget=forms.RadioSelect,
            )
        self._ask_amounts()
        for item in blanks.items(template):
            field = forms.CharField(label=item.label, initial=item.text, max_length=MAX_ITEM_LENGTH)
            self._ask(item.place, field)
        if len(seats := blanks.seats(template)) == 1:
            self._ask_for_which_event(*seats)
        self._ask_sizes()

    def _ask(self, place: blanks.Place, field: forms.Field) -> None:
        self.fields[_name(place)] = field
        self.places.append(place)

    def _ask_when(self) -> None:
        start = blanks.usual_start(self.template, self.zone)
        self.fields["starts_at"] = MomentField(
            label="Starts",
            initial=start,
            help_text=f"In the time zone {self.zone.key}.",
            widget=forms.SplitDateTimeWidget(
                None, "%Y-%m-%d", "%H:%M", {"type": "date"}, {"type": "time"}
            ),
        )

    def _ask_amounts(self) -> None:
        price = blanks.price(self.template)
        unit = "play money" if is_play_money() else currency_code()
        for number, amount in enumerate(blanks.amounts(self.template)):
            follows = price is not None and amount != price and amount.minor > 0
            empty = _in_proportion(amount, price) if price and follows else "none"
            usual = prices.offered(amount.minor) if amount == price else amount.minor
            field = MoneyFormField(
                label=amount.label if number else f"{amount.label}, in {unit}",
                initial=None if follows else usual or None,
                required=amount == price,
                help_text=f"{amount.note} Empty: {empty}.".strip()
                if amount != price
                else amount.note,
            )
            if amount == price:
                field.widget.attrs["data-decimals"] = decimal_places()
            elif price and follows:
                field.widget.attrs["data-times-price"] = str(amount.minor / price.minor)
                field.widget.attrs["data-whole"] = amount.place == blanks.ADD_ON_FEE
            self._ask(amount.place, field)

    def _ask_for_which_event(self, slug: str) -> None:
        coming = Event.objects.filter(ended_at=None, sit_and_go=False).order_by("-starts_at")
        choices = dict(coming.values_list("slug", "name")[:MOST_EVENTS_OFFERED])
        self.fields["seat_in"] = forms.ChoiceField(
            label="Winners also get a seat in",
            choices=[("", "No other event"), *choices.items()],
            initial=slug if slug in choices and self.template.is_saved else "",
            required=False,
            help_text="Make the bigger event first, or add it later under Settings.",
        )

    def _ask_sizes(self) -> None:
        file = self.template.file
        if file.get("in_person", True):
            tables = forms.IntegerField(
                label="Tables in the room",
                initial=file.get("tables_at_once"),
                required="tables_at_once" in file,
                min_value=1,
                max_value=MAX_TABLES_AT_ONCE,
                help_text="A round that needs more is played in turns."
                + " Empty: as many as it takes." * ("tables_at_once" not in file),
            )
            if "where" in self.fields:
                tables.widget.attrs["data-shown-if"] = f"where={ROOM}"
            self._ask(("tables_at_once",), tables)
        if "expected_entries" in file:
            expected = forms.IntegerField(
                label="Entries expected",
                initial=file["expected_entries"],
                min_value=2,
                max_value=MAX_ENTRANTS,
                help_text="A guess will do. Rounds and prizes are advertised for so many.",
            )
            self._ask(("expected_entries",), expected)

    def full_clean(self) -> None:
        with timezone.override(self.zone):
            super().full_clean()

    def clean(self) -> None:
        data = self.cleaned_data
        for name, problem in editing.year_problems(data).items():
            self.add_error(name, problem)
        if (data.get(_name(blanks.ADD_ON_FEE)) or 0) % to_minor(1):
            whole = f"Give a whole amount, such as {format_money(to_minor(5))}."
            self.add_error(_name(blanks.ADD_ON_FEE), whole)
        if self.errors:
            return
        try:
            self.event = self._event()
        except files.BadFileError as error:
            for place, why in error.problems:
                self._complain(place, why)
            return
        if timetable.has_come(terms.closes_at(self.event)):
            self.add_error(
                "starts_at", "Registration would already be closed. Choose a later start."
            )

    def _event(self) -> Event:
        data = self.cleaned_data
        answers = {place: data[_name(place)] for place in self.places}
        answers |= {("name",): " ".join(data["name"].split()), ("time_zone",): self.zone.key}
        if "where" in data:
            answers["in_person",] = data["where"] == ROOM
        if data.get("where") == ONLINE:
            del answers["tables_at_once",]
        event = Event(**files.read(blanks.filled(self.template, answers, data.get("seat_in"))))
        if "starts_at" in data:
            editing.move_start(event, data["starts_at"])
        return files.checked(event)

    def _complain(self, place: str, why: str) -> None:
        """`place` is as a file's reader names it, such as `prizes[0].places[1]`."""
        name = place.replace("]", "").replace("[", "-").replace(".", "-")
        if name not in self.fields and f"{name}-amount" in self.fields:
            name, why = f"{name}-amount", "This prize must be more than nothing."
        if name in self.fields:
            self.add_error(name, why)
        else:
            self.add_error(None, f"{why} (This is the template’s “{place}”.)")

"""The event file (docs/event-files.md). The API's body and admin's forms are read by it too."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from rest_framework import serializers

from accounts.zones import known_zones
from blackjack.rules import MAX_CHIPS, MAX_HANDS, MAX_SEATS, RulesError
from bracket.models import Round, Session
from bracket.planning import plans
from core import json_input
from tournaments.events import editing, structure, terms
from tournaments.models import MAX_ITEM_LENGTH, MAX_MINUTES, MAX_TABLES_AT_ONCE, Event
from tournaments.money import prizes
from wallet.money import MAX_AMOUNT

MAX_BYTES = 256 * 1024
MAX_SESSIONS, MAX_PRIZE_LISTS, MAX_EXTRAS = 100, 20, 10


class BadFileError(ValueError):
    def __init__(self, problems: list[tuple[str, str]]) -> None:
        """Each is a place, such as `stages[1].seats`, and what is wrong there."""
        super().__init__(": ".join(filter(None, problems[0])))
        self.problems = problems


def _whole(least: int, most: int, **options: Any) -> serializers.IntegerField:
    options.setdefault("required", False)
    return serializers.IntegerField(min_value=least, max_value=most, **options)


def _money(**options: Any) -> serializers.IntegerField:
    return _whole(0, MAX_AMOUNT, **options)


class _Strict(serializers.Serializer[Any]):
    """A misspelt field must not pass for one that was left out."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (
            unknown := [name for name in data if name not in self.fields]
        ):
            raise serializers.ValidationError({unknown[0][:60]: ["There is no such field."]})
        for field in self.fields.values():
            if isinstance(field, serializers.ChoiceField):
                known = ", ".join(filter(None, map(str, field.choices)))
                field.error_messages = {
                    **field.error_messages,
                    "invalid_choice": f"Use one of {known}.",
                }
        return super().to_internal_value(data)


class FixedSessionSerializer(_Strict):
    minutes = _whole(0, MAX_MINUTES, required=True, help_text="After the start.")

    def get_fields(self) -> dict[str, Any]:
        kept_for = serializers.ChoiceField(Session.For.choices, required=False)
        return super().get_fields() | {"for": kept_for}


class SessionsField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        if data == structure.AS_THEY_FILL:
            return data
        if not isinstance(data, list):
            raise serializers.ValidationError(f"Give “{structure.AS_THEY_FILL}”, or a list.")
        listed = serializers.ListField(child=FixedSessionSerializer(), max_length=MAX_SESSIONS)
        return listed.run_validation(data)


class ReentrySerializer(_Strict):
    attempts = _whole(2, structure.MAX_ATTEMPTS, allow_null=True, help_text="With the first.")
    buy_in, fee = _money(), _money()

    def validate(self, terms: dict[str, Any]) -> dict[str, Any]:
        return {"attempts": None} | terms


class StageSerializer(_Strict):
    advance = _whole(0, MAX_SEATS)
    leaders, seats, drawn = (_whole(0, plans.MAX_ENTRANTS) for _ in range(3))
    fill = serializers.ChoiceField(Round.Fill.choices, required=False)
    tickets = serializers.ChoiceField(Round.Tickets.choices, required=False)
    wildcard_games = serializers.BooleanField(required=False)
    auto = serializers.BooleanField(required=False)
    rules = serializers.DictField(required=False, help_text="Settings to change in this round.")


class PrizePlaceSerializer(_Strict):
    amount = _money()
    share = _whole(0, prizes.WHOLE, help_text="Of what the amounts leave.")
    item = serializers.CharField(max_length=MAX_ITEM_LENGTH, required=False)
    value = _money(help_text="Of the item, as stated.")
    seat_in = serializers.SlugField(max_length=80, required=False)
    count = _whole(1, prizes.MAX_PAID_PLACES, help_text="So many places win this.")

    def validate(self, place: dict[str, Any]) -> dict[str, Any]:
        if not any(place.get(name) for name in ("amount", "share", "item", "seat_in")):
            raise serializers.ValidationError("Give it an amount, a share, an item or a seat.")
        if place.get("value") and not place.get("item"):
            raise serializers.ValidationError({"value": "Only an item has a stated value."})
        return place


class PrizeListSerializer(_Strict):
    places = serializers.ListField(
        child=PrizePlaceSerializer(), max_length=prizes.MAX_PAID_PLACES, default=list
    )

    def validate_places(self, places: list[Any]) -> list[Any]:
        if not places:
            raise serializers.ValidationError("A list needs at least one place.")
        return places

    def get_fields(self) -> dict[str, Any]:
        start = _whole(0, plans.MAX_ENTRANTS, help_text="It holds from so many attempts on.")
        return {"from": start} | super().get_fields()


class ExtraSerializer(_Strict):
    name = serializers.CharField(max_length=60)
    price = _money()
    to = serializers.ChoiceField(["pool", "dealers", "house"], required=False)
    chips, power_chips = _whole(0, MAX_CHIPS), _whole(0, MAX_HANDS)


def _list_of(child: Any, most: int) -> serializers.ListField:
    return serializers.ListField(child=child, max_length=most, required=False)


class EventFileSerializer(_Strict, serializers.ModelSerializer[Event]):
    buy_in, fee, guarantee = _money(default=0), _money(default=0), _money(default=0)
    added, round_prizes_to = _money(), _money()
    shares = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=prizes.WHOLE),
        max_length=prizes.MAX_PAID_PLACES,
        required=False,
        help_text="Hundredths of a percent, from first place down.",
    )
    rules = serializers.DictField(required=False, help_text="Settings to change, by name.")
    final_rules = serializers.DictField(required=False, help_text="On top of those, for the final.")
    table_names = _list_of(serializers.CharField(max_length=20), MAX_TABLES_AT_ONCE)
    sessions = SessionsField(
        required=False, help_text='"as_they_fill", or a list of {minutes, for}.'
    )
    reentry = ReentrySerializer(required=False, allow_null=True)
    stages = _list_of(StageSerializer(), plans.MAX_STAGES)
    prizes = _list_of(PrizeListSerializer(), MAX_PRIZE_LISTS)
    extras = _list_of(ExtraSerializer(), MAX_EXTRAS)
    season = serializers.SlugField(
        source="season_id", max_length=80, required=False, allow_null=True, help_text="Its slug."
    )
    publish = serializers.BooleanField(default=False, help_text="Otherwise it is a draft.")

    class Meta:
        model = Event
        fields = (
            *("name", "description", "format", "sit_and_go", "in_person", "venue", "private"),
            *("time_zone", "starts_at", "opens_at", "closes_at", "break_seconds", "repeats_weekly"),
            *("capacity", "min_entrants", "min_age", "offer_minutes", "chat", "expected_entries"),
            *("tables_at_once", "table_names", "sessions", "sales_minutes", "reentry", "stages"),
            *("reservations", "show_chances"),
            *("seat_choice", "rules", "final_rules", "house_rules", "buy_in", "fee", "fee_to"),
            *("guarantee", "added", "shares", "prizes", "round_prizes_to", "top_score_item"),
            *("extras", "bots", "season", "publish"),
        )

    def validate(self, settings: dict[str, Any]) -> dict[str, Any]:
        if problems := editing.year_problems(settings):
            raise serializers.ValidationError(problems)
        return settings


def read(data: object) -> dict[str, Any]:
    """An event's settings, each checked by itself. `checked` checks them together."""
    if not isinstance(data, dict):
        raise BadFileError([("", "An event file is one JSON object.")])
    given = EventFileSerializer(data=data)
    zone = str(data.get("time_zone"))
    with timezone.override(zone if zone in known_zones() else timezone.get_current_timezone()):
        if not given.is_valid():
            raise BadFileError(list(_problems(given.errors, "")))
    return {name: value for name, value in given.validated_data.items() if name != "publish"}


def read_field(name: str, value: object) -> Any:
    """One of them, as a form has put it together."""
    try:
        return EventFileSerializer().fields[name].run_validation(value)
    except serializers.ValidationError as error:
        raise BadFileError(list(_problems(error.detail, name))) from None


def parse(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise BadFileError([("", f"An event file has {MAX_BYTES // 1024} KB at most.")])
    try:
        data = json.loads(content, object_pairs_hook=_each_once)
    except BadFileError:
        raise
    except UnicodeDecodeError:
        raise BadFileError([("", "This is not UTF-8 text. Save it again as UTF-8.")]) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFileError([(place, f"This is not JSON ({error.msg}).")]) from None
    except (RecursionError, ValueError):
        raise BadFileError([("", "This is not JSON text, or is nested too deeply.")]) from None
    if fault := json_input.fault_in(data):
        raise BadFileError([("", f"The JSON {fault}.")])
    return read(data)


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1:
            raise BadFileError([(json.dumps(name[:60]), "This field is given twice.")])
    return dict(pairs)


def checked(event: Event) -> Event:
    for place, rules_of in (("rules", structure.rules), ("final_rules", structure.final_rules)):
        try:
            rules_of(event)
        except RulesError as error:
            raise BadFileError([(place, f"{error}.")]) from None
    try:
        editing.check_settings(event)
    except ValidationError as error:
        raise BadFileError([(name, why[0]) for name, why in error.message_dict.items()]) from None
    return event


def _problems(errors: Any, place: str) -> Iterator[tuple[str, str]]:
    if isinstance(errors, list):
        yield place, str(errors[0])
        return
    for key, below in errors.items():
        step = (
            f"[{key}]" if isinstance(key, int) else "" if key == "non_field_errors" else f".{key}"
        )
        yield from _problems(below, (place + step).lstrip("."))


def write(event: Event) -> dict[str, Any]:
    """Only what differs from a new event."""
    usual, always = Event(), ("name", "format", "time_zone")
    names = [name for name in EventFileSerializer.Meta.fields if name != "publish"]
    own = {name: getattr(event, name) for name in names}
    own["stages"] = [plans.stage_from(stage).as_json() for stage in event.stages]
    own |= dict.fromkeys(editing.TIMES)
    own["season"] = event.season_id
    own |= {name: moment.astimezone(event.zone).isoformat() for name, moment in _times(event)}
    return {name: one for name, one in own.items() if name in always or one != getattr(usual, name)}


def _times(event: Event) -> list[tuple[str, datetime]]:
    """Those that a new event could have. Starting early, or on filling, leaves some behind."""
    if event.sit_and_go:
        return [("opens_at", event.opens_at)] if event.opens_at else []
    start, closes_at, opens_at = event.starts_at, terms.closes_at(event), event.opens_at
    if start is None or closes_at is None:
        return []
    found = [("starts_at", start)]
    if closes_at <= start:
        found += [("closes_at", closes_at)] * bool(event.closes_at)
        found += [("opens_at", opens_at)] if opens_at and opens_at < closes_at else []
    return found

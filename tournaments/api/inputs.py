"""What the API takes in."""

from decimal import Decimal
from typing import Any

from rest_framework import serializers

from blackjack.formats import FORMATS
from blackjack.rules import MAX_HANDS, MAX_SEATS
from bracket.in_person.scoring import DISQUALIFIED, EXITS_ON_A_SHEET, RANKED_BY_HAND, SeatScore
from bracket.planning.plans import MAX_ENTRANTS
from core.values import MAX_VALUE_LENGTH
from tournaments.events.files import MAX_EXTRAS, EventFileSerializer
from tournaments.events.structure import MAX_ATTEMPTS
from tournaments.models import MAX_REASON_LENGTH

Serializer = serializers.Serializer[Any]


class NewTournamentSerializer(EventFileSerializer):
    """An event file."""


def _session(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ENTRANTS, **options)


def _attempt(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ATTEMPTS, **options)


class EnteringSerializer(Serializer):
    value = serializers.CharField(
        max_length=MAX_VALUE_LENGTH,
        allow_blank=True,
        default="",
        help_text="Your part in the seating.",
    )
    despite_clashes = serializers.BooleanField(
        default=False, help_text="Even if it overlaps another of your events."
    )
    session = _session(required=False, help_text="Otherwise the next that has room.")
    reserve = serializers.BooleanField(
        default=False, help_text="Pay at the door, if the event has `reservations`."
    )


class SessionChoiceSerializer(Serializer):
    session = _session()


class ReenteringSerializer(Serializer):
    attempt = _attempt(help_text="The one that your entry offers, so that a repeat buys no more.")
    session = _session(required=False, help_text="Otherwise the next that has room.")
    value = serializers.CharField(
        max_length=MAX_VALUE_LENGTH, allow_blank=True, default="", help_text="Empty: as before."
    )


class WithdrawingSerializer(Serializer):
    attempt = _attempt(required=False, help_text="The one to give up, so that a repeat is safe.")


class WhichSessionSerializer(Serializer):
    session = _session(required=False, help_text="Otherwise the first that anybody played in.")


class WhichRoundSerializer(Serializer):
    round = serializers.IntegerField(
        min_value=1, max_value=100, required=False, help_text="Otherwise the latest with a score."
    )


class AddOnSerializer(Serializer):
    round = serializers.IntegerField(min_value=1, max_value=100)
    extra = serializers.IntegerField(
        min_value=0, max_value=MAX_EXTRAS, default=0, help_text="From 1. The add-on is 0."
    )
    attempt = _attempt(required=False, help_text="Otherwise your latest.")


class PracticeSerializer(Serializer):
    format = serializers.ChoiceField(choices=[(name, one.title) for name, one in FORMATS.items()])
    last_hands = serializers.BooleanField(default=False)


class SheetLineSerializer(Serializer):
    seat = serializers.IntegerField(min_value=1, max_value=99)
    chips = serializers.DecimalField(13, 1, min_value=Decimal(0), coerce_to_string=False)
    out = serializers.ChoiceField(choices=[*EXITS_ON_A_SHEET, DISQUALIFIED], required=False)
    left_after = serializers.IntegerField(min_value=1, max_value=MAX_HANDS, required=False)
    tiebreak_place = serializers.IntegerField(min_value=1, max_value=MAX_SEATS, required=False)

    def validate(self, line: dict[str, Any]) -> SeatScore:
        if line["chips"] * 2 % 1:
            raise serializers.ValidationError({"chips": "A stack is in whole or half chips."})
        if line.get("out") in RANKED_BY_HAND and "left_after" not in line:
            raise serializers.ValidationError({"left_after": "Say after which hand they left."})
        halves = int(line["chips"] * 2)
        return SeatScore(
            line["seat"],
            halves,
            line.get("out", ""),
            line.get("left_after"),
            line.get("tiebreak_place"),
        )


class SheetSerializer(Serializer):
    round = serializers.IntegerField(min_value=1, max_value=100)
    table = serializers.IntegerField(min_value=1, max_value=100_000)
    version = serializers.IntegerField(
        min_value=0, max_value=10**9, help_text="As the bracket last gave it."
    )
    after_hand = serializers.IntegerField(
        min_value=1,
        max_value=MAX_HANDS,
        required=False,
        help_text="For a count. Without it, the stacks are final.",
    )
    seats = serializers.ListField(child=SheetLineSerializer(), max_length=2 * MAX_SEATS)
    despite_impossible_stacks = serializers.BooleanField(
        default=False, help_text="Even if a stack is more than the table's rules could have grown."
    )
    reason = serializers.CharField(
        max_length=MAX_REASON_LENGTH,
        default="",
        allow_blank=True,
        help_text="A director's, to disqualify.",
    )

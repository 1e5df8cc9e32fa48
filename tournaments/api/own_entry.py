"""What the API tells a player about their own entry."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bracket.rounds.player_standing import Standing
from tournaments.api.outputs import OpenTableSerializer, Serializer
from tournaments.entries import reentering, slips
from tournaments.entries.situation import Situation
from tournaments.models import Attempt, Entry


class AttemptSerializer(Serializer):
    attempt = serializers.IntegerField(source="number")
    buy_in = serializers.IntegerField()
    fee = serializers.IntegerField()
    tender = serializers.CharField(help_text=", ".join(Attempt.Tender.values))
    sold_at = serializers.DateTimeField()


class OwnSessionSerializer(Serializer):
    session = serializers.IntegerField(source="number")
    status = serializers.CharField()
    starts_at = serializers.DateTimeField(allow_null=True)


class OwnSeatSerializer(Serializer):
    table_name = serializers.CharField()
    seat = serializers.IntegerField(allow_null=True, help_text="Online, the table says which.")


class ReentryOfferSerializer(Serializer):
    attempt = serializers.IntegerField(source="number")
    buy_in = serializers.IntegerField(source="price.buy_in")
    fee = serializers.IntegerField(source="price.fee")


class AddOnOfferSerializer(Serializer):
    round = serializers.IntegerField(source="round_number")
    attempt = serializers.IntegerField()
    extra = serializers.IntegerField(help_text="From 1. The round's own add-on is 0.")
    name = serializers.CharField()
    price = serializers.IntegerField(source="fee")
    chips = serializers.IntegerField()
    power_chips = serializers.IntegerField()


class OwnEntrySerializer(Serializer):
    status = serializers.CharField(source="entry.status", help_text=", ".join(Entry.Status.values))
    offer_expires_at = serializers.DateTimeField(source="entry.offer_expires_at", allow_null=True)
    table = OpenTableSerializer(allow_null=True, help_text="Where you are wanted now.")
    next_at = serializers.DateTimeField(allow_null=True)
    place = serializers.IntegerField(source="entry.place", allow_null=True)
    prize = serializers.IntegerField(source="entry.prize")
    standing = serializers.ChoiceField(
        Standing.choices, source="verdict.standing", allow_null=True, help_text="Once entered."
    )
    disqualified_for = serializers.CharField(
        source="entry.entrant.disqualified_for",
        allow_blank=True,
        help_text="The director's reason.",
    )
    attempts = serializers.SerializerMethodField()
    session = OwnSessionSerializer(
        source="entry.entrant.session", allow_null=True, help_text="Of your latest attempt."
    )
    seat = serializers.SerializerMethodField(help_text="Where you sit, or have drawn a seat.")
    reentry = serializers.SerializerMethodField(help_text="The attempt that you can buy now.")
    add_ons = AddOnOfferSerializer(source="on_offer", many=True, help_text="What you can buy now.")

    @extend_schema_field(AttemptSerializer(many=True))
    def get_attempts(self, own: Situation) -> Any:
        return AttemptSerializer(own.entry.attempts.order_by("number"), many=True).data

    @extend_schema_field(OwnSeatSerializer(allow_null=True))
    def get_seat(self, own: Situation) -> dict[str, Any] | None:
        seat = slips.seats(own.event, [own.entry.entrant])[own.entry.entrant_id]
        return {"table_name": seat.table, "seat": seat.number} if seat.table else None

    @extend_schema_field(ReentryOfferSerializer(allow_null=True))
    def get_reentry(self, own: Situation) -> Any:
        offer = reentering.offer(own.event, own.entry)
        return offer and ReentryOfferSerializer(offer).data

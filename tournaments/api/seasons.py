"""Seasons and their tables, which everybody may read."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api import outputs
from tournaments.api.limits import HeavyThrottle
from tournaments.models import Event, Season
from tournaments.seasons import table
from tournaments.seasons.showing import Line, Shown


class SeasonSerializer(serializers.ModelSerializer[Season]):
    url = serializers.CharField(source="get_absolute_url")
    points = serializers.SerializerMethodField(help_text="From first place. Empty with a formula.")
    final = serializers.SerializerMethodField(help_text="Its slug, if it is public.")
    seed_hash = serializers.SerializerMethodField()

    class Meta:
        model = Season
        fields = (
            *("slug", "name", "url", "description", "points", "formula", "for_playing", "best"),
            *("final", "seats", "ended_at", "seed_hash"),
        )

    def get_points(self, season: Season) -> list[float]:
        return list(map(float, Shown(season).points_by_place))

    def get_final(self, season: Season) -> str | None:
        final = season.final
        is_public = final and not final.private and final.status != Event.Status.DRAFT
        return final.slug if final and is_public else None

    def get_seed_hash(self, season: Season) -> str:
        return Shown(season).commitment


class SeasonResultSerializer(outputs.Serializer):
    event = serializers.CharField(help_text="Its slug.")
    place = serializers.IntegerField()
    field = serializers.IntegerField()
    points = serializers.FloatField()
    counts = serializers.BooleanField(help_text="It is among their best.")


class SeasonLineSerializer(outputs.Serializer):
    rank = serializers.IntegerField(source="row.rank")
    player = outputs.PlayerSerializer(source="person")
    points = serializers.FloatField(source="row.points")
    seat = serializers.CharField(
        allow_blank=True, help_text="In the final: won; or before the end, leading or tied."
    )
    results = serializers.SerializerMethodField()

    @extend_schema_field(SeasonResultSerializer(many=True))
    def get_results(self, line: Line) -> list[dict[str, Any]]:
        return [
            {
                "event": self.context["slugs"][one.event],
                "place": one.place,
                "field": one.field,
                "points": float(one.points),
                "counts": index < line.row.counted,
            }
            for index, one in enumerate(line.row.results)
        ]


@extend_schema_view(
    list=extend_schema(summary="Seasons with a public event"),
    retrieve=extend_schema(summary="One season"),
)
class Seasons(viewsets.ReadOnlyModelViewSet[Season]):
    serializer_class = SeasonSerializer
    lookup_field = "slug"
    lookup_value_regex = "[-a-zA-Z0-9_]+"

    def get_queryset(self) -> QuerySet[Season]:
        seasons = table.listed() if self.action == "list" else Season.objects.all()
        return seasons.select_related("final")

    @extend_schema(summary="A season's table", responses=SeasonLineSerializer(many=True))
    @action(detail=True, url_path="table", throttle_classes=[HeavyThrottle])
    def lines(self, request: Request, slug: str) -> Response:
        shown = Shown(self.get_object())
        rows: Any = shown.rows
        page: Any = self.paginate_queryset(rows)
        context = {"slugs": dict(shown.season.events.values_list("pk", "slug"))}
        lines = SeasonLineSerializer(shown.lines(page), many=True, context=context)
        return self.get_paginated_response(lines.data)

    @extend_schema(
        summary="The proof of the lot for its last seats",
        responses={200: dict, 409: outputs.RefusalSerializer},
    )
    @action(detail=True, url_path="lot/proof", throttle_classes=[HeavyThrottle])
    def lot_proof(self, request: Request, slug: str) -> Response:
        return Response(table.lot_proof(self.get_object()))

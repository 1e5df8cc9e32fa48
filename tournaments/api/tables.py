"""Finished tables for everybody, and practice tables for a player."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.paging import KeysFirst
from tables import history, practice
from tables.access import may_watch
from tables.models import Table
from tables.proofs import table_proof
from tournaments.api import inputs, outputs
from tournaments.api.limits import HeavyThrottle
from tournaments.api.requests import read, signed_in


def _with_seats() -> QuerySet[Table]:
    return Table.objects.defer("snapshot").prefetch_related("seats__user")


@extend_schema_view(
    list=extend_schema(summary="Finished tables of public events, newest first"),
    retrieve=extend_schema(summary="A finished table"),
)
class Tables(viewsets.ReadOnlyModelViewSet[Table]):
    serializer_class = outputs.TableSerializer
    lookup_field = "code"
    lookup_value_regex = "[a-z0-9]+"

    def get_queryset(self) -> QuerySet[Table]:
        return _with_seats().filter(status=Table.Status.FINISHED)

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        listed = Table.objects.filter(status=Table.Status.FINISHED, listed=True).order_by("-pk")
        rows: Any = KeysFirst(listed, _with_seats())
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def get_object(self) -> Table:
        table = super().get_object()
        if not may_watch(self.request, table):
            raise Http404("No Table matches the given query.")  # As for an unknown code.
        return table

    @extend_schema(summary="Its proof, for `manage.py verify`", responses=dict)
    @action(detail=True, throttle_classes=[HeavyThrottle])
    def proof(self, request: Request, code: str) -> Response:
        return Response(table_proof(self.get_object()))

    @extend_schema(summary="Its script, for `manage.py replay`", responses=dict)
    @action(detail=True, throttle_classes=[HeavyThrottle])
    def script(self, request: Request, code: str) -> Response:
        return Response(history.table_script(self.get_object()))


class Practice(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        summary="Open a practice table, to play over its socket",
        request=inputs.PracticeSerializer,
        responses={201: outputs.OpenTableSerializer, 409: outputs.RefusalSerializer},
    )
    def post(self, request: Request) -> Response:
        asked = read(inputs.PracticeSerializer, request)
        table = practice.open_practice(
            signed_in(request), asked["format"], last_hands=asked["last_hands"]
        )
        return Response(outputs.OpenTableSerializer(table).data, status=201)

"""Events: what everybody may read, and what players and staff may do."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import exceptions, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blackjack.formats import FORMATS
from bracket.in_person.sheets import ImpossibleStackError
from bracket.models import Berth, Lot, Match
from bracket.rounds import proofs
from core.errors import NotAllowedError
from tournaments.api import inputs, outputs, sessions
from tournaments.api.limits import HeavyThrottle
from tournaments.api.own_entry import OwnEntrySerializer
from tournaments.api.requests import read, read_query, signed_in
from tournaments.entries import entering, reentering, situation
from tournaments.events import access, editing, files, listing, prize_text, terms
from tournaments.models import Event
from tournaments.money import add_ons, prize_pool
from tournaments.running import scorekeeping
from tournaments.staff import roles

REFUSED = {409: outputs.RefusalSerializer}
OWN_ENTRY = {200: OwnEntrySerializer} | REFUSED
WRITING: dict[str, Any] = {
    "permission_classes": [IsAuthenticated],
    "throttle_classes": [HeavyThrottle],
}
_FILTERS = {"status": Event.Status.values, "format": list(FORMATS)}


@extend_schema_view(
    list=extend_schema(
        summary="Public events, newest first",
        parameters=[OpenApiParameter(name, enum=values) for name, values in _FILTERS.items()],
    ),
    retrieve=extend_schema(summary="One event", parameters=[OpenApiParameter("invite")]),
)
class Tournaments(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Event]):
    serializer_class = outputs.TournamentSerializer
    lookup_field = "slug"
    lookup_value_regex = "[-a-zA-Z0-9_]+"

    def get_queryset(self) -> QuerySet[Event]:
        chosen = access.public_events()
        for name, values in _FILTERS.items():
            if (value := self.request.query_params.get(name)) in values:
                chosen = chosen.filter(**{name: value})
            elif value is not None:
                raise exceptions.ValidationError({name: f"Use one of {', '.join(values)}."})
        return chosen.order_by("-pk")

    def filter_queryset(self, queryset: Any) -> Any:
        return listing.paged(queryset, "bracket", "director", with_pools=True)

    def event(self) -> Event:
        return access.visible_event(self.request, self.kwargs["slug"])

    def get_object(self) -> Event:
        return _counted(self.event())

    def get_throttles(self) -> list[Any]:
        return [HeavyThrottle()] if self.action == "create" else super().get_throttles()

    def _page(self, rows: QuerySet[Any]) -> Sequence[Any]:
        return self.paginate_queryset(rows) or []

    @extend_schema(
        summary="Create an event (staff)",
        request=inputs.NewTournamentSerializer,
        responses={201: outputs.TournamentSerializer} | REFUSED,
    )
    def create(self, request: Request) -> Response:
        director = signed_in(request)
        if not roles.may_create(director):
            raise exceptions.PermissionDenied("Only a director can create an event.")
        settings = read(inputs.NewTournamentSerializer, request)
        create = editing.create_and_publish if settings.pop("publish") else editing.create
        event = create(director=director, **settings)
        return Response(outputs.TournamentSerializer(_counted(event)).data, status=201)

    @extend_schema(summary="The event as a file that creates it again (staff)", responses=dict)
    @action(detail=True, permission_classes=[IsAuthenticated])
    def file(self, request: Request, slug: str) -> Response:
        event = self.event()
        roles.check(signed_in(request), event, roles.EDIT)
        return Response(files.write(event))

    @extend_schema(
        summary="The plan and prizes for the present field", responses=outputs.PlanSerializer
    )
    @action(detail=True)
    def plan(self, request: Request, slug: str) -> Response:
        event = self.event()
        field, rounds = terms.advertised_field(event), terms.current_plan(event)
        prizes = prize_text.without_private_slugs(prize_pool.prize_table(event, field))
        plan = {"entrants": field, "rounds": rounds, "prizes": prizes}
        plan["provisional"] = terms.is_provisional(event)
        return Response(outputs.PlanSerializer(plan).data)

    @extend_schema(
        summary="Sessions, with their room", responses=sessions.SessionSerializer(many=True)
    )
    @action(detail=True, url_path="sessions")
    def session_list(self, request: Request, slug: str) -> Response:
        event = self.event()
        page = self._page(sessions.sessions_of(event))
        return self.get_paginated_response(sessions.described(event, page))

    @extend_schema(
        summary="A leaderboard: each person's best score",
        parameters=[inputs.WhichRoundSerializer],
        responses=sessions.ScoreSerializer(many=True),
    )
    @action(detail=True)
    def leaderboard(self, request: Request, slug: str) -> Response:
        event, asked = self.event(), read_query(inputs.WhichRoundSerializer, request)
        boards = event.bracket.rounds.filter(leaders__gt=0)
        boards = boards.filter(number=asked["round"]) if asked else boards
        round_ = boards.filter(matches__finished=True).last() or boards.first()
        if round_ is None:
            raise exceptions.NotFound("There is no such leaderboard, or play has not begun.")
        page = self._page(sessions.scores_of(round_))
        verdicts = event.judge().of_berths(Berth.objects.filter(pk__in=[one.pk for one in page]))
        scores = sessions.ScoreSerializer(page, many=True, context={"verdicts": verdicts})
        return self.get_paginated_response(scores.data)

    @extend_schema(
        summary="Every table so far", responses=outputs.BracketTableSerializer(many=True)
    )
    @action(detail=True)
    def bracket(self, request: Request, slug: str) -> Response:
        event = self.event()
        return self.get_paginated_response(_tables(event, self._page(_matches(event))))

    @extend_schema(
        summary="Overall places, once the field is fixed",
        responses=outputs.StandingSerializer(many=True),
    )
    @action(detail=True)
    def standings(self, request: Request, slug: str) -> Response:
        event = self.event()
        entrants = event.bracket.entrants.select_related("user", "entry")
        prizes = (
            prize_pool.prizes_due(event) if entrants.exclude(entry__place=None).exists() else {}
        )
        ranked = entrants.order_by(F("entry__place").asc(nulls_first=True), "number")
        page = self._page(ranked.prefetch_related("entry__items"))
        verdicts = event.judge().of_entrants(entrants.filter(pk__in=[one.pk for one in page]))
        context = {"prizes": prizes, "verdicts": verdicts}
        return self.get_paginated_response(
            outputs.StandingSerializer(page, many=True, context=context).data
        )

    @extend_schema(summary="Second Chance draws", responses=outputs.DrawSerializer(many=True))
    @action(detail=True)
    def draws(self, request: Request, slug: str) -> Response:
        page = self._page(self.event().bracket.draws.select_related("round"))
        return self.get_paginated_response(outputs.DrawSerializer(page, many=True).data)

    @extend_schema(summary="A draw's proof", responses={200: dict} | REFUSED)
    @action(
        detail=True, url_path=r"draws/(?P<id>[0-9]{1,18})/proof", throttle_classes=[HeavyThrottle]
    )
    def draw_proof(self, request: Request, slug: str, id: str) -> Response:
        return Response(proofs.draw_proof(get_object_or_404(self.event().bracket.draws, pk=id)))

    @extend_schema(summary="Lots among equals", responses=sessions.LotSerializer(many=True))
    @action(detail=True)
    def lots(self, request: Request, slug: str) -> Response:
        page = self._page(_lots(self.event()).defer("rows"))
        return self.get_paginated_response(sessions.LotSerializer(page, many=True).data)

    @extend_schema(summary="A lot's proof", responses={200: dict} | REFUSED)
    @action(
        detail=True, url_path=r"lots/(?P<id>[0-9]{1,18})/proof", throttle_classes=[HeavyThrottle]
    )
    def lot_proof(self, request: Request, slug: str, id: str) -> Response:
        return Response(proofs.lot_proof(get_object_or_404(_lots(self.event()), pk=id)))

    @extend_schema(
        summary="The proof of a session's seating",
        responses={200: dict} | REFUSED,
        parameters=[OpenApiParameter("number", int, "path"), inputs.WhichSessionSerializer],
    )
    @action(
        detail=True,
        url_path=r"rounds/(?P<number>[0-9]{1,3})/proof",
        throttle_classes=[HeavyThrottle],
    )
    def seating_proof(self, request: Request, slug: str, number: str) -> Response:
        round_ = get_object_or_404(self.event().bracket.rounds, number=number)
        asked = read_query(inputs.WhichSessionSerializer, request)
        if not asked:
            return Response(proofs.seating_proof(proofs.first_session(round_)))
        session = round_.sessions.filter(number=asked["session"]).first()
        if session is None:
            raise exceptions.NotFound("That round has no such session.")
        return Response(proofs.seating_proof(session))

    def _own_entry(self) -> Response:
        found = situation.of_user(self.event(), signed_in(self.request))
        if found is None:
            raise exceptions.NotFound("You have no entry in this event.")
        return Response(OwnEntrySerializer(found).data)

    @extend_schema(summary="Your entry", responses=OwnEntrySerializer)
    @action(detail=True, **WRITING)
    def entry(self, request: Request, slug: str) -> Response:
        return self._own_entry()

    @extend_schema(
        summary="Enter, or take an offer", request=inputs.EnteringSerializer, responses=OWN_ENTRY
    )
    @entry.mapping.post
    def enter(self, request: Request, slug: str) -> Response:
        entering.enter(
            self.event().pk, signed_in(request), **read(inputs.EnteringSerializer, request)
        )
        return self._own_entry()

    @extend_schema(
        summary="Withdraw, leave the waitlist or decline an offer",
        parameters=[inputs.WithdrawingSerializer],
        responses={204: None} | REFUSED,
    )
    @entry.mapping.delete
    def withdraw(self, request: Request, slug: str) -> Response:
        asked = read_query(inputs.WithdrawingSerializer, request)
        entering.withdraw(self.event().pk, signed_in(request), **asked)
        return Response(status=204)

    @extend_schema(
        summary="Change your session", request=inputs.SessionChoiceSerializer, responses=OWN_ENTRY
    )
    @action(detail=True, methods=["post"], url_path="session", **WRITING)
    def change_session(self, request: Request, slug: str) -> Response:
        number = read(inputs.SessionChoiceSerializer, request)["session"]
        reentering.choose_session(self.event().pk, signed_in(request), number)
        return self._own_entry()

    @extend_schema(
        summary="Buy another attempt", request=inputs.ReenteringSerializer, responses=OWN_ENTRY
    )
    @action(detail=True, methods=["post"], url_path="re-entry", **WRITING)
    def reenter(self, request: Request, slug: str) -> Response:
        asked = read(inputs.ReenteringSerializer, request)
        reentering.buy(self.event().pk, signed_in(request), asked.pop("attempt"), **asked)
        return self._own_entry()

    @extend_schema(summary="Join the waitlist", request=None, responses=OWN_ENTRY)
    @action(detail=True, methods=["post"], **WRITING)
    def waitlist(self, request: Request, slug: str) -> Response:
        entering.join_waitlist(self.event().pk, signed_in(request))
        return self._own_entry()

    @extend_schema(
        summary="Buy a round's add-on, or an extra",
        request=inputs.AddOnSerializer,
        responses=OWN_ENTRY,
    )
    @action(detail=True, methods=["post"], url_path="add-on", **WRITING)
    def add_on(self, request: Request, slug: str) -> Response:
        asked = read(inputs.AddOnSerializer, request)
        add_ons.buy(self.event().pk, signed_in(request), asked.pop("round"), **asked)
        return self._own_entry()

    @extend_schema(
        summary="Enter an in-person table's count or result (staff)",
        request=inputs.SheetSerializer,
        responses={200: outputs.BracketTableSerializer} | REFUSED,
    )
    @action(detail=True, methods=["post"], **WRITING)
    def results(self, request: Request, slug: str) -> Response:
        event, staff = self.event(), signed_in(request)
        roles.check(staff, event, roles.KEEP_SCORE)
        sheet = read(inputs.SheetSerializer, request)
        found = _matches(event).filter(round__number=sheet["round"], number=sheet["table"])
        try:
            scorekeeping.enter(
                event.pk,
                get_object_or_404(found).pk,
                sheet["version"],
                sheet["seats"],
                staff,
                after_hand=sheet.get("after_hand"),
                despite_impossible_stacks=sheet["despite_impossible_stacks"],
                reason=sheet["reason"],
            )
        except ImpossibleStackError as error:
            advice = "If that is right, send it again with despite_impossible_stacks."
            raise NotAllowedError(f"{error} {advice}") from None
        event.refresh_from_db()
        return Response(_tables(event, [found.get()])[0])


def _counted(event: Event) -> Event:
    return listing.with_counts(prize_pool.with_takings(Event.objects.all())).get(pk=event.pk)


def _lots(event: Event) -> QuerySet[Lot]:
    return Lot.objects.filter(round__bracket=event.bracket_id).select_related("round")


def _tables(event: Event, matches: Sequence[Match]) -> Any:
    verdicts = event.judge().of_berths(Berth.objects.filter(match__in=matches))
    return outputs.BracketTableSerializer(matches, many=True, context={"verdicts": verdicts}).data


def _matches(event: Event) -> QuerySet[Match]:
    berths = Berth.objects.select_related("entrant__user").order_by("seat", "entrant__number")
    return (
        Match.objects.filter(round__bracket=event.bracket)
        .select_related("round__bracket", "session", "table")
        .defer("table__snapshot")
        .prefetch_related(Prefetch("berths", berths))
        .order_by("round__number", "number")
    )

"""What the API gives out about sessions, leaderboards and lots."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Window
from django.db.models.functions import Rank
from rest_framework import serializers

from bracket.models import Berth, Entrant, Lot, Round, Session
from bracket.rounds.scores import best_scores
from tournaments.api.outputs import PlayerSerializer, StandingField
from tournaments.entries import placing
from tournaments.events import structure, terms
from tournaments.models import Event


class SessionSerializer(serializers.ModelSerializer[Session]):
    round = serializers.SerializerMethodField()
    session = serializers.IntegerField(source="number")
    status = serializers.CharField(help_text=", ".join(Session.Status.values))
    kept_for = serializers.CharField(help_text=", ".join(Session.For.values))
    playoff = serializers.BooleanField(help_text="Of a tie across a leaderboard's cut.")
    players = serializers.SerializerMethodField()
    free = serializers.SerializerMethodField(help_text="Seats that can still be had in it.")
    seed_hash = serializers.CharField(source="commitment")

    class Meta:
        model = Session
        fields = (
            *("round", "session", "status", "starts_at", "started_at", "kept_for", "playoff"),
            *("players", "free", "seed_hash"),
        )

    def get_round(self, session: Session) -> int:
        return session.round.number if session.round else 1

    def get_players(self, session: Session) -> int:
        counts = self.context["seated" if session.is_seated else "waiting"]
        return int(counts.get(session.pk, 0))

    def get_free(self, session: Session) -> int:
        return int(self.context["free"].get(session.pk, 0))


def sessions_of(event: Event) -> QuerySet[Session]:
    """Without the empty heat that is always kept open."""
    found = Session.objects.filter(bracket=event.bracket_id).select_related("round")
    if structure.has_heats(event):
        is_empty = ~Exists(Entrant.objects.filter(session=OuterRef("pk")))
        is_first = Q(round=None) | Q(round__number=1)
        found = found.exclude(is_first & Q(status=Session.Status.WAITING, playoff=0) & is_empty)
    return found.order_by(F("round__number").asc(nulls_first=True), "number")


def described(event: Event, sessions: Sequence[Session]) -> Any:
    berths = Berth.objects.filter(match__session__in=sessions).values_list("match__session")
    waiting = Entrant.objects.filter(session__in=sessions).values_list("session")
    is_selling = structure.is_sold(event) and (event.on_sale or not event.has_begun)
    openings = placing.openings(event) if is_selling and not event.has_ended else []
    unsold = terms.capacity(event) - terms.attempts_sold(event) if openings else 0
    context = {
        "seated": dict(berths.annotate(Count("pk")).order_by()),
        "waiting": dict(waiting.annotate(Count("pk")).order_by()),
        "free": {one.session.pk: max(0, min(one.free, unsold)) for one in openings},
    }
    return SessionSerializer(sessions, many=True, context=context).data


class ScoreSerializer(serializers.ModelSerializer[Berth]):
    rank = serializers.IntegerField(help_text="Equal scores share one.")
    player = PlayerSerializer(source="entrant.user")
    chips = serializers.FloatField(source="chips_left")
    attempt = serializers.IntegerField(allow_null=True, help_text="The one that made this score.")
    attempts = serializers.IntegerField(source="entrant.attempts", help_text="Bought in all.")
    standing = StandingField()

    class Meta:
        model = Berth
        fields = ("rank", "player", "chips", "attempt", "attempts", "standing")


def scores_of(round_: Round) -> QuerySet[Berth]:
    ranked = best_scores(round_).annotate(rank=Window(Rank(), order_by="-half_chips"))
    return ranked.select_related("entrant__user")


class LotSerializer(serializers.ModelSerializer[Lot]):
    round = serializers.IntegerField(source="round.number")

    class Meta:
        model = Lot
        fields = ("id", "round", "title", "seats")

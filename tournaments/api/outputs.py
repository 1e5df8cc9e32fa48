"""What the API gives out. Each field is listed, so nothing secret can slip in."""

from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.models import User
from blackjack.chips import as_number
from bracket.models import Berth, Draw, Entrant, Match
from bracket.rounds import draws, proofs
from bracket.rounds.player_standing import Standing
from tables.models import Seat, Table
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.money import prizes
from wallet import statements
from wallet.models import Line
from wallet.money import currency_code

Serializer = serializers.Serializer[Any]


@extend_schema_field(serializers.ChoiceField(Standing.choices))
class StandingField(serializers.ReadOnlyField):
    """Read from the context's `verdicts`, by the key of the berth or the entrant."""

    def __init__(self, **options: Any) -> None:
        super().__init__(source="pk", **options)

    def to_representation(self, pk: int) -> str:
        return str(self.context["verdicts"][pk].standing.value)


class RefusalSerializer(Serializer):
    detail = serializers.CharField()


class PlayerSerializer(serializers.ModelSerializer[User]):
    bot = serializers.BooleanField(source="is_bot")

    class Meta:
        model = User
        fields = ("id", "name", "bot")


class ReentryTermsSerializer(Serializer):
    attempts = serializers.IntegerField(
        allow_null=True, help_text="With the first. Null: no limit."
    )
    buy_in = serializers.IntegerField()
    fee = serializers.IntegerField()


class ExtraOnSaleSerializer(Serializer):
    name = serializers.CharField()
    price = serializers.IntegerField()
    to = serializers.CharField(help_text="pool, dealers or house")
    chips = serializers.IntegerField()
    power_chips = serializers.IntegerField()


class TournamentSerializer(serializers.ModelSerializer[Event]):
    """Money is in minor units of `currency`."""

    url = serializers.CharField(source="get_absolute_url")
    director = PlayerSerializer(allow_null=True)
    entrants = serializers.IntegerField()
    closes_at = serializers.SerializerMethodField()
    currency = serializers.SerializerMethodField()
    pool = serializers.SerializerMethodField()
    seed_hash = serializers.CharField(source="bracket.commitment")
    on_sale = serializers.BooleanField(help_text="Play has begun, and attempts are still sold.")
    reentry = serializers.SerializerMethodField()
    extras = serializers.SerializerMethodField()
    season = serializers.CharField(source="season_id", allow_null=True, help_text="Its slug.")

    class Meta:
        model = Event
        fields = (
            *("slug", "name", "url", "description", "format", "status", "sit_and_go", "in_person"),
            *("venue", "director", "time_zone", "opens_at", "closes_at", "starts_at", "ended_at"),
            *("entrants", "capacity", "min_age", "currency", "buy_in", "fee", "guarantee", "pool"),
            *("seed_hash", "expected_entries", "tables_at_once", "sales_minutes", "on_sale"),
            *("reentry", "extras", "added", "fee_to", "top_score_item", "house_rules", "season"),
            *("reservations", "show_chances"),
        )

    @extend_schema_field(ReentryTermsSerializer(allow_null=True))
    def get_reentry(self, event: Event) -> dict[str, Any] | None:
        if not event.reentry:
            return None
        return {"attempts": event.reentry.get("attempts"), **structure.price(event, 2)._asdict()}

    @extend_schema_field(ExtraOnSaleSerializer(many=True))
    def get_extras(self, event: Event) -> list[dict[str, Any]]:
        return [extra._asdict() for extra in structure.extras(event)]

    def get_closes_at(self, event: Event) -> datetime | None:
        return terms.closes_at(event)

    def get_currency(self, event: Event) -> str:
        return currency_code()

    def get_pool(self, event: Any) -> int:
        """A cancelled event's is what its entries would have played for."""
        is_refunded = event.status == Event.Status.CANCELLED
        takings = event.entrants * event.buy_in if is_refunded else int(event.takings)
        return prizes.pool(takings, event.added, event.guarantee)


class RoundPlanSerializer(Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    tables = serializers.ListField(child=serializers.IntegerField())
    advance = serializers.IntegerField(source="stage.advance")
    drawn = serializers.IntegerField(source="stage.drawn")
    fill = serializers.CharField(source="stage.fill")
    rules = serializers.DictField(source="rules.as_json")
    leaders = serializers.IntegerField(source="stage.leaders", help_text="0: no leaderboard.")
    seats = serializers.IntegerField(source="stage.seats", help_text="It is filled up to this.")
    tickets = serializers.CharField(source="stage.tickets", help_text="place, person or attempt")
    sessions = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The tables again, session by session.",
    )


class PaidPlaceSerializer(Serializer):
    place = serializers.IntegerField()
    percent = serializers.CharField()
    amount = serializers.IntegerField()
    item = serializers.CharField(allow_blank=True)
    value = serializers.IntegerField(help_text="Of the item, as stated.")
    seat_in = serializers.CharField(
        allow_blank=True, help_text="An event's slug, or “(private)” for a private one."
    )
    seat_price = serializers.IntegerField(help_text="It comes out of the pool first.")


class PlanSerializer(Serializer):
    entrants = serializers.IntegerField()
    rounds = RoundPlanSerializer(many=True)
    prizes = PaidPlaceSerializer(many=True)
    provisional = serializers.BooleanField(help_text="It still depends on how many come.")


class BerthSerializer(serializers.ModelSerializer[Berth]):
    player = PlayerSerializer(source="entrant.user")
    route = serializers.SerializerMethodField(help_text="direct, wildcard_game or wildcard_seat")
    chips = serializers.ReadOnlyField(
        source="chips_left", allow_null=True, help_text="At the end, or the last count."
    )
    goes = serializers.CharField(
        allow_blank=True, help_text="As the table ended: on, wildcard, or empty."
    )
    standing = StandingField(help_text="What has come of this seat by now.")
    tickets = serializers.SerializerMethodField(help_text="Held now, for a draw to come.")
    moved = serializers.CharField(
        allow_blank=True,
        help_text=f"Why it is not the lot's seat: {', '.join(Berth.Moved.values)}.",
    )

    class Meta:
        model = Berth
        fields = (
            *("player", "seat", "route", "chips", "place", "out", "goes", "standing", "tickets"),
            *("attempt", "moved"),
        )

    def get_tickets(self, berth: Berth) -> int:
        return int(self.context["verdicts"][berth.pk].tickets)

    def get_route(self, berth: Berth) -> str:
        return Berth.Route(berth.route).name.lower()


class BracketTableSerializer(serializers.ModelSerializer[Match]):
    round = serializers.IntegerField(source="round.number")
    round_title = serializers.CharField(source="round.title")
    table = serializers.IntegerField(source="number")
    code = serializers.CharField(source="table.code", allow_null=True, help_text="Null in person.")
    session = serializers.IntegerField(source="session.number")
    table_name = serializers.CharField(help_text="What the room calls it.")
    playoff = serializers.BooleanField(source="is_playoff", help_text="Of a leaderboard's tie.")
    seats = BerthSerializer(source="berths", many=True)

    class Meta:
        model = Match
        fields = (
            "round",
            "round_title",
            "table",
            "code",
            "finished",
            "counted_after",
            "version",
            "session",
            "table_name",
            "playoff",
            "seats",
        )


class StandingSerializer(serializers.ModelSerializer[Entrant]):
    player = PlayerSerializer(source="user")
    place = serializers.IntegerField(
        source="entry.place",
        min_value=0,
        allow_null=True,
        required=False,
        help_text="Overall; empty while still open.",
    )
    prize = serializers.SerializerMethodField()
    standing = StandingField()
    items = serializers.SerializerMethodField(help_text="Prizes that are no money, once awarded.")

    class Meta:
        model = Entrant
        fields = ("player", "place", "prize", "standing", "items", "attempts")

    def get_items(self, entrant: Entrant) -> list[str]:
        return [item.description for item in entrant.entry.items.all() if not item.owed_back]

    def get_prize(self, entrant: Entrant) -> int | None:
        return self.context["prizes"].get(entrant.user_id, 0) if entrant.entry.place else None


class WinnerSerializer(Serializer):
    ticket = serializers.IntegerField()
    player = PlayerSerializer()


class DrawSerializer(serializers.ModelSerializer[Draw]):
    round = serializers.IntegerField(source="round.number")
    round_title = serializers.CharField(source="round.title")
    seed_hash = serializers.CharField(source="commitment")
    winners = serializers.SerializerMethodField(help_text="Those whose ticket has come up so far.")

    class Meta:
        model = Draw
        fields = (
            "id",
            "round",
            "round_title",
            "seats",
            "seed_hash",
            "due_at",
            "held_at",
            "void_reason",
            "winners",
        )

    @extend_schema_field(WinnerSerializer(many=True))
    def get_winners(self, draw: Draw) -> Any:
        shown = draws.winners(draw)[: proofs.tickets_shown(draw)]
        entrants = draw.bracket.entrants.filter(number__in=[one.id for one in shown])
        users = {entrant.number: entrant.user for entrant in entrants.select_related("user")}
        rows = [{"ticket": one.ticket, "player": users[one.id]} for one in shown]
        return WinnerSerializer(rows, many=True).data


class SeatSerializer(serializers.ModelSerializer[Seat]):
    player = PlayerSerializer(source="user")
    seat = serializers.IntegerField(source="number")
    chips = serializers.SerializerMethodField()

    class Meta:
        model = Seat
        fields = ("player", "seat", "chips", "place", "out")

    def get_chips(self, seat: Seat) -> float:
        return as_number(seat.half_chips or 0)


class TableSerializer(serializers.ModelSerializer[Table]):
    seed_hash = serializers.CharField(source="commitment")
    seats = SeatSerializer(many=True)

    class Meta:
        model = Table
        fields = ("code", "title", "format", "began_at", "finished_at", "seed_hash", "seats")


class OpenTableSerializer(Serializer):
    code = serializers.CharField()
    seed_hash = serializers.CharField(source="commitment")


class WalletSerializer(Serializer):
    currency = serializers.CharField()
    balance = serializers.IntegerField()


class StatementLineSerializer(serializers.ModelSerializer[Line]):
    at = serializers.DateTimeField(source="transaction.created_at")
    kind = serializers.CharField(source="transaction.kind")
    memo = serializers.SerializerMethodField()
    balance = serializers.IntegerField()

    class Meta:
        model = Line
        fields = ("at", "kind", "memo", "amount", "balance")

    def get_memo(self, line: Line) -> str:
        return statements.details(line.transaction)

"""What a table was played for, beyond its cuts."""

from django.db.models import Max

from blackjack.bots.race import good_score
from blackjack.chips import as_number
from blackjack.table.state import FORFEITS
from bracket.models import Berth, Match
from core import clock
from tables.models import Seat, Table
from tournaments.events import terms
from tournaments.models import Event
from tournaments.money import prize_pool


def prizes(table: Table) -> list[int]:
    """By place, at a final that has several. A deal is no part of them."""
    event = Event.objects.filter(
        bracket__rounds__matches__table=table, bracket__rounds__is_final=True
    ).first()
    if event is None or table.match.round.leaders or event.status == Event.Status.CANCELLED:
        return []
    paid = prize_pool.prize_table(event, terms.attempts_sold(event))[: table.seats.count()]
    amounts = [place.amount for place in paid]
    return amounts if sum(map(bool, amounts)) > 1 else []


def standing_score(seat: Seat) -> float | None:
    """The last score inside a leaderboard's cut, among the others, as the last hand began."""
    table = seat.table
    if table.prelude:
        score: float | None = table.prelude["score_to_beat"]
        return score
    match = Match.objects.filter(table=table).select_related("round", "session").first()
    last_hand = table.moves.filter(order__startswith="hand").order_by("seq").last()
    if match is None or last_hand is None or not match.round.leaders or match.is_playoff:
        return None
    counted = Berth.objects.filter(
        round=match.round,
        match__session__playoff=0,
        match__finished=True,
        match__table__finished_at__lte=clock.from_milliseconds(last_hand.at),
    )
    others = counted.exclude(out__in=FORFEITS).exclude(match=match).exclude(entrant__user=seat.user)
    bests = others.values("entrant").annotate(best=Max("half_chips")).order_by("-best")
    last = bests.values_list("best", flat=True)[match.round.leaders - 1 : match.round.leaders]
    return next(map(as_number, last), None)


def score_to_beat(table: Table, standing: float | None) -> float | None:
    """While any score would do, it is the one that bots aim for."""
    if table.cuts:
        return None
    return good_score(table.full_rules).chips if standing is None else standing

"""B1: fixing the field and the plan. The caller holds the event's lock, here and in this app."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from bracket.models import Bracket, Draw, Entrant, Round
from bracket.planning.plans import RoundPlan


def fix_field(bracket: Bracket, entrants: Iterable[Entrant]) -> None:
    bracket.entrants.all().delete()
    Entrant.objects.bulk_create(entrants)


def fix_plan(bracket: Bracket, plan: Sequence[RoundPlan], starts_at: datetime | None) -> None:
    """Store the rounds, and commit to every later seating's and draw's seed."""
    assert not bracket.rounds.filter(arrivals__isnull=False).exists()
    bracket.rounds.all().delete()
    rounds = [
        Round(
            bracket=bracket,
            number=number,
            name=planned.name,
            title=planned.title,
            tables=planned.tables,
            cuts=planned.cuts,
            drawn=planned.stage.drawn,
            fill=planned.stage.fill,
            wildcard_games=planned.stage.wildcard_games,
            rules=planned.rules.as_json(),
        )
        for number, planned in enumerate(plan, start=1)
    ]
    rounds[0].seed, rounds[0].status = bracket.seed, Round.Status.NEXT
    rounds[0].starts_at = starts_at
    Round.objects.bulk_create(rounds)
    Draw.objects.bulk_create(
        Draw(bracket=bracket, round=round_, seats=round_.drawn)
        for round_ in rounds
        if round_.drawn and round_.fill == Round.Fill.DRAW
    )

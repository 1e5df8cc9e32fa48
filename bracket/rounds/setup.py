"""Fixing the field and the plan (B1). The caller holds the event's lock, here and in this app."""

from collections.abc import Sequence
from datetime import datetime

from bracket.models import Bracket, Draw, Entrant, Round
from bracket.planning.plans import RoundPlan


def fix_field(bracket: Bracket, entrants: Sequence[Entrant]) -> None:
    """Make these the bracket's entrants, and no others, numbered in this order."""
    bracket.entrants.update(bracket=None, number=0)
    for number, entrant in enumerate(entrants, start=1):
        entrant.bracket, entrant.number = bracket, number
    # An upsert, because `bulk_update` takes many times as long over a large field.
    Entrant.objects.bulk_create(
        entrants, update_conflicts=True, unique_fields=["id"], update_fields=["bracket", "number"]
    )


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
            is_final=planned.is_final,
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

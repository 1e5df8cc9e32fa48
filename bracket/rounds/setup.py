"""Fixing the field and the plan (B1). The caller holds the event's lock, here and in this app."""

from collections.abc import Sequence
from datetime import datetime

from bracket.models import Bracket, Draw, Entrant, Round
from bracket.planning.plans import RoundPlan
from core import bulk


def renumbering(bracket: Bracket, field: Sequence[int]) -> list[tuple[int, int]]:
    """What makes these the bracket's entrants, in this order: ids, each with its new number.

    Those who leave come first, with 0. Numbers then only fall, so each is free by its turn.
    """
    present = {row[0]: row[1] for row in bulk.fetch(bracket.entrants.all(), "pk", "number")}
    leaving = [(pk, 0) for pk in sorted(present.keys() - set(field))]
    return leaving + [(pk, new) for new, pk in enumerate(field, start=1) if present.get(pk) != new]


def renumber(bracket_id: int, changes: Sequence[tuple[int, int]]) -> None:
    # Out first, since the numbers must be unique after every row.
    changed = Entrant.objects.filter(pk__in=[pk for pk, _ in changes])
    changed.exclude(bracket=None).update(bracket=None, number=0)
    rows = [(pk, bracket_id, number) for pk, number in changes if number]
    bulk.update(Entrant, ["bracket_id", "number"], rows)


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
            players=planned.players,
            table_count=len(planned.tables),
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

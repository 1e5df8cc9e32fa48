"""Fixing the field and the plan (B1). The caller holds the event's lock, here and in this app."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max

from bracket.models import Bracket, Draw, Entrant, Round, Session
from bracket.planning.plans import RoundPlan
from bracket.rounds import draws
from core import bulk

_OF_STAGE = ("leaders", "seats", "drawn", "fill", "tickets", "wildcard_games")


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


def join(bracket_id: int, entrant_ids: Sequence[int]) -> None:
    """Late entrants get the next numbers. One who is back keeps theirs."""
    last = Entrant.objects.filter(bracket=bracket_id).aggregate(last=Max("number"))["last"] or 0
    new = set(bulk.keys(Entrant.objects.filter(pk__in=entrant_ids, bracket=None)))
    in_turn = enumerate((pk for pk in entrant_ids if pk in new), start=last + 1)
    renumber(bracket_id, [(pk, number) for number, pk in in_turn])


def fix_plan(bracket: Bracket, plan: Sequence[RoundPlan], *, is_sold: bool = False) -> None:
    """Store the rounds, and commit to the seed of every later seating and draw.

    Until the first round has ended it can be made again. Whatever stays keeps its seed.
    """
    stored = list(bracket.rounds.all())
    assert all(round_.awaits_players for round_ in stored[1:])
    for round_ in stored[len(plan) :]:
        round_.delete()
    wanted = list(map(_as_stored, plan))
    wanted[0]["is_sold"] = is_sold
    for round_, fields in zip(stored, wanted, strict=False):
        if any(getattr(round_, name) != value for name, value in fields.items()):
            vars(round_).update(fields)
            round_.save(update_fields=list(fields))
    new = [Round(bracket=bracket, number=index + 1, **one) for index, one in enumerate(wanted)]
    new[0].status = Round.Status.NEXT
    rounds = stored[: len(plan)] + Round.objects.bulk_create(new[len(stored) :])
    if is_sold:
        bracket.sessions.filter(round=None).update(round=rounds[0])
    _lay_out(bracket, list(zip(rounds, plan, strict=True))[is_sold:])
    for round_ in rounds[1 : len(stored)]:
        draws.set_seats(round_, round_.drawn)
    Draw.objects.bulk_create(
        Draw(bracket=bracket, round=round_, seats=round_.drawn)
        for round_ in rounds[len(stored) :]
        if round_.drawn and round_.fill == Round.Fill.DRAW
    )


def _as_stored(planned: RoundPlan) -> dict[str, Any]:
    stage = planned.stage
    return {
        "name": planned.name,
        "title": planned.title,
        "players": planned.players,
        "table_count": max(1, len(planned.tables)),
        "session_count": len(planned.sessions),
        "cuts": list(planned.cuts),
        "is_final": planned.is_final,
        "rules": planned.rules.as_json(),
    } | {name: getattr(stage, name) for name in _OF_STAGE}


def _lay_out(bracket: Bracket, rounds: Sequence[tuple[Round, RoundPlan]]) -> None:
    found = bracket.sessions.filter(round__in=[round_ for round_, _ in rounds])
    stored = {(session.round_id, session.number): session for session in found}
    new = []
    for round_, planned in rounds:
        for number, tables in enumerate(planned.sessions, start=1):
            session = stored.pop((round_.pk, number), None)
            if session is None:
                new.append(
                    Session(bracket=bracket, round=round_, number=number, table_count=len(tables))
                )
                new[-1].seed = bracket.seed if (round_.number, number) == (1, 1) else new[-1].seed
            elif session.table_count != len(tables):
                session.table_count = len(tables)
                session.save(update_fields=["table_count"])
    Session.objects.bulk_create(new)
    for session in stored.values():
        session.delete()

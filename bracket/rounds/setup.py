"""Fixing the field and the plan (B1). The caller holds the event's lock, here and in this app."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max

from bracket.models import Bracket, Entrant, Round, Session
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
    assert not bracket.rounds.filter(number__gt=1, sessions__arrivals__isnull=False).exists()
    stored = {round_.number: round_ for round_ in bracket.rounds.all()}
    bracket.rounds.filter(number__gt=len(plan)).delete()
    rounds = []
    for number, planned in enumerate(plan, start=1):
        first = Round.Status.NEXT if number == 1 else Round.Status.WAITING
        round_ = stored.get(number) or Round(bracket=bracket, number=number, status=first)
        wanted = _as_stored(planned) | {"is_sold": is_sold and number == 1}
        if not round_.pk or any(getattr(round_, name) != one for name, one in wanted.items()):
            vars(round_).update(wanted)
            round_.save()
        if round_.is_sold:
            bracket.sessions.filter(round=None).update(round=round_)
        elif round_.status in (Round.Status.WAITING, Round.Status.NEXT):
            _lay_out(bracket, round_, planned)
        rounds.append(round_)
    for round_ in rounds[1:]:
        draws.set_seats(round_, round_.drawn)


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


def _lay_out(bracket: Bracket, round_: Round, planned: RoundPlan) -> None:
    round_.sessions.filter(number__gt=len(planned.sessions)).delete()
    stored = {session.number: session for session in round_.sessions.all()}
    for number, tables in enumerate(planned.sessions, start=1):
        session = stored.get(number) or Session(bracket=bracket, round=round_, number=number)
        if (round_.number, number) == (1, 1):
            session.seed = bracket.seed
        if session.table_count != len(tables):
            session.table_count = len(tables)
            session.save()

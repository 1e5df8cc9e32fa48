"""The coach at a practice table. static/js/table/coach.js asks it about one decision at a time."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

from django.core.cache import cache
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blackjack import engine, views
from blackjack.events import Event
from core import throttle
from core.errors import NotAllowedError
from study.board.forms import link_to
from study.jobs import asking
from study.positions import advice, observing
from study.positions.position import Position
from study.seated import is_seated_in_a_tournament
from tables import loading
from tables.access import visible_table
from tables.live import snapshots
from tables.models import Table

LOOKS_A_MINUTE = 400
DECISIONS_A_MINUTE = 60  # Each has its hand played through again.
KEEP_SECONDS = 600
SILENT = "The coach is silent while you are seated in a tournament."
TOO_FAST = "The coach cannot keep up. Wait a moment."


class Decision(NamedTuple):
    seat: int
    position: Position
    names: list[str]  # by the position's seats
    is_tiebreak: bool


@require_safe
@never_cache
def coach_says(request: HttpRequest, code: str) -> JsonResponse:
    table = visible_table(request, code)
    if not table.has_coach or table.practice_owner_id != (request.user.pk or 0):
        raise Http404("You have no coach at this table.")
    if is_seated_in_a_tournament(request):
        return JsonResponse({"error": SILENT})
    seq = request.GET.get("seq", "")
    if not (re.fullmatch(r"[0-9]{1,9}", seq) and table.began_at and int(seq) <= table.seq):
        return JsonResponse({"error": "The table has no such step."}, status=400)
    try:
        _count(table, "looks", LOOKS_A_MINUTE)
        decision = _decision(table, int(seq))
        question = {"position": decision.position.as_json()}
        job = asking.ask("coach", question, asking.asker_of(request))
    except NotAllowedError as error:
        return JsonResponse({"error": str(error)})
    if not job.answer:
        return JsonResponse({"error": job.error} if job.error else {"thinking": True})
    played = _played(table, int(seq), decision.seat)
    return JsonResponse(_advice(decision, job.answer) | _verdict(job.answer, played))


def _count(table: Table, what: str, times: int) -> None:
    if not throttle.allow(f"coach:{what}:{table.practice_owner_id}", times=times, seconds=60):
        raise NotAllowedError(TOO_FAST)


def _decision(table: Table, seq: int) -> Decision:
    """The one that the table's owner faced at that step."""
    key = f"coach:{table.code}:{seq}"
    if not isinstance(decision := cache.get(key), Decision):
        _count(table, "decisions", DECISIONS_A_MINUTE)
        cache.set(key, decision := _replayed(table, seq), KEEP_SECONDS)
    return decision


def _replayed(table: Table, seq: int) -> Decision:
    seats = loading.seats_of(table)
    live = loading.opening(table, seats)
    if table.snapshot and (latest := snapshots.restore(table.snapshot, live)).seq <= seq:
        live = latest
    events: list[Event] = []
    log = takewhile(lambda line: line.seq <= seq, loading.log_after(table.pk, live.seq))
    for step in loading.replay(live, log):
        live = step.live
        events = [*events, *step.events] if live.table.open_hand else []
    turn = engine.decision(live.table)
    if turn is None or turn.seat not in live.setup.humans:
        raise NotAllowedError("It was not your turn.")
    names = {seat.number: seat.user.name for seat in seats}
    return Decision(
        turn.seat,
        observing.seen_by(turn.seat, table.format, live.table, events),
        [names[player.seat] for player in observing.dealt_in(live.table)],
        live.table.tiebreak is not None,
    )


def _played(table: Table, seq: int, seat: int) -> str | None:
    """For a timeout, what the table played."""
    moves = table.moves.filter(seq__gt=seq, order__startswith=f"move {seat} ").order_by("seq")
    events = moves.values_list("events", flat=True).first()
    return observing.as_move(views.see_event(Event(*events[0]), seat)) if events else None


def _advice(decision: Decision, found: advice.Advice) -> dict[str, Any]:
    best, run = found["best"], advice.runs(found)[0]
    chance = f"{advice.chance_after(found, best):.0%}{' in this tie-break' * decision.is_tiebreak}"
    reason = re.sub(r"seat (\d)", lambda seat: decision.names[int(seat[1]) - 1], found["reason"])
    if len(run.moves) > 1:
        least, most = (advice.amount_of(move) for move in (run.moves[0], run.moves[-1]))
        reason += f" From {least:,} to {most:,} is as good."
    return {
        "best": f"{advice.name_of(best)} ({chance}).",
        "reason": reason,
        "board": link_to(decision.position),
    }


def _verdict(found: advice.Advice, played: str | None) -> dict[str, Any]:
    if played is None:
        return {}
    cost, name = advice.cost_of(found, played), advice.name_of(played)
    if not cost:
        return {"played": f"“{name}” was as good as any.", "is_costly": False}
    grade, best = advice.grade_of(cost), advice.name_of(found["best"])
    text = f"“{name}” cost {advice.points(cost)}{f', {grade}' * bool(grade)}. Best: {best}."
    return {"played": text, "is_costly": bool(grade)}

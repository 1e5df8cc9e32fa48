"""The job that makes a review. Only the analysis process imports this."""

from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction

from accounts.models import User
from analysis import answers, api
from blackjack import views
from blackjack.commands import Move
from core.errors import NotAllowedError
from study.models import Review
from study.reviews import stakes
from study.reviews.details import Decision, Details, Hand, Seen
from tables import history, loading, replays
from tables.models import Seat, Table

GONE = "This table is no longer kept."


class _Turn(NamedTuple):
    frame: int
    seq: int
    seen: Seen


def make(seat_id: int, progress: Callable[[int, int], None]) -> None:
    seat = Seat.objects.select_related("table", "user").filter(pk=seat_id).first()
    if seat is None or seat.number is None:
        raise NotAllowedError(GONE)
    table, standing = seat.table, stakes.standing_score(seat)
    prizes, score = stakes.prizes(table), stakes.score_to_beat(table, standing)
    turns, settled = _moments(table, seat.number)
    found = api.review(
        history.table_script(table),
        seat.number,
        score_to_beat=score,
        prizes=prizes or None,
        progress=progress,
    )
    hands: list[Hand] = [
        {**hand, "frame": frame} for hand, frame in zip(found["hands"], settled, strict=True)
    ]
    decisions = [_placed(*pair) for pair in zip(found["decisions"], turns, strict=True)]
    given = _hands_given(table)
    before, hands = hands[:given], hands[given:]
    details: Details = {
        "start": before[-1]["chances"] if before else found["start"],
        "start_frame": before[-1]["frame"] if before else 0,
        "hands": hands,
        "decisions": [one for one in decisions if one["at"][0] >= given],
        "cost": sum(hand["cost"] for hand in hands),
        "luck": sum(hand["luck"] for hand in hands),
        "others": sum(hand["others"] for hand in hands),
        "error": found["error"],
        "prizes": prizes,
        "score_to_beat": score,
        "score_stood": standing is not None,
    }
    _store(seat, details)


def _moments(table: Table, seat: int) -> tuple[list[_Turn], list[int]]:
    """The seat's turns, and the frame in which each hand is settled."""
    turns, settled, game = [], [], loading.opening(table, loading.seats_of(table)).table
    for frame, step in replays.numbered_steps(table):
        if isinstance(step.order, Move) and step.order.seat == seat:
            seen = Seen(table=views.see_table(game), you=views.see_own(game, seat))
            turns.append(_Turn(frame - 1, step.live.seq, seen))
        settled += [frame for event in step.events if event.kind == "hand_settled"]
        game = step.live.table
    return turns, settled


def _placed(decision: answers.Decision, turn: _Turn) -> Decision:
    seen = turn.seen if decision["grade"] else None
    return {**decision, "frame": turn.frame, "seq": turn.seq, "seen": seen}


def _hands_given(table: Table) -> int:
    """Those that were settled at the table which this one tries again."""
    orders = table.prelude["orders"] if table.prelude else []
    return max(0, sum(order.startswith("hand") for order in orders) - 1)


def _store(seat: Seat, details: Details) -> None:
    table = seat.table
    fields = {
        "title": table.title,
        "played_at": table.finished_at,
        "is_retry": table.prelude is not None,
        "hands": len({one["at"][0] for one in details["decisions"]}),
        "cost": details["cost"],
        "luck": details["luck"],
        "details": details,
    }
    with transaction.atomic():
        # The lock puts this wholly before or after the closing of their account.
        player = User.objects.select_for_update(no_key=True).get(pk=seat.user_id)
        if not Seat.objects.filter(pk=seat.pk).exists():
            raise NotAllowedError(GONE)
        is_own = table.practice_owner_id == player.pk and player.closed_at is None
        owner = {"practice_owner": player if is_own else None}
        Review.objects.get_or_create(fields | owner, seat=seat)

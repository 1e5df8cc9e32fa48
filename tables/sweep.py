"""Moving on the tables that no web process is watching."""

import logging
from collections.abc import Callable
from functools import partial

from django.db.models import Exists, OuterRef, Q, QuerySet

from core import clock
from core.database import AWAY, batched
from tables import control, experts, loading, opening, presence
from tables.live import dealer, steps, timing
from tables.live.orders import Control
from tables.live.state import Step
from tables.models import Presence, Seat, Table

logger = logging.getLogger(__name__)

# A watched table is left this long to the timer in its players' process.
HEAD_START_SECONDS = 2
RETRY_STUCK_SECONDS = 30
MOST_STEPS_AT_ONCE = 1_000
BEGIN_AT_ONCE = 10
# A sweep stops after this long at each of its two jobs. The next goes on with the longest waiting.
TURN_SECONDS = 1
# With more tables due than this, bots among themselves make up the time that they were left.
CROWD = 100
MOST_MADE_UP_MS = 20_000


def sweep() -> None:
    _for_a_while(opening.begin_play, opening.ready_to_begin(), BEGIN_AT_ONCE)
    watched = Exists(Presence.objects.filter(seat__table=OuterRef("pk")))
    # Those who have just said that they are ready may not be in a heartbeat yet.
    arriving = Q(
        Exists(Seat.objects.filter(table=OuterRef("pk"), ready=True, forfeited=False)), seq=1
    )
    overdue = Table.objects.filter(
        (~watched & ~arriving) | Q(deadline__lte=clock.after(-HEAD_START_SECONDS)),
        status=Table.Status.PLAYING,
        deadline__lte=clock.now(),
    )
    _for_a_while(partial(play_what_is_due, make_up=overdue.count() > CROWD), overdue)


def _for_a_while(work: Callable[..., None], tables: QuerySet[Table], at_once: int = 1) -> None:
    stop_at = clock.after(TURN_SECONDS)
    due = list(tables.order_by("deadline", "pk").values_list("pk", flat=True))
    for table_ids in batched(due, at_once):
        _isolated(work, *table_ids)
        if clock.now() > stop_at:
            return


def play_what_is_due(table_id: int, *, make_up: bool = False) -> None:
    """Loading a table costs far more than a move, so `make_up` plays several moves for one load."""
    table = Table.objects.filter(pk=table_id, deadline__lte=clock.now()).first()
    if table is None:
        return
    live = loading.current(table, loading.seats_of(table))
    attendance = presence.attendance(table_id) if live.setup.humans else dealer.Attendance()
    now = clock.milliseconds()
    earliest = now - MOST_MADE_UP_MS if make_up and not dealer.humans_in(live) else now
    run: list[Step] = []
    while len(run) < MOST_STEPS_AT_ONCE:
        if (order := dealer.due_order(live, now, attendance, experts.consult(live))) is None:
            break
        at = now if order is Control.RESTART else max(earliest, timing.due(live) or now)
        run.append(steps.advance(live, order, at))
        live = run[-1].live
    if run:
        control.store(run)


def _isolated(work: Callable[..., None], *table_ids: int) -> None:
    """One broken table must not hold up the others."""
    try:
        work(*table_ids)
    except AWAY:
        raise  # The database is away, which is no fault of this table.
    except Exception as error:
        if len(table_ids) > 1:
            for table_id in table_ids:
                _isolated(work, table_id)
            return
        logger.exception("Table %s is stuck", *table_ids)
        # Only the kind of error: its text could name a hidden card.
        Table.objects.filter(pk__in=table_ids, deadline__isnull=False).update(
            error=type(error).__name__, deadline=clock.after(RETRY_STUCK_SECONDS)
        )

"""Moving on the tables that no web process is watching."""

import logging
from collections.abc import Callable

from django.db import OperationalError
from django.db.models import Exists, OuterRef, Q

from core import clock
from tables import control, loading, opening, presence
from tables.live import dealer, steps
from tables.live.state import Step
from tables.models import Presence, Table

logger = logging.getLogger(__name__)

# A watched table is left this long to the timer in its players' process.
HEAD_START_SECONDS = 2
RETRY_STUCK_SECONDS = 30
MOST_STEPS_AT_ONCE = 1_000


def sweep() -> None:
    for table_id in list(opening.ready_to_begin().order_by("pk").values_list("pk", flat=True)):
        _isolated(opening.begin_play, table_id)
    watched = Exists(Presence.objects.filter(seat__table=OuterRef("pk")))
    overdue = Table.objects.filter(
        ~watched | Q(deadline__lte=clock.after(-HEAD_START_SECONDS)),
        status=Table.Status.PLAYING,
        deadline__lte=clock.now(),
    )
    for table_id in list(overdue.order_by("deadline", "pk").values_list("pk", flat=True)):
        _isolated(play_what_is_due, table_id)


def play_what_is_due(table_id: int) -> None:
    table = Table.objects.filter(pk=table_id, deadline__lte=clock.now()).first()
    if table is None:
        return
    live = loading.current(table, loading.seats_of(table))
    attendance = presence.attendance(table_id) if live.setup.humans else dealer.Attendance({})
    now = clock.milliseconds()
    run: list[Step] = []
    while len(run) < MOST_STEPS_AT_ONCE and (order := dealer.due_order(live, now, attendance)):
        run.append(steps.advance(live, order, now))
        live = run[-1].live
    if run:
        control.store(run)


def _isolated(work: Callable[[int], None], table_id: int) -> None:
    """One broken table must not hold up the others."""
    try:
        work(table_id)
    except OperationalError:
        raise  # The database is away, which is no fault of this table.
    except Exception as error:
        logger.exception("Table %s is stuck", table_id)
        # Only the kind of error: its text could name a hidden card.
        Table.objects.filter(pk=table_id, deadline__isnull=False).update(
            error=type(error).__name__, deadline=clock.after(RETRY_STUCK_SECONDS)
        )

"""Who is connected, across all web processes, and when players were last cut off by an outage."""

import logging
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Max, Min

from core import clock
from tables.live.dealer import Attendance
from tables.models import Node, Presence

logger = logging.getLogger(__name__)

SILENCE_SECONDS = 5


@transaction.atomic
def beat(node_id: UUID, seats: Collection[int], reported: Collection[int], *, hiccup: bool) -> int:
    """Report a node as alive with these seats, and return the time of the latest outage.

    A node that starts, recovers, or finds another one dead declares an outage.
    """
    now = clock.now()
    me = Node.objects.filter(pk=node_id)
    if not me.update(seen_at=now):
        Node.objects.create(pk=node_id, seen_at=now, outage_at=now)
    silent = Node.objects.filter(seen_at__lt=clock.after(-SILENCE_SECONDS))
    if dead := silent.delete()[0]:
        logger.info("A web process has gone. Clocks start afresh.")
    if dead or hiccup:
        me.update(outage_at=now)
    mine = Presence.objects.filter(node_id=node_id)
    if hiccup or mine.count() != len(reported):
        mine.delete()
        reported = ()
    mine.filter(seat_id__in=set(reported) - set(seats)).delete()
    arrived = set(seats) - set(reported)
    Presence.objects.bulk_create(Presence(node_id=node_id, seat_id=seat) for seat in arrived)
    return last_outage()


def last_outage() -> int:
    """Now, for as long as a dead node has no living one to clear it away."""
    nodes: dict[str, datetime | None] = Node.objects.aggregate(
        outage=Max("outage_at"), quietest=Min("seen_at")
    )
    if nodes["quietest"] and nodes["quietest"] < clock.after(-SILENCE_SECONDS):
        return clock.milliseconds()
    return clock.milliseconds(nodes["outage"]) if nodes["outage"] else 0


def attendance(table_id: int, apart_from: UUID | None = None) -> Attendance:
    """A seat that several nodes report counts with the quietest, which may just have died."""
    rows = Presence.objects.filter(seat__table_id=table_id).exclude(node=apart_from)
    heard = rows.order_by("-node__seen_at").values_list("seat__number", "node__seen_at")
    return Attendance({seat: clock.milliseconds(at) for seat, at in heard if seat}, last_outage())


def seats_elsewhere(node_id: UUID) -> set[int]:
    return set(Presence.objects.exclude(node=node_id).values_list("seat", flat=True))

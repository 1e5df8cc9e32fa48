"""Who is connected, across all web processes, and when players were last cut off by an outage."""

import logging
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from core import bulk, clock
from core.database import batched
from tables.live.dealer import Attendance
from tables.models import Node, Presence

logger = logging.getLogger(__name__)

SILENCE_SECONDS = 5


class Report(NamedTuple):
    seats: Collection[int]
    reported: Collection[int] = ()  # by the heartbeat before
    heard_until: int | None = None  # now, unless it is behind
    slow_at: int = 0
    hiccup: bool = False


@transaction.atomic
def beat(node_id: UUID, report: Report) -> int:
    """Report a node as alive with its seats, and return the time of the latest outage.

    A node that starts, recovers, or finds another one dead declares an outage.
    """
    now, seats, reported = clock.now(), set(report.seats), set(report.reported)
    seen_at = now if report.heard_until is None else clock.from_milliseconds(report.heard_until)
    me = Node.objects.filter(pk=node_id)
    if not me.update(seen_at=seen_at, slow_at=report.slow_at):
        Node.objects.create(pk=node_id, seen_at=seen_at, slow_at=report.slow_at, outage_at=now)
    silent = Node.objects.filter(seen_at__lt=clock.after(-SILENCE_SECONDS)).exclude(pk=node_id)
    if dead := silent.exists() and silent.delete()[0]:
        logger.info("A web process has gone. Clocks start afresh.")
    if dead or report.hiccup:
        me.update(outage_at=now)
    mine = Presence.objects.filter(node_id=node_id)
    if report.hiccup or mine.count() != len(reported):
        mine.delete()
        reported = set()
    for left in batched(list(reported - seats)):
        mine.filter(seat_id__in=left).delete()
    bulk.append(Presence(node_id=node_id), ["seat_id"], [[one] for one in seats - reported])
    return everywhere().outage_at


def everywhere(apart_from: UUID | None = None) -> Attendance:
    """All but the seats. An outage lasts while a dead node has no living one to clear it."""
    nodes = list(Node.objects.all())
    dead = any(node.seen_at < clock.after(-SILENCE_SECONDS) for node in nodes)
    outages = [clock.now()] if dead else [node.outage_at for node in nodes]
    heard = [clock.milliseconds(node.seen_at) for node in nodes if node.pk != apart_from]
    return Attendance(
        outage_at=max(map(clock.milliseconds, outages), default=0),
        slow_at=max((node.slow_at for node in nodes), default=0),
        heard_until=min(heard, default=None),
    )


def attendance(table_id: int, apart_from: UUID | None = None) -> Attendance:
    # In this order, or a heartbeat in between would vouch for seats that were read before it.
    known = everywhere(apart_from)
    rows = Presence.objects.filter(seat__table_id=table_id).exclude(node=apart_from)
    numbers = rows.values_list("seat__number", flat=True)
    return known._replace(present=frozenset(filter(None, numbers)))


def seats_elsewhere(node_id: UUID) -> set[int]:
    return {seat for (seat,) in bulk.fetch(Presence.objects.exclude(node=node_id), "seat")}

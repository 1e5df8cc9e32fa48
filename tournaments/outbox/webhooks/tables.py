"""News of seatings and results, found by comparing an event's tables before and after a change.

A draw, a late seat, a move, a substitute and a correction can each change who sits where. Comparing
catches them all, and the bracket need not know of webhooks.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from django.db.models import Prefetch, Q

from bracket.models import Berth, Match
from core import bulk
from tournaments.models import Event, Webhook
from tournaments.outbox.webhooks import news

_WITH_RESULT = ("result.posted", "result.corrected")
_IN_ORDER = ("table.removed", "result.voided", "table.seated", "table.reseated", *_WITH_RESULT)

_watched: ContextVar[frozenset[int]] = ContextVar("watched", default=frozenset())


class _Table(NamedTuple):
    is_finished: bool
    version: int
    seats: frozenset[tuple[int, int | None]]  # read only while they can still change


@contextmanager
def watching(event: Event) -> Iterator[None]:
    """The caller holds the event's lock."""
    wanted = Webhook.objects.filter(Q(seatings=True) | Q(results=True), is_on=True)
    if not event.has_webhooks or event.pk in _watched.get() or not wanted.exists():
        yield
        return
    before = _tables(event)
    outer = _watched.set(_watched.get() | {event.pk})
    try:
        yield
    finally:
        _watched.reset(outer)
    _tell(event, before, _tables(event))


def _tables(event: Event) -> dict[int, _Table]:
    if not event.has_begun:
        return {}
    matches = Match.objects.filter(round__bracket=event.bracket_id).order_by()
    open_to_change = Berth.objects.filter(match__in=matches.filter(finished=False, table=None))
    seats = defaultdict(set)
    for match, entrant, seat in bulk.fetch(open_to_change, "match", "entrant", "seat"):
        seats[match].add((entrant, seat))
    return {
        pk: _Table(bool(finished), version, frozenset(seats.get(pk, ())))
        for pk, finished, version in bulk.fetch(matches, "pk", "finished", "version")
    }


def _changes(old: _Table | None, new: _Table) -> Iterator[str]:
    if old is None:
        yield "table.seated"
    elif old.is_finished and not new.is_finished:
        yield "result.voided"
    if old and new.seats and new.seats != old.seats:
        yield "table.reseated"
    if new.is_finished and not (old and old.is_finished):
        yield "result.posted"
    elif new.is_finished and old and new.version != old.version:
        yield "result.corrected"


def _tell(event: Event, before: dict[int, _Table], after: dict[int, _Table]) -> None:
    changed: dict[str, list[int]] = {kind: [] for kind in _IN_ORDER}
    for pk in sorted(after):
        for kind in _changes(before.get(pk), after[pk]):
            changed[kind].append(pk)
    changed["table.removed"] = sorted(before.keys() - after.keys())
    for kind, keys in changed.items():
        if keys and kind == "table.removed":
            news.tell(event, kind, ({"table": {"id": pk}} for pk in keys))
        elif keys:
            news.tell(event, kind, _described(keys, with_result=kind in _WITH_RESULT))


def _described(keys: Sequence[int], *, with_result: bool) -> Iterator[news.Data]:
    berths = Berth.objects.select_related("entrant").order_by("seat", "pk")
    matches = Match.objects.select_related("round__bracket", "session").order_by("pk")
    for some in bulk.batches(keys):
        for match in matches.filter(pk__in=some).prefetch_related(Prefetch("berths", berths)):
            table = {
                "id": match.pk,
                "round": match.round.number,
                "round_title": match.round.title,
                "session": match.session.number,
                "number": match.number,
                "name": match.table_name,
                "playoff": match.is_playoff,
                "version": match.version,
            }
            seats = [_seat(berth, with_result=with_result) for berth in match.berths.all()]
            yield {"table": table, "seats": seats}


def _seat(berth: Berth, *, with_result: bool) -> news.Data:
    seat = {"player": berth.entrant.user_id, "seat": berth.seat}
    result = {"place": berth.place, "chips": berth.chips_left, "out": berth.out}
    return seat | result if with_result else seat

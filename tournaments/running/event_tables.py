"""Bringing an event's open tables into line with it: its pause, its end, its notices."""

from collections.abc import Iterator, Sequence

from accounts.models import User
from blackjack.rules import MAX_SEATS
from core import bulk
from tables import control, loading
from tables.models import Table
from tournaments.models import Event
from tournaments.running import chores


def open_tables(event: Event) -> list[int]:
    statuses = [Table.Status.GATHERING, Table.Status.PLAYING]
    tables = Table.objects.filter(match__round__bracket=event.bracket_id, status__in=statuses)
    return sorted(bulk.keys(tables))


def _in_batches(event: Event) -> Iterator[Sequence[int]]:
    return bulk.batches(open_tables(event), players_each=MAX_SEATS)


@chores.plans(Event.Chore.TABLES)
def _stopping_or_starting(event: Event, by: User | None) -> Iterator[chores.Batch]:
    for some in _in_batches(event):
        if event.has_ended or event.is_paying_out:
            yield chores.batch(control.abandon_all, some)
        elif event.paused_at:
            yield chores.batch(control.pause_all, some, control.Pause.EVENT)
        else:
            paused = bulk.keys(Table.objects.filter(pk__in=some, deadline=None))
            loaded = {pk: live for pk, (live, _) in loading.several(paused).items()}
            yield chores.batch(control.resume_all, paused, control.Pause.EVENT, loaded)


@chores.plans(Event.Chore.ANNOUNCEMENT)
def _announcing(event: Event, by: User | None) -> Iterator[chores.Batch]:
    for some in _in_batches(event):
        yield chores.batch(control.announce, some, event.announcement)


@chores.plans(Event.Chore.CHAT)
def _switching_chat(event: Event, by: User | None) -> Iterator[chores.Batch]:
    for some in _in_batches(event):
        yield chores.batch(control.switch_chat, some, on=event.chat)

"""Work that grows with the field, in short batches that can be taken up again.

A chore's plan reads and computes with no lock, and yields batches, each of which is run under the
event's lock in a transaction of its own. A plan yields only what is still to do, so after a crash
it is simply made again. It is also made again if the event's `revision` has moved, which keeps out
both a plan that an order has spoilt and one that another worker's batch has overtaken.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from typing import ParamSpec

from accounts.models import User
from core import bulk, clock
from core.errors import NotAllowedError
from tournaments.models import Event
from tournaments.running.locking import changing
from tournaments.running.timetable import has_come

P = ParamSpec("P")
Chore = Event.Chore
Batch = Callable[[Event], object]  # It is given the event, fresh and locked.
Plan = Callable[[Event, User | None], Iterator[Batch]]

# A worker that stores no batch for this long may be dead, so another starts beside it.
LEASE_SECONDS = 30

_plans: dict[str, Plan] = {}


def plans(chore: Chore) -> Callable[[Plan], Plan]:
    return lambda plan: _plans.setdefault(chore, plan)


def batch(write: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Batch:
    """One that has no need of the fresh event."""
    return lambda event: write(*args, **kwargs)


def is_small(event: Event) -> bool:
    return not event.entries.all()[bulk.BATCH :].exists()


def add(event: Event, *chores: Chore, by: User | None = None, at_once: bool = False) -> None:
    """The caller holds the lock. A small event's chores are done here, in its transaction."""
    event.chores = [one.value for one in Chore if one in chores or one in event.chores]
    interrupt(event)
    if at_once or is_small(event):
        _work(event, lambda: nullcontext(event), by)


def drop(event: Event, *chores: str) -> None:
    event.chores = [name for name in event.chores if name not in chores]
    if not event.chores:
        event.chores_due_at = None


def interrupt(event: Event) -> None:
    """Whatever has been prepared without the lock must be prepared again."""
    event.revision += 1
    event.chores_due_at = clock.now() if event.chores else None


def check_done(event: Event, *chores: Chore) -> None:
    for chore in chores:
        if chore in event.chores:
            raise NotAllowedError(f"{chore.label}. Try again in a moment.")


def take(event: Event) -> bool:
    """Let the caller `work_through` the chores, unless another worker is at them.

    The last worker's plan still holds. Were it spoilt, one that outlasts the lease would never end.
    """
    if not has_come(event.chores_due_at):
        return False
    event.chores_due_at = clock.after(LEASE_SECONDS)
    return True


def work_through(event: Event) -> None:
    """With no lock held. It stops early if it is interrupted."""
    _work(event, partial(changing, event.pk), None)


def _work(
    event: Event, locked: Callable[[], AbstractContextManager[Event]], by: User | None
) -> None:
    revision = event.revision
    while event.chores:
        chore = event.chores[0]
        cross_off: Batch = partial(_cross_off, chore=chore)
        for write in chain(_plans[chore](event, by), [cross_off]):
            with locked() as event:
                if event.revision != revision:
                    return
                revision = event.revision = revision + 1
                event.chores_due_at = clock.after(LEASE_SECONDS)
                write(event)


def _cross_off(event: Event, chore: str) -> None:
    drop(event, chore)

"""Making puzzles from the site's finished public tables, a few at a time."""

from random import Random

from core import clock, throttle
from study.jobs import asking
from study.models import Job, Puzzle
from study.puzzles import choosing
from tables import history
from tables.models import Table

EVERY_SECONDS = 600
DECISIONS_A_TABLE = 6
MOST_PUZZLES = 5_000


def search_latest_table() -> None:
    """Each run takes one table, and only if nobody is waiting for a review."""
    public = Table.objects.filter(status=Table.Status.FINISHED, listed=True).order_by("-pk")
    since = clock.after(-EVERY_SECONDS)
    latest = public.exclude(began_at=None).values_list("pk", "finished_at")[:50]
    table_id = next((pk for pk, ended_at in latest if ended_at and ended_at > since), None)
    waiting = Job.objects.filter(status__in=Job.UNFINISHED, priority=Job.Priority.LONG)
    if table_id is None or waiting.exists() or Puzzle.objects.count() >= MOST_PUZZLES:
        return
    if not throttle.allow(f"puzzles:{table_id}", times=1, seconds=EVERY_SECONDS):
        return  # This is a repeat of the run.
    table = Table.objects.get(pk=table_id)
    steps = ((step.live.table, step.events) for step in history.all_steps(table))
    found = list(choosing.candidates(table.format, steps))
    for position in Random(table.code).sample(found, min(len(found), DECISIONS_A_TABLE)):
        asking.ask("puzzle", {"position": position.as_json(), "table_id": table_id})

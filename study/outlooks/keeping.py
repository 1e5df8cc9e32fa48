"""Having each standing worked out once, and handing out the answer for as long as it holds."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, QuerySet

from bracket.models import Match
from core.errors import NotAllowedError
from core.prepared import prepared
from core.realtime.pages import refresh_pages
from study.jobs import asking
from study.models import Job, Outlook
from study.outlooks.standing import Standing, question, shown_matches, standings
from tables import control
from tournaments.hooks import TableChances
from tournaments.models import Event

KINDS = ("table_chances", "count_chances")
MOST_UNDER_WAY = 6  # on the whole site, which leaves most of the queue to players
# Beyond these, a table that the site deals has its chances only while somebody watches it.
MOST_TABLES_AN_EVENT = 12
MOST_TABLES = 24
MOST_COUNTED_TABLES = 200


def sweep() -> None:
    """For the bracket and the big screen."""
    showing = Event.objects.filter(status=Event.Status.RUNNING, show_chances=True)
    # Listed first, or the database would go through every other event's open matches.
    shown = shown_matches().filter(round__bracket__in=[*showing.values_list("bracket", flat=True)])
    counts = shown.order_by().values_list("round__bracket").annotate(Count("table"))
    if sizes := dict(counts):
        small = [pk for pk, tables in sizes.items() if tables <= MOST_TABLES_AN_EVENT]
        dealt = shown.filter(round__bracket__in=small).exclude(table=None).order_by("pk")
        counted = shown.filter(table=None).order_by("pk")
        ids = [*dealt.values_list("pk", flat=True)[:MOST_TABLES]]
        ids += counted.values_list("pk", flat=True)[:MOST_COUNTED_TABLES]
        _work_out(standings(shown.filter(pk__in=ids)))
    spent = Outlook.objects.exclude(pk__in=shown.values("pk"))
    if spent.exists():  # A write holds up moves, even if it changes nothing.
        spent.delete()


@prepared
def _shown_at(table_id: int) -> QuerySet[Match, int]:
    return shown_matches().filter(table=table_id).values_list("pk", flat=True)


def watch(table_id: int) -> dict[str, Any] | None:
    """A web process asks this after each hand at every watched table, and few show chances."""
    if not (match_ids := _shown_at(table_id)):
        return None
    found = standings(Match.objects.filter(pk__in=match_ids))
    _work_out(found)
    return next((_message(one, outlook) for one, outlook in _holding(found)), None)


def at_matches(match_ids: Collection[int]) -> dict[int, TableChances]:
    """A table that has had chances is listed, even while it has none that hold."""
    found = standings(shown_matches().filter(pk__in=match_ids, outlook__isnull=False))
    ready = {one.match.pk: outlook.answer["chances"] for one, outlook in _holding(found)}
    return {
        one.match.pk: TableChances(
            dict(zip(one.stacks, ready.get(one.match.pk, ()), strict=False)), one.goal
        )
        for one in found
    }


def take_answer(job: Job, **signal: Any) -> None:
    if job.kind not in KINDS or not job.is_done:
        return
    waiting = Outlook.objects.filter(job_key=job.key, answer__isnull=True)
    match_ids = list(waiting.values_list("pk", flat=True))
    if not waiting.update(answer=job.answer):
        return
    for one, outlook in _holding(standings(shown_matches().filter(pk__in=match_ids))):
        refresh_pages(one.match.round.bracket.page, personal=False)
        if one.match.table_id:
            control.show_chances(one.match.table_id, _message(one, outlook))


def _work_out(found: list[Standing]) -> None:
    stored = Outlook.objects.in_bulk([one.match.pk for one in found])
    is_full = False
    for one in filter(lambda one: one.has_chances, found):
        outlook, job = stored.get(one.match.pk), None
        if outlook and outlook.stamp == one.stamp:
            if outlook.answer is not None:
                continue
            job = asking.find(outlook.job_key)  # Word of its answer may have been lost.
        if job is None and not (is_full := is_full or _under_way() >= MOST_UNDER_WAY):
            job = _ask(one)
        if job:
            take_answer(job)


def _under_way() -> int:
    return Job.objects.filter(status__in=Job.UNFINISHED, kind__in=KINDS).count()


def _ask(standing: Standing) -> Job | None:
    if (asked := question(standing)) is None:
        return None
    # Before the job, which may be over at once.
    fields = {"stamp": standing.stamp, "job_key": asking.key_of(*asked), "answer": None}
    Outlook.objects.bulk_create(
        [Outlook(match=standing.match, **fields)],
        update_conflicts=True,
        update_fields=list(fields),
        unique_fields=["match"],
    )
    try:
        return asking.ask(*asked)
    except NotAllowedError:
        return None


def _holding(found: list[Standing]) -> list[tuple[Standing, Outlook]]:
    stored = Outlook.objects.exclude(answer__isnull=True).in_bulk([one.match.pk for one in found])
    return [
        (one, outlook)
        for one in found
        if (outlook := stored.get(one.match.pk)) and outlook.stamp == one.stamp
    ]


def _message(standing: Standing, outlook: Outlook) -> dict[str, Any]:
    return {
        "type": "chances",
        "hand": standing.hand,
        "chances": outlook.answer["chances"],
        "error": outlook.answer["error"],
        "goal": standing.goal,
    }

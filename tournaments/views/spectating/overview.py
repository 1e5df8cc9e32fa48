"""What all of an event's public pages start from: its rounds and draws, and what is on now."""

from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q

from blackjack.wording import counted
from bracket.models import Draw, Match, Round
from bracket.rounds import proofs
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import prize_pool

PODIUM_ROWS = 3
_SEATED = (Round.Status.SEATED, Round.Status.PLAYING, Round.Status.FINISHED)


class Tally(NamedTuple):
    tables: int = 0
    finished: int = 0


class Headline(NamedTuple):
    title: str
    detail: str = ""
    countdown_to: datetime | None = None


class Overview:
    """Nothing here loads a row per entrant."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.judge = event.judge()
        self.rounds, self.by_id, self.draws = self.judge.layout

    @cached_property
    def players(self) -> int:
        return terms.entered(self.event).count()

    @property
    def pool(self) -> int:
        """A cancelled event keeps its entries, but has given their money back."""
        cancelled = self.event.status == Event.Status.CANCELLED
        return 0 if cancelled else prize_pool.pool(self.event)

    @cached_property
    def tallies(self) -> dict[int, Tally]:
        """By round id, for the rounds that are seated."""
        matches = Match.objects.filter(round__in=list(self.by_id)).order_by().values_list("round")
        counts = matches.annotate(all=Count("pk"), over=Count("pk", filter=Q(finished=True)))
        return {round_id: Tally(tables, finished) for round_id, tables, finished in counts}

    @cached_property
    def podium(self) -> list[Entry]:
        if self.event.status != Event.Status.FINISHED:
            return []
        placed = terms.entered(self.event).filter(place__lte=PODIUM_ROWS).select_related("user")
        return list(placed.order_by("place", "position")[: PODIUM_ROWS + 1])

    @property
    def current(self) -> Round | None:
        """The round that is being played, or is next."""
        return next((one for one in self.rounds if one.status != Round.Status.FINISHED), None)

    @property
    def latest_seated(self) -> Round | None:
        return next((one for one in reversed(self.rounds) if one.status in _SEATED), None)

    @property
    def draw_on_now(self) -> Draw | None:
        """The draw of this break, from when the break begins until the round is seated."""
        round_ = self.current
        if self.event.has_ended or round_ is None or round_.status != Round.Status.NEXT:
            return None
        return next(
            (one for one in self.draws if one.round == round_ and not one.void_reason), None
        )

    @property
    def has_a_draw_to_come(self) -> bool:
        standing = (draw for draw in self.draws if not draw.void_reason)
        return not self.event.has_ended and not all(map(proofs.draw_is_over, standing))

    @property
    def headline(self) -> Headline:
        event, round_ = self.event, self.current
        if event.status == Event.Status.CANCELLED:
            return Headline(
                "Cancelled",
                "Refunds are on their way." if event.due_at else "Every entry was refunded.",
            )
        if event.is_paying_out:
            return Headline("Play is over", "The prizes are being paid.")
        if event.has_ended or (self.rounds and round_ is None):
            return Headline("Final result")
        if event.paused_at:
            return Headline("Paused", "The director has stopped the clocks.")
        if round_ is None or not event.has_begun:
            return self._before_play()
        if round_.status == Round.Status.PLAYING:
            tables, finished = self.tallies.get(round_.pk, Tally())
            detail = f"{finished:,} of {tables:,} tables finished" if tables > 1 else "Playing now"
            return Headline(round_.title, detail)
        if round_.status == Round.Status.SEATING:
            return Headline(round_.title, "The players are being seated.")
        if round_.status == Round.Status.SEATED:
            return Headline(round_.title, "Please take your seats.")
        return self._in_the_break(round_)

    def _before_play(self) -> Headline:
        event = self.event
        if event.starts_at is None:
            return Headline("Starts when full", f"{self.players} of {event.capacity} seats taken")
        if self.rounds:
            return Headline("Play starts in", "The plan is fixed.", event.starts_at)
        return Headline(
            "Play starts in", "The plan can still change with the field.", event.starts_at
        )

    def _in_the_break(self, round_: Round) -> Headline:
        draw = self.draw_on_now
        if draw and not proofs.draw_is_over(draw):
            detail = f"For {counted(draw.seats, 'seat')} in the {round_.title} round"
            if draw.held_at or draw.due_at is None:
                return Headline("Second Chance draw", detail)
            return Headline("Second Chance draw in", detail, draw.due_at)
        if round_.starts_at is None:
            return Headline(f"Next: {round_.title}", "The director will call the start.")
        return Headline(f"{round_.title} starts in", "", round_.starts_at)

    @property
    def changes_at(self) -> datetime | None:
        """When a page goes stale though nothing stored changes: as the next ticket comes up."""
        draw = self.draw_on_now
        return proofs.next_ticket_at(draw) if draw else None

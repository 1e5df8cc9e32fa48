"""What all of an event's public pages start from: its rounds and draws, and what is on now."""

from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Min, Prefetch, Q, Subquery, prefetch_related_objects

from blackjack.wording import counted
from bracket.models import Bracket, Draw, Match, Round
from bracket.rounds import proofs
from core import clock
from tournaments.events import terms
from tournaments.models import Entry, Event, Item
from tournaments.money import prize_pool, prizes
from tournaments.views.spectating import headlines, ranking
from tournaments.views.spectating.headlines import Headline
from tournaments.views.spectating.leaderboard import Leaderboard
from tournaments.views.spectating.programme import Programme

PODIUM_ROWS = 3
_SEATED = (Round.Status.SEATED, Round.Status.PLAYING, Round.Status.FINISHED)


class Tally(NamedTuple):
    tables: int = 0
    finished: int = 0
    first_open: int | None = None  # by its number


class Sales(NamedTuple):
    are_open: bool
    end_at: datetime | None = None  # if that is known, and still to come


class Timer(NamedTuple):
    ends_at: datetime
    is_up: bool


class Overview:
    """Nothing here loads a row per entrant."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.judge = event.judge()
        self.rounds, self.by_id, self.draws = self.judge.layout
        for round_ in self.rounds:
            round_.bracket = event.bracket

    @cached_property
    def programme(self) -> Programme:
        return Programme(self.event, self.current)

    def table_name(self, spot: int) -> str:
        """The bracket gets the room's names only at the start."""
        event = self.event
        named = event.bracket if event.has_begun else Bracket(table_names=event.table_names)
        return named.table_name(spot)

    @cached_property
    def leaderboard(self) -> Leaderboard | None:
        """Of the round that was seated last, if it has one."""
        round_ = self.latest_seated
        return Leaderboard(round_) if round_ and round_.leaders else None

    @property
    def score_to_beat(self) -> str:
        is_open = self.programme.in_play and not self.programme.playoff
        return self.leaderboard.to_beat if self.leaderboard and is_open else ""

    @cached_property
    def sales(self) -> Sales | None:
        """While a round that is sold in sessions is played."""
        if not (self.programme.is_sold and self.event.has_begun):
            return None
        if not self.programme.is_selling:
            return Sales(are_open=False)
        end_at = None if self.event.paused_at else terms.sales_end_at(self.event)
        return Sales(True, end_at if end_at and end_at > clock.now() else None)

    @property
    def timer(self) -> Timer | None:
        ends_at = self.programme.timer_ends_at
        return Timer(ends_at, ends_at <= clock.now()) if ends_at else None

    @cached_property
    def attempts(self) -> int:
        """0 unless somebody can buy more than one."""
        return terms.attempts_sold(self.event) if self.event.reentry else 0

    @cached_property
    def _players_and_takings(self) -> tuple[int, int]:
        entered = terms.entered(self.event).order_by().values("event").annotate(all=Count("pk"))
        with_takings = prize_pool.with_takings(Event.objects.filter(pk=self.event.pk))
        players, takings = with_takings.values_list(
            Subquery(entered.values("all")), "takings"
        ).get()
        return players or 0, int(takings)

    @property
    def players(self) -> int:
        return self._players_and_takings[0]

    @property
    def pool(self) -> int:
        """A cancelled event keeps its entries, but has given their money back."""
        event = self.event
        if event.status == Event.Status.CANCELLED:
            return 0
        return prizes.pool(self._players_and_takings[1], event.added, event.guarantee)

    @cached_property
    def tallies(self) -> dict[int, Tally]:
        """By round id, for the rounds that are seated."""
        matches = Match.objects.filter(round__in=list(self.by_id)).order_by().values_list("round")
        counts = matches.annotate(
            all=Count("pk"),
            over=Count("pk", filter=Q(finished=True)),
            first_open=Min("number", filter=Q(finished=False)),
        )
        return {round_id: Tally(*tally) for round_id, *tally in counts}

    @cached_property
    def podium(self) -> list[Entry]:
        if self.event.status != Event.Status.FINISHED:
            return []
        placed = terms.entered(self.event).filter(place__lte=PODIUM_ROWS).select_related("user")
        by_item = [ranking.items_first("pk")] if self.event.prizes else []
        best = list(placed.order_by("place", *by_item, "position")[: PODIUM_ROWS + 1])
        if self.event.prizes or self.event.top_score_item:
            won = Prefetch("items", Item.objects.filter(owed_back=False), to_attr="items_won")
            prefetch_related_objects(best, won)
        return best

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

    @cached_property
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
            return Headline("Final result", self._tie_for_items)
        if event.paused_at:
            return Headline("Paused", "The director has stopped the clocks.")
        if round_ is None or not event.has_begun:
            return self._before_play()
        if self.programme.in_play and (round_.has_sessions or self.programme.playoff):
            return headlines.of_sessions(self.programme, round_, self.table_name)
        if round_.status == Round.Status.PLAYING:
            tables, finished, _ = self.tallies.get(round_.pk, Tally())
            detail = f"{finished:,} of {tables:,} tables finished" if tables > 1 else "Playing now"
            return Headline(round_.title, detail)
        if round_.status == Round.Status.SEATING:
            return Headline(round_.title, "The players are being seated.")
        if round_.status == Round.Status.SEATED:
            return Headline(round_.title, "Please take your seats.")
        return self._in_the_break(round_)

    @property
    def _tie_for_items(self) -> str:
        """Says why two on the podium have the same place, and not the same prize (E11)."""
        won = {
            (entry.place, item.description)
            for entry in self.podium
            for item in getattr(entry, "items_won", ())
            if item.place != Item.TOP_SCORE
        }
        if len(won) == len({place for place, _ in won}):
            return ""
        return "In a tie, a prize that cannot be split goes to the larger stack, or else by lot."

    def _before_play(self) -> Headline:
        event = self.event
        if event.starts_at is None:
            return Headline("Starts when full", f"{self.players} of {event.capacity} seats taken")
        if self.programme.is_sold:
            detail = headlines.lack(self.programme) or "Sales go on into play."
            return Headline("Play starts in", detail, event.starts_at)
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
        best = ""
        if round_.drawn and round_.fill == Round.Fill.BEST:  # Until then, they look beaten.
            seats = counted(round_.drawn, "more seat goes", "more seats go")
            best = f"{seats} to the best next-placed stacks, as it is seated."
        if round_.starts_at is None:
            detail = f"The director will call the start. {best}".strip()
            return Headline(f"Next: {round_.title}", detail)
        return Headline(f"{round_.title} starts in", best, round_.starts_at)

    @property
    def changes_at(self) -> datetime | None:
        """When a page goes stale though nothing is stored: a ticket comes up, or time runs out."""
        if draw := self.draw_on_now:
            return proofs.next_ticket_at(draw)
        session_at = self.headline.countdown_to if self.programme.in_play else None
        moments = (self.programme.timer_ends_at, self.sales and self.sales.end_at, session_at)
        return min((one for one in moments if one and one > clock.now()), default=None)

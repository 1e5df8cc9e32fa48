"""A leaderboard as it is shown: each person's best score, and where the cut falls (E5)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet

from accounts.models import User
from blackjack.chips import as_text
from blackjack.wording import counted
from bracket.models import Berth, Round
from bracket.rounds.scores import best_scores

ROWS_A_PAGE = 100
_FIELDS = (
    *("half_chips", "goes", "entrant__number", "entrant__user__name"),
    *("entrant__user__kind", "entrant__attempts", "entrant__disqualified", "entrant__withdrawn"),
)


class Score(NamedTuple):
    rank: int
    is_shared: bool
    entrant: int
    name: str
    is_bot: bool
    chips: str
    attempts: int  # bought, for this round
    state: str  # "inside" the cut, "tied" across it, or ""
    note: str
    ends_the_cut: bool


class Cut(NamedTuple):
    scores: int = 0
    half_chips: int | None = None  # of the last place inside it, once every place is taken
    above: int = 0  # how many have more than that
    level: int = 0  # and just that
    gone_on: int = 0


def terms_of(leaders: int, *, is_final: bool) -> str:
    if is_final:
        return "ranked by score"
    return "best score goes on" if leaders == 1 else f"best {leaders:,} go on"


class Leaderboard:
    """The database sorts and counts, so a page costs the same queries in any field."""

    def __init__(self, round_: Round) -> None:
        self.round = round_
        self.is_over = round_.status == Round.Status.FINISHED
        self._has_sent_on = self.is_over and not round_.is_final

    @property
    def _scores(self) -> QuerySet[Berth]:
        return best_scores(self.round)

    @cached_property
    def cut(self) -> Cut:
        leaders, stacks = self.round.leaders, self._scores.values_list("half_chips", flat=True)
        last = next(iter(stacks.order_by("-half_chips")[leaders - 1 : leaders]), None)
        counts = self._scores.aggregate(
            scores=Count("pk"),
            above=Count("pk", filter=Q(half_chips__gt=-1 if last is None else last)),
            level=Count("pk", filter=Q(half_chips=-1 if last is None else last)),
            gone_on=Count("pk", filter=~Q(goes="")),
        )
        return Cut(half_chips=last, **counts)

    @property
    def to_beat(self) -> str:
        """Empty while any score would be inside the cut, and once the round is over."""
        half_chips = None if self.is_over else self.cut.half_chips
        return "" if half_chips is None else as_text(half_chips)

    @property
    def open_places(self) -> int:
        return 0 if self.is_over else max(0, self.round.leaders - self.cut.scores)

    @property
    def _is_tied(self) -> bool:
        return self.cut.above + self.cut.level > self.round.leaders

    @property
    def inside(self) -> int:
        """How many stand above the line. Until a tie across it is settled, all who tie do."""
        return self.cut.gone_on if self._has_sent_on else self.cut.above + self.cut.level

    @property
    def line(self) -> str:
        """What the cut line says."""
        leaders = self.round.leaders
        if self.round.is_final:
            return f"Top {leaders:,}" + (": equal scores share" if self._is_tied else "")
        if self._is_tied and not self.is_over:
            seats = leaders - self.cut.above
            last = "seat" if seats == 1 else counted(seats, "seat")
            return f"{self.cut.level:,} tie for the last {last}"
        return terms_of(leaders, is_final=False).capitalize()

    def page(self, number: int | None, text: str = "") -> tuple[Page[int], list[Score]]:
        found = self._scores.filter(entrant__user__name__icontains=text) if text else self._scores
        total = found.count() if text else self.cut.scores
        page = Paginator(range(total), ROWS_A_PAGE).get_page(number)
        if not text:
            return page, self.rows(page)
        rows = found.values_list(*_FIELDS)[page[0] : page[-1] + 1] if page else ()
        return page, self._ranked(list(rows), line_after=None)

    def of(self, numbers: Sequence[int]) -> dict[int, Score]:
        """By entrant number, for those of them who have a score."""
        rows = self._scores.filter(entrant__number__in=numbers).values_list(*_FIELDS)
        return {one.entrant: one for one in self._ranked(list(rows), line_after=None)}

    def rows(self, positions: Sequence[int]) -> list[Score]:
        """Those in a run of positions, counted from 0."""
        if not positions:
            return []
        rows = self._scores.values_list(*_FIELDS)[positions[0] : positions[-1] + 1]
        has_line = self.cut.half_chips is not None
        return self._ranked(list(rows), self.inside - positions[0] if has_line else None)

    def _ranked(self, rows: list[tuple[Any, ...]], line_after: int | None) -> list[Score]:
        ranks = self._ranks(rows[-1][0], rows[0][0]) if rows else {}
        found = []
        for count, row in enumerate(rows, start=1):
            score, goes, number, name, kind, attempts, disqualified, withdrawn = row
            rank, equals = ranks.get(score, (0, 0))  # A result may come in between two queries.
            found.append(
                Score(
                    rank=rank,
                    is_shared=equals > 1,
                    entrant=number,
                    name=name,
                    is_bot=kind == User.Kind.BOT,
                    chips=as_text(score),
                    attempts=attempts if self.round.number == 1 else 1,
                    state=self._state(score, rank, goes),
                    note="disqualified" if disqualified else "withdrew" if withdrawn else "",
                    ends_the_cut=count == line_after,
                )
            )
        return found

    def _ranks(self, lowest: int, highest: int) -> dict[int, tuple[int, int]]:
        """By score: its rank, and how many have it."""
        ranks, better = {}, self._scores.filter(half_chips__gt=highest).count()
        between = self._scores.filter(half_chips__range=(lowest, highest)).order_by("-half_chips")
        for score, equals in between.values_list("half_chips").annotate(equals=Count("pk")):
            ranks[score] = (better + 1, equals)
            better += equals
        return ranks

    def _state(self, score: int, rank: int, goes: str) -> str:
        if self._has_sent_on:
            return "inside" if goes else ""
        if self._is_tied and score == self.cut.half_chips and not self.round.is_final:
            return "tied"
        return "inside" if rank <= self.round.leaders else ""

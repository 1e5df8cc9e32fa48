"""How a match stands between hands, as far as the public knows."""

import json
from collections import defaultdict
from hashlib import sha256
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from blackjack import views
from blackjack.chips import as_number
from bracket.models import Berth, Match, Round
from bracket.rounds.scores import best_scores
from tables import journal, loading
from tables.live import snapshots
from tables.models import Table


class Standing(NamedTuple):
    match: Match
    hand: int  # the last that was settled
    stacks: dict[int, float | None]  # by seat; None if it is out
    score: float | None  # to beat
    is_tiebreak: bool = False

    @property
    def stamp(self) -> str:
        """A chance is shown only beside the standing that it was worked out for."""
        return sha256(json.dumps([*self[1:], self.match.cuts]).encode()).hexdigest()[:32]

    @property
    def has_chances(self) -> bool:
        still_in = sum(stack is not None for stack in self.stacks.values())
        is_open = 0 < self.hand < self.match.table_rules.hands and not self.is_tiebreak
        return is_open and still_in > next(iter(self.match.cuts), 0)

    @property
    def goal(self) -> str:
        if self.score is not None:
            return f"ending above {self.score:,}"
        cut = self.match.cuts[0]
        return "finishing first" if cut == 1 else f"finishing in the top {cut}"


def shown_matches() -> QuerySet[Match]:
    """Those in play whose event shows chances."""
    return Match.objects.filter(
        Q(table__status=Table.Status.PLAYING) | Q(table=None, counted_after__isnull=False),
        finished=False,
        round__bracket__event__show_chances=True,
        round__bracket__event__ended_at=None,
    )


def standings(matches: QuerySet[Match]) -> list[Standing]:
    """Leaves out a leaderboard's tables while it has no score to beat."""
    loaded = matches.select_related("round__bracket", "session")
    found: list[Any] = list(loaded.annotate(summary=F("table__summary")))
    counted: dict[int, dict[int, float | None]] = defaultdict(dict)
    berths = Berth.objects.filter(match__in=[one.pk for one in found if not one.table_id])
    for berth in berths.exclude(seat=None).order_by("seat"):
        counted[berth.match_id][berth.seat or 0] = None if berth.out else berth.chips_left
    boards = {one.round for one in found if one.round.leaders}
    scores = {round_.pk: _score_to_beat(round_) for round_ in boards}
    standing = []
    for match in found:
        score = None if match.cuts or match.is_playoff else scores.get(match.round_id)
        if not match.cuts and score is None:
            continue
        if summary := match.summary:
            seats = enumerate(summary["seats"], start=1)
            stacks = {seat: None if one["out"] else one["chips"] for seat, one in seats}
            is_tiebreak = bool(summary["tiebreak"])
            standing.append(Standing(match, summary["hand"], stacks, score, is_tiebreak))
        else:
            standing.append(Standing(match, match.counted_after or 0, counted[match.pk], score))
    return standing


def _score_to_beat(round_: Round) -> float | None:
    stacks = best_scores(round_).values_list("half_chips", flat=True)
    last = next(iter(stacks[round_.leaders - 1 : round_.leaders]), None)
    return None if last is None else as_number(last)


def question(standing: Standing) -> tuple[str, dict[str, Any]] | None:
    """A job's kind and arguments. None if the table has moved on."""
    match = standing.match
    if match.table_id is None:
        return "count_chances", {"tables": _after_a_count(standing), "score": standing.score}
    table = Table.objects.get(pk=match.table_id)
    if not table.snapshot:
        return None
    live = snapshots.restore(table.snapshot, loading.opening(table, loading.seats_of(table)))
    if journal.summary(live) != getattr(match, "summary", None):
        return None
    rules, view = live.table.rules.as_json(), views.see_table(live.table)
    return "table_chances", {"rules": rules, "view": view, "score_to_beat": standing.score}


def _after_a_count(standing: Standing) -> list[dict[str, Any]]:
    """A count does not say where the button is, so there is a table for each place it may be."""
    match, stacks = standing.match, list(standing.stacks.values())
    buttons = [at for at, stack in enumerate(stacks, start=1) if stack is not None]
    if match.table_rules.first_button == "first_seat" and len(buttons) == len(stacks):
        buttons = [standing.hand % len(stacks) + 1]
    table = {
        "format": match.round.bracket.format,
        "rules": match.table_rules.as_json(),
        "chips": stacks,
        "cuts": match.cuts,
        "first_hand": standing.hand + 1,
    }
    return [table | {"button": button} for button in buttons]

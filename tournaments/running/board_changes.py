"""What a corrected result does to a round beyond its own table, in words (E2, E5)."""

from collections.abc import Collection
from typing import NamedTuple

from blackjack.wording import counted
from bracket.models import Entrant, Match, Round, Session
from bracket.rounds import fates
from core import bulk

NAMES_SHOWN = 12


class Playoff(NamedTuple):
    players: set[int]
    was_dealt: bool


class Picture(NamedTuple):
    """Players are given by their numbers."""

    counting: dict[int, int]  # the match of the best attempt of each who sits at this table
    inside: set[int]  # the leaderboard's cut
    tied: set[int]  # across it, and not yet played off
    playoffs: dict[int, Playoff]


def picture(match: Match) -> Picture:
    round_ = Round.objects.get(pk=match.round_id)
    best = round_.berths.filter(entrant__in=match.berths.values("entrant"), counts=True)
    counting = dict(best.filter(match__finished=True).values_list("entrant__number", "match"))
    if not round_.leaders:
        return Picture(counting, set(), set(), {})
    board = fates.board(round_)
    inside = {one.id for one in board.candidates if one.rank <= round_.leaders} - set(board.tied)
    if round_.status == Round.Status.FINISHED and not round_.is_final:  # A lot may have decided.
        inside = {row[0] for row in bulk.fetch(round_.berths.exclude(goes=""), "entrant__number")}
    dealt = round_.sessions.filter(status=Session.Status.STARTED).values_list("playoff", flat=True)
    playoffs = {
        number: Playoff(set(one.players), number in dealt)
        for number, one in fates.playoffs(round_).items()
    }
    return Picture(counting, inside, set(board.tied), playoffs)


def dropped_playoffs(old: Picture, new: Picture) -> list[Playoff]:
    return [one for number, one in old.playoffs.items() if number not in new.playoffs]


def in_words(round_: Round, old: Picture, new: Picture) -> list[str]:
    lines = [
        f"For {_names(round_, [number])}, the attempt at "
        f"{Match.objects.get(pk=pk).name} now counts."
        for number, pk in sorted(new.counting.items())
        if old.counting.get(number, pk) != pk
    ]
    best = f"the leaderboard’s best {round_.leaders:,}"
    if came := new.inside - old.inside:
        lines.append(f"Now among {best}: {_names(round_, came)}.")
    if left := (old.inside | old.tied) - new.inside - new.tied:
        lines.append(f"Now outside {best}: {_names(round_, left)}.")
    for one in dropped_playoffs(old, new):
        what = "was dealt, and no longer counts" if one.was_dealt else "is dropped"
        lines.append(f"The playoff of {_names(round_, one.players)} {what}.")
    if new.tied and new.tied != old.tied:
        is_over = not round_.matches.filter(finished=False).exists()
        then = "A playoff is needed" + " if that stands" * (not is_over)
        lines.append(f"Now tied across the cut: {_names(round_, new.tied)}. {then}.")
    return lines


def _names(round_: Round, numbers: Collection[int]) -> str:
    first = sorted(numbers)[:NAMES_SHOWN]
    entrants = Entrant.objects.filter(bracket=round_.bracket_id, number__in=first)
    names = ", ".join(entrants.order_by("number").values_list("user__name", flat=True))
    more = len(numbers) - len(first)
    return f"{names} and {counted(more, 'other')}" if more else names

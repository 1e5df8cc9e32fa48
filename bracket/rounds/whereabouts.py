"""Where one entrant must be next, given how they stand."""

from enum import StrEnum
from typing import NamedTuple

from bracket.models import Berth, Draw, Entrant, Round
from bracket.rounds import dealing, leaving
from bracket.rounds.player_standing import NOT_SEATED_YET, STILL_IN, Judge, Standing, Verdict
from tables.models import Table


class State(StrEnum):
    WAITING = "waiting"  # has a seat in a round that is not seated yet
    SEATED = "seated"
    LEFT_TABLE = "left_table"  # out at a table that is still playing
    HOPING = "hoping"  # may yet get a wildcard seat
    LISTED = "listed"  # has a score on a leaderboard that is still open
    OUT = "out"


class Whereabouts(NamedTuple):
    state: State
    berth: Berth | None = None  # their latest
    round: Round | None = None  # the one that they are in, wait for, or hope for
    draw: Draw | None = None

    @property
    def table(self) -> Table | None:
        return self.berth.match.table if self.berth else None

    @property
    def still_in(self) -> bool:
        return self.state in (State.WAITING, State.SEATED, State.HOPING, State.LISTED)


def locate(entrant: Entrant) -> Whereabouts:
    bracket = entrant.bracket
    assert bracket is not None, "Only somebody in a fixed field stands anywhere."
    return given(entrant, Judge(bracket.pk, dealing.of(bracket)).of_entrant(entrant.pk))


def given(entrant: Entrant, verdict: Verdict) -> Whereabouts:
    berth, standing = leaving.latest_berth(entrant), verdict.standing
    is_elsewhere = entrant.disqualified or entrant.withdrawn or standing in NOT_SEATED_YET
    if berth and not berth.match.finished and not is_elsewhere:
        table = berth.match.table
        seated = standing is Standing.PLAYING and (table is None or table.is_open)
        return Whereabouts(State.SEATED if seated else State.LEFT_TABLE, berth, berth.round)
    if standing not in STILL_IN:
        return Whereabouts(State.OUT, berth)
    states = {Standing.HOPING: State.HOPING, Standing.ON_THE_BOARD: State.LISTED}
    state = states.get(standing, State.WAITING)
    return Whereabouts(state, berth, verdict.round, verdict.draw)

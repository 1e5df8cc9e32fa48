"""Where one entrant stands, and where they must be next."""

from enum import StrEnum
from typing import NamedTuple

from bracket.models import Berth, Draw, Entrant, Round
from bracket.rounds import dealing, draws, feeders, leaving, proofs
from tables.models import Table


class State(StrEnum):
    WAITING = "waiting"  # has a seat in a round that is not seated yet
    SEATED = "seated"
    LEFT_TABLE = "left_table"  # out at a table that is still playing
    HOPING = "hoping"  # may yet get a wildcard seat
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
        return self.state in (State.WAITING, State.SEATED, State.HOPING)


def locate(entrant: Entrant) -> Whereabouts:
    bracket = entrant.bracket
    assert bracket is not None, "Only somebody in a fixed field stands anywhere."
    rounds, berth = list(bracket.rounds.all()), leaving.latest_berth(entrant)
    if entrant.disqualified or entrant.withdrawn or not dealing.of(bracket).is_present(entrant):
        return Whereabouts(State.OUT, berth)
    if berth is None:
        return Whereabouts(State.WAITING, round=rounds[0])
    if not berth.match.finished:
        state = State.LEFT_TABLE if _has_left(entrant, berth) else State.SEATED
        return Whereabouts(state, berth, berth.round)
    if earned := feeders.destination(berth, rounds):
        return Whereabouts(State.WAITING, berth, earned)
    return _hope(entrant, berth, rounds) if berth.tickets else Whereabouts(State.OUT, berth)


def _has_left(entrant: Entrant, berth: Berth) -> bool:
    table = berth.match.table
    if berth.out or table is None:
        return bool(berth.out)
    number = table.seats.get(entrant=entrant.number).number
    # Somebody who went broke may still be needed for a tie-break.
    if number is None or number in table.summary["tiebreak"]:
        return False
    return not table.is_open or bool(table.summary["seats"][number - 1]["out"])


def _hope(entrant: Entrant, berth: Berth, rounds: list[Round]) -> Whereabouts:
    for round_ in rounds[berth.round.number :]:
        if (
            round_.is_seated
            or not round_.drawn
            or berth.round not in feeders.feeders(round_, rounds)
        ):
            continue
        draw = draws.standing_draw(round_)
        # The result is theirs to see in the draw itself first.
        if draw is None or not proofs.draw_is_over(draw):
            return Whereabouts(State.HOPING, berth, round_, draw)
        if any(ticket.id == entrant.number for ticket in draws.winners(draw)):
            return Whereabouts(State.WAITING, berth, round_, draw)
    return Whereabouts(State.OUT, berth)

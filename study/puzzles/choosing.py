"""Which decisions are worth analysing, and which of those make a puzzle."""

from collections.abc import Iterable, Iterator
from statistics import median

from blackjack import engine, views
from blackjack.events import Event
from blackjack.table.state import Table
from study.positions import observing
from study.positions.advice import Advice, amount_of, doubt, kind_of, runs
from study.positions.laying import lay
from study.positions.position import Position

LEAST_LEAD = 0.04  # on top of the error
LEAST_CHANCE = 0.15
MOST_GOOD_BETS = 1 / 3  # of all that are allowed


def candidates(format_name: str, steps: Iterable[tuple[Table, list[Event]]]) -> Iterator[Position]:
    """The decisions of a table's deciding hands, each as its player saw it."""
    events: list[Event] = []
    for table, happened in steps:
        events = [*events, *happened] if table.open_hand else []
        turn = engine.decision(table)
        if turn is None or not happened or not _is_plain(table):
            continue
        position = observing.seen_by(turn.seat, format_name, table, events)
        if position.is_deciding and _is_a_question(position, table, turn.seat):
            yield position


def _is_plain(table: Table) -> bool:
    """A position would leave out nothing that mattered."""
    players = table.main.remaining
    if table.tiebreak or not table.main.cuts or len(players) <= table.main.cuts[0]:
        return False
    return len(observing.dealt_in(table)) == len(players) and not any(
        one.absent or one.forfeiting or max(one.secret_bets, one.power_chips) > 1 for one in players
    )


def _is_a_question(position: Position, table: Table, seat: int) -> bool:
    own = views.see_own(table, seat)
    # Against a Secret Bet, the best move rests on a guess at it.
    if "insure" in own["options"] or any(one.secret for one in position.spots):
        return False
    if bet := own["options"].get("bet"):
        return not bet["secret"] and bet["min"] < bet["max"]
    return "hit" in own["options"]


def is_clear(position: Position, advice: Advice) -> bool:
    """One move, or one unbroken range of amounts, leads by far more than the error."""
    mover, moves, best = lay(position).mover, advice["moves"], advice["best"]
    assert mover is not None
    good = [run for run in runs(advice) if run.is_good]
    if len(good) != 1 or moves[0]["chance"] < LEAST_CHANCE:
        return False
    alike = [one["chance"] for one in moves if kind_of(one["move"]) == kind_of(best)]
    option = mover["options"][best.split()[0]]
    if amount_of(best) and len(alike) <= (option["max"] - option["min"]) / option["step"]:
        return False  # Some amounts were not priced, so an answer could be misjudged.
    if best.startswith("bet"):
        if len(good[0].moves) > MOST_GOOD_BETS * len(alike):
            return False
        rival = median(alike)
    elif _is_obvious(position, best):
        return False
    else:
        rival = max(one["chance"] for one in moves if kind_of(one["move"]) != kind_of(best))
    return moves[0]["chance"] - rival >= LEAST_LEAD + doubt(advice)


def _is_obvious(position: Position, best: str) -> bool:
    """Nobody needs to be told to hit a hand that cannot bust, or to stand on 17."""
    hand = lay(position).table.hand
    assert hand is not None
    points = hand.holding.points
    return (best == "hit" and points <= 11) or (best == "stand" and points >= 17)

"""Elimination hands and Knockout Cards take the lowest stack (T2 to T4)."""

from blackjack.events import Log
from blackjack.table import tiebreak
from blackjack.table.ranking import Rank, lowest_stacks
from blackjack.table.state import Exit, Removal, Table


def claim(table: Table, *, someone_went_broke: bool) -> Table:
    """List the removals that the ordinary hand just settled calls for."""
    if not table.main.cuts:
        return table
    removals = []
    if table.main.hand_number in table.rules.elimination_hands and not someone_went_broke:
        removals.append(Removal(Exit.ELIMINATED, unless_left=len(table.main.players)))
    removals += [
        Removal(Exit.KNOCKED_OUT, unless_left=ordinal)
        for ordinal in range(table.knockouts_spent + 1, table.knockouts_shown + 1)
    ]
    return table._replace(removals=tuple(removals), knockouts_spent=table.knockouts_shown)


def carry_out(table: Table, log: Log) -> Table:
    """Work through the removals, stopping at one that needs a tie-break."""
    while table.removals:
        main, removal = table.main, table.removals[0]
        remaining = len(main.remaining)
        if main.finished or len(main.players) - remaining >= removal.unless_left:
            log.note("spared", reason=removal.reason)
        else:
            lowest = lowest_stacks(main)
            if len(lowest) > 1:
                tie = Rank(remaining - len(lowest) + 1, lowest, cuts=(len(lowest) - 1,))
                # Somebody else who leaves during the tie-break left too late to spare anyone.
                certain = removal._replace(unless_left=len(main.players))
                table = table._replace(removals=(certain, *table.removals[1:]))
                return tiebreak.start(table, tie, log, for_lowest=True)
            log.note("out", lowest[0].seat, reason=removal.reason)
            main = main.without({lowest[0].seat: removal.reason})
        table = table._replace(main=main, removals=table.removals[1:])
    return table


def next_elimination_hand(table: Table) -> int | None:
    """The hand in play counts until it is settled."""
    in_play = table.open_hand is not None and table.tiebreak is None
    first = table.main.hand_number + (0 if in_play else 1)
    for hand in table.rules.elimination_hands if table.main.cuts else ():
        if first <= hand < table.rules.hands and not table.over:
            return hand
    return None

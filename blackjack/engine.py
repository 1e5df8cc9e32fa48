"""The way in: open a table, apply commands to it, and ask whose decision is next."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.chips import Halves
from blackjack.commands import Command, Forfeit, RefusedError, StartHand
from blackjack.events import Event, Log
from blackjack.hand import play
from blackjack.hand.state import Phase
from blackjack.rules import Rules
from blackjack.shoe import Shoe
from blackjack.table import between_hands
from blackjack.table.state import Contest, Player, Table


class Decision(NamedTuple):
    seat: int
    phase: Phase
    holding: int
    seconds: int  # the whole clock, not what is left of it


def open_table(
    rules: Rules,
    stacks: Sequence[Halves],
    shoe: Shoe,
    *,
    cuts: Sequence[int] = (1,),
    button: int = 1,
    first_hand: int = 1,
    extra_power_chips: Sequence[int] = (),
) -> Table:
    """A table that waits for its first hand, or is over at once if it is a bye.

    `extra_power_chips` are those that each seat has bought (E15), if any has.
    """
    seats = zip(stacks, extra_power_chips or [0] * len(stacks), strict=True)
    players = tuple(
        Player(seat, stack, rules.secret_bets, rules.power_chips + extra, came=first_hand > 1)
        for seat, (stack, extra) in enumerate(seats, start=1)
    )
    main = Contest(players, tuple(sorted(set(cuts))), first_hand - 1, rules.hands, button)
    return between_hands.move_on(Table(rules, main, shoe), Log())


def apply(table: Table, command: Command) -> tuple[Table, list[Event]]:
    """The table after the command, and what happened. Raises RefusedError if it is not allowed."""
    if table.over:
        raise RefusedError("table_over", "This table has ended.")
    log = Log()
    hand = table.open_hand
    if isinstance(command, Forfeit):
        return _forfeit(table, command.seat, log), log
    if isinstance(command, StartHand):
        if hand:
            raise RefusedError("hand_in_play", "A hand is already in play.")
        started = between_hands.start_hand(table, command.absent, log)
        if started.hand is table.hand:  # Absences ended the table, so nothing was dealt.
            return started, log
        table = started
    elif hand:
        table = table._replace(hand=play.play(hand, command, log))
    else:
        raise RefusedError("out_of_turn", "The next hand has not started.")
    if table.hand and table.hand.phase is Phase.SETTLED:
        table = between_hands.finish_hand(table, table.hand, log)
    return table, log


def decision(table: Table) -> Decision | None:
    """None between hands, and once the table has ended."""
    hand = table.open_hand
    if hand is None:
        return None
    rules = table.rules
    long = table.tiebreak is not None or table.main.hand_number in rules.long_hands
    seconds = rules.long_seconds if long else rules.seconds
    return Decision(hand.box.seat, hand.phase, hand.active, seconds)


def is_playing(table: Table, seat: int) -> bool:
    """Whether the seat still has a stake: it is in, or is playing off a tie after going broke."""
    entrants = (table.main.player(seat), table.contest.player(seat))
    return not table.over and any(player and player.out is None for player in entrants)


def _forfeit(table: Table, seat: int, log: Log) -> Table:
    """Whoever runs the table sends the timeouts that finish the hand for the seat (T12)."""
    if not is_playing(table, seat) or table.main.players[seat - 1].forfeiting:
        raise RefusedError("already_out", "That seat has already left the table.")
    log.note("forfeit", seat)
    leaving = table.main.players[seat - 1]._replace(forfeiting=True)
    return table._replace(main=table.main.with_players([leaving]))

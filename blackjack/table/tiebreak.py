"""A small table of its own for the tied players (T9)."""

from blackjack.chips import halves
from blackjack.events import Log
from blackjack.table.ranking import Rank, ranking
from blackjack.table.state import Contest, Exit, Player, Table, Tiebreak

FRESH_STACK_BETS = 20


def start(table: Table, tie: Rank, log: Log, *, for_lowest: bool) -> Table:
    rules, first = table.rules_in_force, tie.players[0]
    repeat = bool(first.tiebreak_places)
    stack, hands = halves(FRESH_STACK_BETS * rules.min_bet), len(tie.players)
    if rules.tiebreak == "extra_hands":
        tied_stack = first.tiebreak_chips if repeat else first.chips
        stack = tied_stack if tied_stack >= halves(rules.min_bet) else stack
        hands = 1 if repeat else hands
    seats = [player.seat for player in tie.players]
    last_button = table.tiebreak_button if repeat else table.main.button
    contest = Contest(
        players=tuple(Player(seat, stack) for seat in seats),
        cuts=tie.cuts,
        hand_number=0,
        last_hand=hands,
        button=next((seat for seat in seats if seat > last_button), seats[0]),
    )
    log.note(
        "tiebreak", seats=seats, for_lowest=for_lowest, place=tie.place, hands=hands, repeat=repeat
    )
    return table._replace(tiebreak=Tiebreak(contest, for_lowest, tie.place, repeat))


def conclude(table: Table, finished: Tiebreak, log: Log) -> Table:
    """Hand the order back to the table. Whoever is still tied is found there again."""
    ranks = ranking(finished.contest)
    changed = []
    for rank in ranks:
        for entrant in rank.players:
            player = table.main.players[entrant.seat - 1]
            places = (*player.tiebreak_places, rank.place)
            changed.append(player._replace(tiebreak_places=places, tiebreak_chips=entrant.chips))
    log.note("tiebreak_over", order=[[player.seat for player in rank.players] for rank in ranks])
    removals = table.removals
    if finished.for_lowest and any(player.out is Exit.DISQUALIFIED for player in changed):
        removals = removals[1:]  # Giving up lost the tie-break, so nobody else has to go.
    return table._replace(
        main=table.main.with_players(changed),
        tiebreak=None,
        tiebreak_button=finished.contest.button,
        removals=removals,
    )

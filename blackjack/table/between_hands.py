"""What a table does as a hand starts, and once it is settled."""

from blackjack.chips import as_number, halves
from blackjack.events import Log
from blackjack.hand import play
from blackjack.hand.state import Box, Hand
from blackjack.table import attendance, removals, tiebreak
from blackjack.table.ranking import ranking
from blackjack.table.state import Contest, Exit, Table


def start_hand(table: Table, absent: frozenset[int], log: Log) -> Table:
    table = table._replace(main=attendance.call_roll(table.main, absent))
    if table.tiebreak is None:
        table = _dismiss(table, attendance.gone_too_long(table.main), log)
        if table.main.finished:
            return move_on(_dismiss(table, _forfeiting(table), log), log)
        fresh = [
            attendance.count_missed_hand(player)._replace(tiebreak_places=())
            for player in table.main.remaining
        ]
        table = table._replace(main=table.main.with_players(fresh))
    table = table.with_contest(_turn_to_next_hand(table.contest))
    contest = table.contest
    log.note(
        "hand_started",
        number=table.main.hand_number,
        tiebreak=table.tiebreak is not None,
        button=contest.button,
    )
    shoe = table.shoe.for_next_hand()
    if table.shoe.cut_card_shown:
        log.note("new_shoe")
    boxes = [
        Box(
            player.seat, player.chips, player.seat in absent, player.secret_bets, player.power_chips
        )
        for player in contest.clockwise_from(contest.button)
        if table.tiebreak or not attendance.is_late(table.rules, player)
    ]
    return table._replace(hand=play.begin(table.rules_in_force, shoe, boxes, log))


def _turn_to_next_hand(contest: Contest) -> Contest:
    button = contest.clockwise_from(contest.button + contest.started)[0].seat
    contest = contest.with_players(
        [player._replace(chips_before=player.chips) for player in contest.remaining]
    )
    return contest._replace(button=button, hand_number=contest.hand_number + 1, started=True)


def finish_hand(table: Table, hand: Hand, log: Log) -> Table:
    knockouts = table.knockouts_shown + hand.knockouts
    table = table._replace(shoe=hand.shoe, knockouts_shown=knockouts)
    contest = _paid(table.contest, hand)
    if table.tiebreak is None:
        contest = attendance.charge_late_players(table.rules, contest, log)
    table = table.with_contest(contest)
    stacks = {player.seat: as_number(player.chips) for player in contest.remaining}
    chips = [stacks.get(player.seat) for player in table.main.players]
    log.note(
        "hand_settled",
        number=table.main.hand_number,
        tiebreak=table.tiebreak is not None,
        chips=chips,
    )
    minimum = halves(
        hand.rules.min_bet if table.tiebreak else table.rules.least_to_stay(contest.hand_number)
    )
    leavers = {player.seat: Exit.BROKE for player in contest.remaining if player.chips < minimum}
    forfeiting = _forfeiting(table)
    if table.tiebreak:
        table = table.with_contest(contest.without(leavers | forfeiting))
        return move_on(_dismiss(table, forfeiting, log), log)
    leavers |= attendance.never_came(table.rules, contest) | forfeiting
    table = _dismiss(table, leavers, log)
    if contest.hand_number in table.rules.count_after and not table.main.finished:
        log.note("count", number=contest.hand_number, chips=chips)
    return move_on(removals.claim(table, someone_went_broke=Exit.BROKE in leavers.values()), log)


def _paid(contest: Contest, hand: Hand) -> Contest:
    boxes = {box.seat: box for box in hand.boxes}
    return contest.with_players(
        [
            player._replace(
                chips=box.stack + box.net, secret_bets=box.secret_bets, power_chips=box.power_chips
            )
            for player in contest.players
            if (box := boxes.get(player.seat))
        ]
    )


def move_on(table: Table, log: Log) -> Table:
    """Go on until the table needs another hand, or has ended."""
    if table.tiebreak:
        if not table.tiebreak.contest.finished:
            return table
        table = tiebreak.conclude(table, table.tiebreak, log)
    table = removals.carry_out(table, log)
    if table.tiebreak or not table.main.finished:
        return table
    ranks = ranking(table.main)
    for rank in ranks:
        if rank.cuts:
            return tiebreak.start(table, rank, log, for_lowest=False)
    by_seat = sorted((player.seat, rank.place) for rank in ranks for player in rank.players)
    places = tuple(place for _, place in by_seat)
    log.note("table_over", places=list(places))
    return table._replace(places=places)


def _forfeiting(table: Table) -> dict[int, Exit]:
    return {player.seat: Exit.DISQUALIFIED for player in table.main.players if player.forfeiting}


def _dismiss(table: Table, leavers: dict[int, Exit], log: Log) -> Table:
    for seat, reason in sorted(leavers.items()):
        log.note("out", seat, reason=reason)
    return table._replace(main=table.main.without(leavers)) if leavers else table

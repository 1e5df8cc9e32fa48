"""Storing counts and results from tables with a real dealer.

Whoever stores one holds the event's lock, and has read the match under it.
"""

from collections.abc import Sequence

from blackjack.chips import as_text, halves
from blackjack.table.state import Exit
from blackjack.wording import counted
from bracket.in_person import scoring
from bracket.in_person.scoring import SeatScore, Tie
from bracket.models import Berth, Match, Round
from bracket.rounds import dealing, fates, results, sessions
from core.errors import NotAllowedError

ONLY_BY_ORDER = "Only the director can disqualify a player, by an order with a reason."


_ON_A_SHEET = ["place", "out", "half_chips", "came", "left_after", "tiebreak_place"]


class OvertakenError(NotAllowedError):
    """Somebody else has saved this table since the sheet was opened."""


class ImpossibleStackError(NotAllowedError):
    """It can be posted all the same, once somebody has confirmed it."""


class TieError(NotAllowedError):
    def __init__(self, ties: list[Tie]) -> None:
        seats = " and ".join(map(str, ties[0].seats))
        super().__init__(f"Seats {seats} tie across a cut. {ties[0].instructions}")
        self.ties = ties


def lines_of(berths: Sequence[Berth]) -> list[SeatScore]:
    return [
        SeatScore(one.seat or 0, one.half_chips or 0, one.out, one.left_after, one.tiebreak_place)
        for one in berths
    ]


def placing(match: Match, lines: Sequence[SeatScore]) -> scoring.Placing:
    rules = match.table_rules
    _check_sheet(match, lines, rules.hands)
    return scoring.place(_marked(match, lines, None), rules, match.cuts)


def is_barred(match: Match, berth: Berth) -> bool:
    """Disqualified at this table. A later disqualification leaves an earlier result as it was."""
    return berth.entrant.disqualified and (not match.finished or berth.out == Exit.DISQUALIFIED)


def is_disqualified(match: Match, berth: Berth) -> bool:
    """By the director, or on a sheet stored when scorekeepers could still do that."""
    return is_barred(match, berth) or berth.out == Exit.DISQUALIFIED


def newly_disqualified(match: Match, lines: Sequence[SeatScore]) -> list[Berth]:
    marked = {line.seat for line in lines if line.out == Exit.DISQUALIFIED}
    berths = results.berths_of(match)
    return [one for one in berths if one.seat in marked and not is_disqualified(match, one)]


def impossible_stacks(
    match: Match, lines: Sequence[SeatScore], after_hand: int | None = None
) -> list[str]:
    """A sentence for each stack that the rules could not have grown, unless it already stands."""
    rules, doubts = match.table_rules, []
    by_seat = {line.seat: line for line in lines}
    for berth in results.berths_of(match):
        line = by_seat.get(berth.seat or 0)
        if line is None or (match.finished and line.half_chips == berth.half_chips):
            continue
        hand = (line.out and line.left_after) or after_hand or rules.hands
        most = scoring.largest_stack(halves(berth.chips), rules, hand)
        if line.half_chips > most:
            doubts.append(
                f"Seat {line.seat} has {as_text(line.half_chips)}, but {berth.chips:,} chips "
                f"can grow to {as_text(most)} at most by hand {hand}."
            )
    return doubts


def check_not_overtaken(match: Match, version: int, *, correcting: bool = False) -> None:
    if match.finished and not correcting:
        raise OvertakenError("This table’s result is already in. A director can correct it.")
    if version != match.version:
        raise OvertakenError("Somebody else has saved this table since you opened it.")


def is_bye(match: Match, berths: Sequence[Berth]) -> bool:
    """No more players are left at the table than go on from it (B8)."""
    return sum(not berth.forfeited for berth in berths) <= min(match.cuts, default=0)


def already_has(match: Match, lines: Sequence[SeatScore], after_hand: int | None) -> bool:
    """Whether just this count, or without a hand just this result, is the one stored."""
    if match.finished != (after_hand is None) or after_hand not in (None, match.counted_after):
        return False
    return _marked(match, lines, after_hand) == lines_of(results.berths_of(match))


def _marked(match: Match, lines: Sequence[SeatScore], after_hand: int | None) -> list[SeatScore]:
    """A count, or without a hand a result, as it is stored."""
    if after_hand:
        return scoring.with_broke_marked(lines, match.table_rules, after_hand)
    return scoring.with_result_marked(lines, match.table_rules, match.cuts)


def _check_sheet(match: Match, lines: Sequence[SeatScore], hand: int) -> None:
    rules = match.table_rules
    if hand > rules.hands:
        raise NotAllowedError(f"This round has only {counted(rules.hands, 'hand')}.")
    for line in lines:
        if line.out and (line.left_after or 0) > hand:
            raise NotAllowedError(f"Seat {line.seat} cannot have left later than hand {hand}.")
        least = rules.least_to_stay(line.left_after or hand)
        if line.out == Exit.BROKE and line.half_chips >= halves(least):
            raise NotAllowedError(
                f"Seat {line.seat} is marked as broke, but has enough for the minimum bet."
            )


def _check_still_theirs(match: Match, berth: Berth, line: SeatScore) -> None:
    """A result for an attempt that was moved or refunded would be one that nobody paid for."""
    is_vacated = berth.attempt is None and not match.is_playoff
    if is_vacated and line.out not in (Exit.NO_SHOW, Exit.DISQUALIFIED):
        raise NotAllowedError(
            f"{berth.entrant.user} missed this table, and has since had another seat or a refund. "
            f"Leave seat {line.seat} as a no-show."
        )


def _fill_in(
    match: Match, version: int, lines: Sequence[SeatScore], hand: int | None
) -> list[Berth]:
    if not dealing.of(match.round.bracket).uses_score_sheets:
        raise NotAllowedError("An online table's result comes from its own log.")
    check_not_overtaken(match, version, correcting=True)
    match.version += 1
    match.save(update_fields=["version"])
    if match.round.status == Round.Status.NEXT and not match.finished:
        raise NotAllowedError("This round waits for its new draw, which may change the table.")
    if match.round.status == Round.Status.SEATING or not match.session.is_seated:
        raise NotAllowedError("This round is still being seated. Try again in a moment.")
    _check_sheet(match, lines, hand or match.table_rules.hands)
    if newly_disqualified(match, lines):
        raise NotAllowedError(ONLY_BY_ORDER)
    berths = results.berths_of(match)
    by_seat = {line.seat: line for line in _marked(match, lines, hand)}
    if len(lines) != len(berths) or by_seat.keys() != {berth.seat for berth in berths}:
        raise NotAllowedError("The sheet must have one line for each seat of this table.")
    for berth in berths:
        line = by_seat[berth.seat or 0]
        _check_still_theirs(match, berth, line)
        berth.half_chips, berth.tiebreak_place = line.half_chips, line.tiebreak_place
        berth.out = Exit.DISQUALIFIED if is_barred(match, berth) else line.out
        berth.left_after = line.left_after
        berth.came = berth.out != Exit.NO_SHOW
    sessions.mark_started(match.session)
    return berths


def record_count(match: Match, version: int, lines: Sequence[SeatScore], hand: int) -> None:
    """Store the stacks as counted after this hand, while the table plays on (T6)."""
    check_not_overtaken(match, version)
    if hand < (match.counted_after or 0):
        raise NotAllowedError(
            f"The count after hand {match.counted_after} is already in. "
            f"One after hand {hand} cannot replace it."
        )
    berths = _fill_in(match, version, lines, hand)
    Berth.objects.bulk_update(berths, _ON_A_SHEET)
    match.counted_after = hand
    match.save(update_fields=["counted_after"])


def record_result(match: Match, version: int, lines: Sequence[SeatScore]) -> None:
    """Raises TieError while a tie across a cut has not been played off."""
    berths = _fill_in(match, version, lines, None)
    places, ties = placing(match, lines_of(berths))
    if ties:
        raise TieError(ties)
    for berth in berths:
        berth.place = places[berth.seat or 0]
    Berth.objects.bulk_update(berths, _ON_A_SHEET)
    match.finished = True
    match.save(update_fields=["finished"])
    fates.refresh(match.round, [match.pk])

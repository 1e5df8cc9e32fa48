"""Entering and correcting the counts and results of in-person tables."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal

from accounts.models import User
from blackjack.chips import as_text
from blackjack.table.state import Exit
from bracket.in_person import corrections, going_broke, sheets
from bracket.in_person.scoring import SeatScore
from bracket.models import Berth, Match
from bracket.rounds import results
from core.errors import NotAllowedError
from tournaments.entries import attempts
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing
from tournaments.running import (
    board_changes,
    chores,
    dropping,
    endings,
    planning,
    previews,
    seat_changes,
)
from tournaments.running.locking import changing
from tournaments.running.orders import giving
from tournaments.staff import log, roles


class Correction(NamedTuple):
    effect: list[str]
    reopens: bool
    questions: Sequence[seat_changes.Question] = ()


def find_match(event: Event, match_id: int) -> Match:
    match = (
        Match.objects.filter(round__bracket=event.bracket, pk=match_id)
        .select_related("round__bracket")
        .first()
    )
    if match is None:
        raise NotAllowedError("That table is no longer part of this event.")
    return match


def _describe(match: Match) -> str:
    seats = (
        f"seat {berth.seat}: {as_text(berth.half_chips or 0)}"
        + (f" ({berth.out.replace('_', ' ')})" if berth.out else "")
        + (f", place {berth.place}" if berth.place else "")
        for berth in match.berths.order_by("seat")
    )
    return f"{match}. {'; '.join(seats)}"


def enter(
    event_id: int,
    match_id: int,
    version: int,
    lines: Sequence[SeatScore],
    by: User,
    *,
    after_hand: int | None = None,
    despite_impossible_stacks: bool = False,
    reason: str = "",
) -> None:
    """A count after that hand; or, without one, the final stacks.

    A director's sheet may disqualify players, which gives that order with this `reason`.
    """
    with changing(event_id) as event:
        match = find_match(event, match_id)
        sheets.check_not_overtaken(match, version)
        if event.status != Event.Status.RUNNING:
            raise NotAllowedError("This event is not being played.")
        chores.check_done(event, Event.Chore.PAYOUT)
        if (
            match.round.is_final
            and not match.round.leaders
            and all(line.out == Exit.NO_SHOW for line in lines)
        ):
            # It would refund the whole event at once, which no correction can undo.
            raise NotAllowedError("If no finalist has come, the director cancels the event.")
        doubts = sheets.impossible_stacks(match, lines, after_hand)
        if doubts and not despite_impossible_stacks:
            raise sheets.ImpossibleStackError(" ".join(doubts))
        if after_hand:
            _check_nobody_plays_twice(match, lines)
        for berth in sheets.newly_disqualified(match, lines):
            if not (by.has_perm(roles.DIRECT) and reason):
                raise NotAllowedError(sheets.ONLY_BY_ORDER)
            entry = event.entries.get(entrant=berth.entrant)
            giving.give("disqualify", event.pk, by, {"reason": reason}, entry_id=entry.pk)
        if after_hand is None:
            sheets.record_result(match, version, lines)
            attempts.refund_needless(event, by)
        else:
            sheets.record_count(match, version, lines, after_hand)
        action = (
            "Entered a result"
            if after_hand is None
            else f"Entered the count after hand {after_hand}"
        )
        confirmed = f". Confirmed: {' '.join(doubts)}" if doubts else ""
        log.record(event, by, action, detail=_describe(match) + confirmed)


def _check_nobody_plays_twice(match: Match, lines: Sequence[SeatScore]) -> None:
    """A count can put a player back in, but not one who has since taken up another attempt."""
    if not match.round.is_sold or match.is_playoff:
        return
    still_in = {line.seat for line in lines if not line.out and line.half_chips}
    for berth in results.berths_of(match):
        if berth.out and berth.seat in still_in and berth.attempt != berth.entrant.attempts:
            raise NotAllowedError(
                f"{berth.entrant.user} was out here, and has since had another seat or a refund. "
                "Leave them out, or ask the director to refund the new attempt."
            )


def mark_broke(event_id: int, match_id: int, berth_id: int, hand: int, by: User) -> Berth:
    with changing(event_id) as event:
        match = find_match(event, match_id)
        if not (event.reentry and event.on_sale):
            raise NotAllowedError("Sales have ended. Mark them out with the table’s stacks.")
        berth = going_broke.mark(match, berth_id, hand)
        detail = f"{match}. seat {berth.seat}, after hand {hand}"
        log.record(event, by, "Marked as broke", player=berth.entrant.user, detail=detail)
    return berth


def preview_correction(
    event: Event, match_id: int, version: int, lines: Sequence[SeatScore], by: User
) -> Correction:
    with previews.trial(event) as copy:
        return _correct(copy, find_match(copy, match_id), version, lines, "Preview", by)


def correct(
    event_id: int,
    match_id: int,
    version: int,
    lines: Sequence[SeatScore],
    by: User,
    *,
    reason: str,
    agreed: Correction,
    answers: Mapping[str, Any] | None = None,
) -> None:
    """`agreed` is the preview that the director confirmed, and `answers` are to its questions."""
    recalled = seat_changes.to_take_back(agreed.questions, answers or {})
    with changing(event_id) as event:
        match = find_match(event, match_id)
        was = _describe(match)
        done = _correct(event, match, version, lines, log.clean_reason(reason), by)
        if done != agreed:
            raise NotAllowedError("The event has moved on. Look at the changes again.")
        action = "Corrected a result and reopened play" if done.reopens else "Corrected a result"
        log.record(event, by, action, detail=f"Was: {was}. Now: {_describe(match)}", reason=reason)
        seat_changes.take_back(event, recalled, by, reason.strip())


def _correct(
    event: Event, match: Match, version: int, lines: Sequence[SeatScore], reason: str, by: User
) -> Correction:
    if event.status == Event.Status.CANCELLED or not match.finished:
        raise NotAllowedError("That table has no result to correct.")
    chores.check_done(event, Event.Chore.SEATING, Event.Chore.PAYOUT)
    if not match.round.is_final:
        dropping.withdraw_the_barred(event)
    old_results, old_seats = results.berths_of(match), _later_seats(match)
    doubts = sheets.impossible_stacks(match, lines)
    old_board, dealt_at = board_changes.picture(match), _seats_of_the_deal(event)
    done = corrections.correct(match, version, lines, reason, partial(add_ons.purchases, event))
    voided, reopened = done.voided_draws, done.reopened
    if not match.round.is_final:  # A wiped round gives back whoever had a substitute in it.
        dropping.withdraw_the_barred(event)
    refunded = attempts.refund_needless(event, by)
    effect = _result_changes(old_results, results.berths_of(match))
    if not effect:
        raise NotAllowedError("That is the result as it stands.")
    new_board = board_changes.picture(match)
    effect += board_changes.in_words(match.round, old_board, new_board)
    effect += map(_refund_in_words, refunded)
    if refunded:
        planning.follow_sales(event)
    effect += _seat_changes(old_seats, _later_seats(match))
    effect += [
        f"The draw for the {one} is voided. It stays public with your reason, and is held anew."
        for one in voided
    ]
    if done.needs_playoff:
        later = match.round.bracket.rounds.filter(number__gt=match.round.number)
        effect += [
            f"The {one} is wiped, and is seated again after the playoff."
            for one in later.filter(pk__in={seat[0] for seat in old_seats.values()})
        ]
    elif reopened:
        effect.append(
            f"The {reopened[0]} is reopened: each table whose players change is played again."
        )
        effect += [
            f"The {one} is wiped, and will be seated and played again." for one in reopened[1:]
        ]
    if dealt_at != _seats_of_the_deal(event):
        event.to_play_for = None
        event.entries.exclude(dealt=None).update(dealt=None)
        effect.append("The deal is void, since its table has changed. The prize list holds.")
    with previews.prize_changes(event, effect) as questions:
        if event.has_ended and (reopened or voided or done.needs_playoff):
            endings.reopen(event, f"Corrected result of {event.name}", by)
        endings.settle_again(event, by)
    dropped = board_changes.dropped_playoffs(old_board, new_board)
    reopens = bool(reopened) or any(one.was_dealt for one in dropped)
    return Correction([f"Count again. {doubt}" for doubt in doubts] + effect, reopens, questions)


def _seats_of_the_deal(event: Event) -> set[tuple[int, int]]:
    """Those of the final, if a deal was made there."""
    if event.to_play_for is None:
        return set()
    berths = Berth.objects.filter(round__bracket=event.bracket_id, round__is_final=True)
    return set(berths.values_list("pk", "entrant"))


def _refund_in_words(entry: Entry) -> str:
    cash = " Cash is owed until the desk hands it back." * (owing.booked_for(entry).cash > 0)
    return f"{entry.user} now goes on, so the re-entry that waits is refunded.{cash}"


def _standing(berth: Berth) -> str:
    out = f", {berth.out.replace('_', ' ')}" if berth.out else ""
    goes = (
        f" ({berth.get_goes_display().lower()})" if berth.goes and not berth.round.is_final else ""
    )
    return f"{ordinal(berth.place)} with {as_text(berth.half_chips or 0)}{out}{goes}"


def _result_changes(old: list[Berth], new: list[Berth]) -> list[str]:
    return [
        f"{was.entrant.user}: was {_standing(was)}, now {_standing(now)}."
        for was, now in zip(old, new, strict=True)
        if _standing(was) != _standing(now)
    ]


def _later_seats(match: Match) -> dict[int, tuple[int, str, str]]:
    """Each berth's round, player and seat."""
    later = Berth.objects.filter(
        round__bracket=match.round.bracket_id, round__number__gt=match.round.number
    )
    return {
        one.pk: (one.round_id, one.entrant.user.name, f"seat {one.seat} at {one.match}")
        for one in later.select_related("entrant__user", "match__round").order_by("pk")
    }


def _seat_changes(
    old: dict[int, tuple[int, str, str]], new: dict[int, tuple[int, str, str]]
) -> list[str]:
    kept_rounds = {round_id for round_id, _, _ in new.values()}
    left = [old[pk] for pk in old if pk not in new and old[pk][0] in kept_rounds]
    return [f"{name} leaves {seat}." for _, name, seat in left] + [
        f"{name} takes {seat}." for pk, (_, name, seat) in new.items() if pk not in old
    ]

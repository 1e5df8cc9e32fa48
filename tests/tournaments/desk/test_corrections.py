from io import StringIO

import pytest
from django.core.management import call_command

from bracket.models import Berth, Draw, Match
from core.errors import NotAllowedError
from tests.support.desk import (
    by_seat,
    desk_url,
    end_break,
    give_order,
    match_of,
    play_round,
    room_event,
)
from tournaments.money import report
from tournaments.running import lifecycle, scorekeeping
from wallet import ledger
from wallet.models import Transaction


def preview(event, match, by, *order):
    match.refresh_from_db()
    return scorekeeping.preview_correction(
        event, match.pk, match.version, by_seat(match, *order), by
    )


def correct(event, match, by, *order):
    agreed = preview(event, match, by, *order)
    sheet = (match.pk, match.version, by_seat(match, *order), by)
    scorekeeping.correct(event.pk, *sheet, reason="Miscounted", agreed=agreed)
    event.refresh_from_db()
    return agreed


def seating(event, round_number):
    berths = Berth.objects.filter(round__bracket=event.bracket, round__number=round_number)
    return {(one.match.number, one.seat): one.entrant.user for one in berths}


def at(match, seat):
    return match.berths.get(seat=seat).entrant.user


def prize(user):
    return ledger.wallet_balance(user)


def assert_audit_passes():
    call_command("audit", stdout=(out := StringIO()))
    assert out.getvalue().startswith("All agree")


def test_a_preview_changes_nothing(director, clock):
    event = room_event(director, 23)
    play_round(event, clock, director)
    before, match = seating(event, 2), match_of(event, 1)
    effect = preview(event, match, director, 2).effect
    assert any(f"{at(match, 2)} takes seat" in line for line in effect)
    assert seating(event, 2) == before
    assert match.berths.get(seat=1).place == 1


def test_before_anything_later_has_started_only_those_affected_move(director, clock):
    event = room_event(director, 23)
    play_round(event, clock, director)
    before, match = seating(event, 2), match_of(event, 1)
    assert not correct(event, match, director, 2).reopens
    swapped = {at(match, 1): at(match, 2)}
    assert seating(event, 2) == {seat: swapped.get(user, user) for seat, user in before.items()}
    play_round(event, clock, director)
    assert event.status == "finished"
    assert_audit_passes()


def test_a_paid_prize_is_corrected_by_reversal(director, clock):
    event = room_event(director, 6)
    play_round(event, clock, director)
    final = match_of(event, 1)
    assert [prize(at(final, seat)) for seat in (1, 2, 3)] == [39_00, 21_00, 0]
    correct(event, final, director, 3, 2)
    assert [prize(at(final, seat)) for seat in (1, 2, 3)] == [0, 21_00, 39_00]
    assert Transaction.objects.filter(kind="reversal").count() == 1
    assert event.acts.first().reason == "Miscounted"
    correct(event, final, director, 1, 2)
    assert [prize(at(final, seat)) for seat in (1, 2, 3)] == [39_00, 21_00, 0]
    assert_audit_passes()


def test_a_prize_that_has_been_spent_blocks_the_correction_and_says_why(director, clock):
    event = room_event(director, 6)
    play_round(event, clock, director)
    final = match_of(event, 1)
    legs = [(ledger.player_account(at(final, 1)), -1), (ledger.outside_account(), 1)]
    ledger.post("spent", ledger.Kind.WITHDRAWAL, "Cash", legs)
    with pytest.raises(NotAllowedError, match="no longer has the prize"):
        preview(event, final, director, 3)


def test_reopening_takes_the_prizes_back_and_replays_what_depends_on_it(director, clock):
    event = room_event(director, 23, guarantee=500_00)
    for _ in range(2):
        play_round(event, clock, director)
    winner = at(match_of(event, 2), 1)
    assert correct(event, match_of(event, 1), director, 2).reopens
    assert (event.status, prize(winner), match_of(event, 2).finished) == ("running", 0, False)
    assert_audit_passes()
    play_round(event, clock, director)
    assert sum(event.entries.values_list("prize", flat=True)) == 500_00
    assert_audit_passes()


def test_lower_places_can_be_corrected_without_reopening(director, clock):
    event = room_event(director, 23)
    for _ in range(2):
        play_round(event, clock, director)
    match = match_of(event, 1)
    assert not correct(event, match, director, 1, 3).reopens
    assert event.entries.get(user=at(match, 3)).place == 5
    assert_audit_passes()


def test_a_draw_on_wrong_tickets_is_voided_in_public_and_held_anew(director, clock):
    event = room_event(director, 40, format="series")
    play_round(event, clock, director)
    before, held = seating(event, 2), Draw.objects.get(held_at__isnull=False)
    correct(event, match_of(event, 1), director, 1, 2, 5)
    held.refresh_from_db()
    fresh = held.round.draws.get(void_reason="")
    assert (held.void_reason, len(held.winners.rows), fresh.held_at) == ("Miscounted", 2, None)
    assert fresh.seed != held.seed
    end_break(event, clock)
    after = seating(event, 2)
    assert after.keys() == before.keys()
    assert sum(after[seat] != before[seat] for seat in before) <= 2
    for _ in range(3):
        play_round(event, clock, director)
    assert event.status == "finished"
    assert_audit_passes()


@pytest.mark.slow
@pytest.mark.parametrize("rounds_played", [1, 2, 3, 4])
@pytest.mark.parametrize("order", [(2, 1), (3, 2), (5, 4, 3, 2)])
def test_a_series_still_ends_soundly_after_any_correction(director, clock, rounds_played, order):
    event = room_event(director, 25, format="series")
    for _ in range(rounds_played):
        play_round(event, clock, director)
    correct(event, match_of(event, 1), director, *order)
    if event.bracket.rounds.filter(status="next").exists():
        end_break(event, clock)
    for _ in range(4):
        if not event.has_ended:
            play_round(event, clock, director)
    assert event.status == "finished"
    assert not event.entries.filter(place=None).exists()
    assert_audit_passes()


def disqualify(client, event, user):
    give_order(client, event, "disqualify", f"?entry={event.entries.get(user=user).pk}")


def test_a_later_disqualification_does_not_spread_to_a_corrected_table(client, director, clock):
    event = room_event(director, 12)
    play_round(event, clock, director)
    match, before = match_of(event, 1), seating(event, 2)
    disqualify(client, event, at(match, 1))
    agreed = correct(event, match, director, 1, 2, 3, 4, 6)
    assert len(agreed.effect) == 2
    assert seating(event, 2) == before
    assert_audit_passes()


def test_a_disqualified_player_gives_up_a_seat_that_was_never_theirs(client, director, clock):
    event = room_event(director, 23)
    play_round(event, clock, director)
    match, before = match_of(event, 1), seating(event, 2)
    disqualify(client, event, at(match, 1))
    correct(event, match, director, 2)
    swapped = {at(match, 1): at(match, 2)}
    assert seating(event, 2) == {seat: swapped.get(user, user) for seat, user in before.items()}
    assert_audit_passes()


def test_B8_a_correction_sends_no_disqualified_player_on(client, director, clock):
    event = room_event(director, 23)
    play_round(event, clock, director)
    match = match_of(event, 1)
    disqualify(client, event, at(match, 2))
    correct(event, match, director, 2, 3)
    assert match.berths.get(goes="on").seat == 3
    assert_audit_passes()


def test_a_round_whose_draw_is_voided_is_put_right_at_once_and_waits(director, clock):
    event = room_event(director, 10, format="series")
    play_round(event, clock, director)
    match = match_of(event, 1)
    correct(event, match, director, 1, 3)
    seated = set(seating(event, 2).values())
    assert seated == {at(match, 3), at(match_of(event, 1, 2), 2)}
    assert_audit_passes()
    waiting = match_of(event, 2)
    with pytest.raises(NotAllowedError, match="waits for its new draw"):
        scorekeeping.enter(event.pk, waiting.pk, waiting.version, by_seat(waiting), director)
    end_break(event, clock)
    assert sorted(seating(event, 2)) == [(1, seat) for seat in range(1, 6)]


def test_M6_a_correction_after_the_pool_was_shared_moves_the_share(client, director, clock):
    event = room_event(director, 23)
    for match in Match.objects.all():
        scorekeeping.enter(event.pk, match.pk, 0, by_seat(match), director)
    lifecycle.advance(event.pk)
    give_order(client, event, "share")
    match = match_of(event, 1)
    correct(event, match, director, 2)
    assert [prize(at(match, seat)) for seat in (1, 2)] == [0, 57_50]
    assert_audit_passes()


def test_M6_cancelling_a_reopened_event_returns_everything(client, director, clock):
    event = room_event(director, 7, guarantee=500_00)
    for _ in range(2):
        play_round(event, clock, director)
    assert correct(event, match_of(event, 1), director, 4).reopens
    give_order(client, event, "cancel")
    left = {name: amount for name, amount in report.totals(event).items() if amount}
    assert left == {"Cash in the till": 77_00, "Still to pay out": 77_00}
    assert_audit_passes()


@pytest.mark.parametrize(("corrected", "ends"), [(True, "finished"), (False, "cancelled")])
def test_B8_a_round_that_nobody_reached_still_ends(client, director, clock, corrected, ends):
    event = room_event(director, 7)
    for match in Match.objects.all():
        nobody = [line._replace(out="no_show") for line in by_seat(match)]
        scorekeeping.enter(event.pk, match.pk, 0, nobody, director)
    end_break(event, clock)
    assert "Nobody reached the Final" in client.get(desk_url("control", event)).text
    if corrected:
        correct(event, match_of(event, 1), director, 1)
    give_order(client, event, "start")
    lifecycle.advance(event.pk)
    if corrected:
        play_round(event, clock, director)
    event.refresh_from_db()
    assert event.status == ends
    assert_audit_passes()

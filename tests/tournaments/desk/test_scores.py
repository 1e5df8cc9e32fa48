import pytest
from django.forms import ValidationError

from tests.support.desk import (
    desk_url,
    give_order,
    hidden_fields,
    match_of,
    member,
    play_round,
    room_event,
)
from tournaments.desk.score_form import read_chips


@pytest.fixture
def match(director):
    return match_of(room_event(director, 3), 1)


def send(client, match, step, *chips, **more):
    sheet = {f"chips_{seat}": stack for seat, stack in enumerate(chips, start=1)}
    address = desk_url("score", match.round.bracket.event, match.pk)
    return client.post(address, {"version": 0, "step": step} | sheet | more)


def post_result(client, match, *chips, **more):
    shown = send(client, match, "check", *chips, **more)
    return send(client, match, "save", *chips, **hidden_fields(shown) | more)


def stored(match, field):
    return list(match.berths.order_by("seat").values_list(field, flat=True))


@pytest.mark.parametrize(
    ("typed", "halves"),
    [
        ("500", 1000),
        ("507.5", 1015),
        ("507,5", 1015),
        ("7½", 15),
        ("12,500", 25000),
        ("12.500", 25000),
        ("1 000.50", 2001),
    ],
)
def test_stacks_are_read_as_people_type_them(typed, halves):
    assert read_chips(typed) == halves


@pytest.mark.parametrize("typed", ["-5", "5.25", "1e9", "12,50,0", "lots"])
def test_what_is_no_stack_is_refused(typed):
    with pytest.raises(ValidationError, match="whole or half chips"):
        read_chips(typed)


def test_places_are_shown_before_they_are_posted(client, match):
    assert "Places from these stacks" in send(client, match, "save", 100, 900, 500).text
    assert stored(match, "place") == [None] * 3
    post_result(client, match, 100, 900, 500)
    assert stored(match, "place") == [3, 1, 2]


def test_a_tie_across_the_cut_is_not_stored_until_it_is_played_off(client, match):
    assert "Deal 2 extra hands, from 600 chips each" in post_result(client, match, 600, 600, 5).text
    assert stored(match, "place") == [None] * 3
    post_result(client, match, 600, 600, 5, tiebreak_1=2, tiebreak_2=1)
    assert stored(match, "place") == [2, 1, 3]


def test_two_people_on_one_table_do_not_overwrite_each_other(client, match):
    send(client, match, "count", 100, 200, 300, after_hand=15)
    second = send(client, match, "count", 111, 222, 333, after_hand=15)
    assert "Somebody else has saved" in second.text
    assert 'value="222"' in second.text
    assert stored(match, "half_chips") == [200, 400, 600]
    send(client, match, "count", 111, 222, 333, after_hand=15, **hidden_fields(second))
    assert stored(match, "half_chips") == [222, 444, 666]


def test_a_missing_stack_or_hand_is_asked_for(client, match):
    page = send(client, match, "check", 100, "", 0, out_3="broke").text
    assert "Enter the stack." in page
    assert "Say after which hand" in page


def test_a_scorekeeper_cannot_correct_a_result(client, match):
    client.force_login(member("Scorekeeper"))
    post_result(client, match, 100, 900, 500)
    assert send(client, match, "correct", 900, 100, 500, version=1).status_code == 403
    assert "already in" in post_result(client, match, 900, 100, 500, version=1).text
    assert stored(match, "place") == [3, 1, 2]


def test_reopening_needs_its_own_tick(client, director, clock):
    event = room_event(director, 7)
    for _ in range(2):
        play_round(event, clock, director)
    match, stacks = match_of(event, 1), (5, 10, 15, 20)
    form = hidden_fields(send(client, match, "preview", *stacks, version=1)) | {"reason": "Swapped"}
    assert "Tick the box" in send(client, match, "correct", *stacks, **form).text
    assert stored(match, "place") == [1, 2, 3, 4]
    send(client, match, "correct", *stacks, reopen="on", **form)
    assert stored(match, "place") == [4, 3, 2, 1]


def test_a_double_tap_is_not_taken_for_somebody_else(client, match):
    for _ in range(2):
        assert send(client, match, "count", 5, 6, 7, after_hand=15).status_code == 302
    form = hidden_fields(send(client, match, "check", 0, 900, 500, version=1))
    for _ in range(2):
        assert send(client, match, "save", 0, 900, 500, **form).status_code == 302
    assert match.round.bracket.event.acts.count() == 2


def test_a_scorekeeper_who_came_second_still_sees_their_figures(client, match):
    client.force_login(member("Scorekeeper"))
    post_result(client, match, 100, 900, 500)
    assert 'value="955"' in post_result(client, match, 100, 955, 500).text


@pytest.mark.parametrize(
    ("step", "more", "reason"),
    [
        ("check", {"out_1": "broke", "left_after_1": 9}, "enough for the minimum bet"),
        ("count", {"out_1": "eliminated", "left_after_1": 16}, "later than hand 15"),
        ("count", {"after_hand": 10**30}, "less than or equal to 20"),
        ("check", {"chips_2": "5\0"}, "Null characters"),
        ("check", {"chips_2": "9" * 30}, "whole or half chips"),
    ],
)
def test_a_sheet_that_cannot_be_true_is_refused(client, match, step, more, reason):
    assert reason in send(client, match, step, 100, 200, 300, **{"after_hand": 15} | more).text
    assert stored(match, "half_chips") == [None] * 3


def test_B8_a_bye_comes_filled_in(client, director, clock):
    event = room_event(director, 23)
    match = match_of(event, 1)
    for berth in match.berths.exclude(seat=2):
        entry = event.entries.get(user=berth.entrant.user)
        give_order(client, event, "disqualify", f"?entry={entry.pk}")
    page = client.get(desk_url("score", event, match.pk))
    assert "is a bye" in page.text
    assert page.context["form"]["chips_2"].value() == 500
    post_result(client, match, "", 500)
    assert match.berths.get(goes="on").seat == 2


def test_B8_a_sheet_of_no_shows_does_not_cancel_the_event_by_itself(client, match):
    nobody = {f"out_{seat}": "no_show" for seat in (1, 2, 3)}
    assert "the director cancels" in post_result(client, match, "", "", "", **nobody).text
    assert stored(match, "place") == [None] * 3

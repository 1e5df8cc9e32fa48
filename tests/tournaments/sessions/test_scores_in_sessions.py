"""The score pages, and what a correction's preview says of sessions and leaderboards."""

import pytest

from bracket.models import Match
from core.errors import NotAllowedError
from tests.support.desk import desk_url
from tests.support.evenings import Evening
from tournaments.models import Item
from tournaments.money import items
from tournaments.running import scorekeeping
from tournaments.running.orders import giving

BEST_THREE = {"stages": [{"leaders": 3}, {}]}
HEATS = {"sessions": "as_they_fill", "tables_at_once": 2, "reentry": {"attempts": None}}


def played(clock, stacks, guests=12, **settings):
    room = Evening(clock, guests, **settings)
    room.order("start")
    room.play_tables(stacks)
    return room


def table_of(room, guest, attempt=1):
    own = {"berths__entrant": room.entry(guest).entrant, "berths__attempt": attempt}
    return Match.objects.get(round__number=1, **own)


def preview(room, match, stacks):
    sheet = (match.pk, match.version, room.sheet(match, stacks), room.director)
    return scorekeeping.preview_correction(room.event, *sheet)


def test_e2_somebody_marked_broke_in_mid_table_buys_again_and_stays_out(clock, client):
    room = Evening(clock, 12, **HEATS)
    room.order("start")
    client.force_login(room.director)
    match = table_of(room, 7)
    address, berth = desk_url("score", room.event, match.pk), room.entry(7).entrant.berths.get()
    assert "Say on which hand" in client.post(address, {"broke": berth.pk}).text
    press = (address, {"broke": berth.pk, "hand": 4})
    assert "Guest 7 is out. They can buy again." in client.post(*press, follow=True).text
    assert "already marked as out" in client.post(*press).text
    assert room.rebuy(7).number == 2
    listed = client.get(desk_url("scores", room.event)).context["page"]
    assert [one.name for one in listed] == ["session 2, table 2", "session 1, table 1"]
    with pytest.raises(NotAllowedError, match="has since had another seat"):
        room.post(match, out={7: ""}, after_hand=5)


def test_e5_a_preview_names_who_crosses_the_cut_and_a_playoff_that_is_needed(clock):
    stacks = {1: 900, 2: 800, 7: 700}
    room = played(clock, stacks, **BEST_THREE, **HEATS)
    effect = preview(room, table_of(room, 3), stacks | {3: 750}).effect
    assert effect[-2:] == [
        "Now among the leaderboard’s best 3: Guest 3.",
        "Now outside the leaderboard’s best 3: Guest 7.",
    ]
    room.order("end-sales")
    room.end_break()
    effect = room.correct(table_of(room, 3), stacks | {3: 700})
    assert effect[-2:] == [
        "Now tied across the cut: Guest 3, Guest 7. A playoff is needed.",
        "The Final is wiped, and is seated again after the playoff.",
    ]


def test_e5_dropping_a_playoff_that_was_dealt_counts_as_reopening(clock, client):
    stacks = {1: 900, 2: 800, 3: 700, 4: 700}
    room = played(clock, stacks, **BEST_THREE)
    client.force_login(room.director)
    assert "2 players tie at the cut with 700" in client.get(desk_url("control", room.event)).text
    found = preview(room, table_of(room, 3), stacks | {3: 701})
    assert (found.effect[-1], found.reopens) == (
        "The playoff of Guest 3, Guest 4 is dropped.",
        False,
    )
    room.post(room.open_matches()[0], {4: 900})
    found = preview(room, table_of(room, 3), stacks | {3: 701})
    assert "The playoff of Guest 3, Guest 4 was dealt, and no longer counts." in found.effect
    assert found.reopens


def test_e5_an_attempt_that_does_not_count_can_be_corrected(clock):
    room = played(clock, {1: 900}, 6, **BEST_THREE, **HEATS)
    for guest in range(1, 7):
        room.rebuy(guest)
    room.play_tables({1: 100})
    [line] = room.correct(table_of(room, 1, 2), {1: 150})
    assert line == "Guest 1: was 6th with 100, now 6th with 150."
    effect = room.correct(table_of(room, 1, 2), {1: 950})
    assert "For Guest 1, the attempt at session 2, table 2 now counts." in effect


def test_e2_previews_tell_of_a_re_entry_that_is_refunded_or_lost(clock):
    room = played(clock, {}, **HEATS, stages=[{"advance": 2}, {}])
    room.rebuy(6)
    target = giving.target(room.event, room.director, entry_id=room.entry(6).pk)
    assert "So is 1 re-entry of 10.00" in giving.prepare("cancel", target).effect[1]
    assert giving.prepare("disqualify", target).effect[2:] == [
        "Their attempt that waits is not played. To pay it back, refund it first."
    ]
    assert (
        "Guest 6 now goes on, so the re-entry that waits is refunded. "
        "Cash is owed until the desk hands it back."
    ) in room.correct(table_of(room, 6), {6: 900})


def test_e10_a_preview_says_which_items_change_hands_or_are_owed_back(clock):
    prizes = [{"places": [{"item": "A watch"}, {"item": "A cap"}]}]
    room = played(clock, {}, 6, stages=[{"leaders": 2}], prizes=prizes)
    items.hand_over(room.event.pk, Item.objects.get(place=1).pk, by=room.director)
    assert room.correct(table_of(room, 2), {2: 900})[-4:] == [
        "Guest 1 no longer wins “A watch”. It was handed over, and is owed back.",
        "Guest 2 no longer wins “A cap”.",
        "Guest 2 wins “A watch”.",
        "Guest 1 wins “A cap”.",
    ]

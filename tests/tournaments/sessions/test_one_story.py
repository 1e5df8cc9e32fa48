"""The desk's pages and the public's say the same of an evening."""

import pytest

from tests.support.desk import desk_url, hidden_fields
from tests.support.evenings import Evening
from tests.tournaments.desk.front.conftest import words
from tests.tournaments.spectating.support import read

pytestmark = pytest.mark.django_db

HEATS = {"rules": {"table_size": 3}, "tables_at_once": 1, "reentry": {"attempts": 2}}
FIXED = {"rules": {"table_size": 3}, "tables_at_once": 1}
FIXED |= {"sessions": [{"minutes": 0}, {"minutes": 45}]}


def at_the_desk(client, room, name):
    client.force_login(room.director)
    return words(client.get(desk_url(name, room.event)))


def test_tabs_lead_to_seats_and_the_leaderboard_only_where_there_are_any(client, clock):
    room = Evening(clock, 0, **HEATS, stages=[{"leaders": 2}])
    assert "Overview Seats Leaderboard Bracket" in read(client, room, "rules")
    simple = Evening(clock, 0, director=room.director, name="Simple")
    assert "Overview Bracket Standings" in read(client, simple, "rules")


def test_e5_the_seat_finder_gives_a_rank_and_the_control_room_what_a_heat_lacks(client, clock):
    room = Evening(clock, 4, **HEATS, stages=[{"leaders": 2}])
    room.order("start")
    room.play_tables({1: 900, 2: 800, 3: 700})
    assert "leaderboard, 1st with 900. Show" in read(client, room, "seat", q="guest 1")
    assert "3rd with 700. The score to beat is 800." in read(client, room, "seat", q="guest 3")
    assert "Needs 2 more" in at_the_desk(client, room, "control")
    assert "Needs 2 more" in read(client, room, "screen")


def test_e11_a_tie_for_an_item_is_explained_and_its_winner_listed_first(client, clock):
    prizes = [{"places": [{"item": "A watch"}, {"item": "A pen"}]}]
    room = Evening(clock, 3, stages=[{"leaders": 2}], prizes=prizes)
    room.order("start")
    room.play_tables({1: 900, 2: 900})
    # Whichever way the lot fell, the later entrant now has the watch.
    for guest, place, thing in ((2, 1, "A watch"), (1, 2, "A pen")):
        room.entry(guest).items.update(place=place, description=thing)
    for page in (read(client, room, "screen"), read(client, room, "standings")):
        assert page.index("A watch") < page.index("A pen")
    assert "cannot be split goes to the larger stack" in read(client, room, "screen")
    assert "cannot be split goes by lot" in read(client, room, "leaderboard")
    assert "Finished 1st." in read(client, room, "seat", q="guest 1")
    control = at_the_desk(client, room, "control")
    assert "2nd in a tie for 1st" in control
    assert "Prizes to hand over or get back, under Cash owed: 2" in control
    assert "2nd prize, in a tie for 1st" in at_the_desk(client, room, "owed")
    sheet = at_the_desk(client, room, "print_prizes")
    assert sheet.index("A watch") < sheet.index("A pen the 2nd prize, in a tie")


def test_e6_the_break_says_that_best_stacks_are_still_to_get_seats(client, clock):
    stages = [{"advance": 1}, {"seats": 4, "fill": "best"}]
    room = Evening(clock, 12, stages=stages)
    room.order("start")
    room.play_tables()
    assert "2 more seats go to the best next-placed stacks" in read(client, room, "screen")


def test_e1_the_control_room_counts_down_to_the_next_session(client, clock):
    room = Evening(clock, 5, **FIXED)
    clock.now = room.event.starts_at
    room.order("start")
    assert "Session 2 is due: in 45:00" in at_the_desk(client, room, "control")
    room.advance(45 * 60)
    assert "Session 2 is due to be seated" in at_the_desk(client, room, "control")


def test_e4_a_sale_confirmed_after_the_cut_off_says_to_give_the_cash_back(client, clock):
    room = Evening(clock, 4, **HEATS)
    room.order("start")
    room.play_tables()
    client.force_login(room.director)
    addresses = desk_url("walk_in", room.event), desk_url("sale", room.event, room.entry(3).pk)
    forms = {one: hidden_fields(client.get(one)) | {"name": "Late"} for one in addresses}
    room.order("end-sales")
    for address, form in forms.items():
        said = words(client.post(address, form, follow=True))
        assert "Nothing was sold: give back any cash" in said
        assert "Confirm" not in said

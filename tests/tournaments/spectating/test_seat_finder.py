import pytest

from bracket.models import Entrant
from tests.support.counting import statements
from tests.support.evenings import Evening
from tests.tournaments.spectating.support import read, seated_in_person

pytestmark = pytest.mark.django_db

NAMED = {"tables_at_once": 2, "table_names": ["Red", "Blue"]}


def test_e1_a_seat_drawn_at_the_sale_is_found_before_the_start_and_followed(client, clock):
    room = Evening(clock, 12, **NAMED, sessions=[{"minutes": 0}, {"minutes": 60}])
    late = room.sell(session=2).entrant
    card = room.entry(11).entrant.card
    seat = f"Table {['Red', 'Blue'][card.table - 1]} Seat {card.seat}"
    assert late.number == 0
    assert f"{seat} The session is seated at its time" in read(client, room, "seat", q="guest 11")
    assert f"Guest 13 Session 2 {late.session.starts_at:%a}" in read(client, room, "seat", q="13")
    room.order("start")
    assert f"{seat} Please take your seat now" in read(client, room, "seat", q="guest 11")
    room.order("start")
    assert f"{seat} This table is playing now" in read(client, room, "seat", q="guest 11")
    room.play_tables()
    assert "Goes on. Tables are drawn" in read(client, room, "seat", q="guest 1")


def test_e1_somebody_whose_session_waits_its_turn_is_not_called(client, clock):
    room = Evening(clock, 13, **NAMED)
    room.order("start")
    berth = room.session(2).matches.get().berths.get(seat=2)
    found = read(client, room, "seat", q=berth.entrant.user.name)
    assert "session 2 Table Red Seat 2 Wait to be called" in found


def test_e2_a_re_entry_is_found_in_the_heat_that_is_filling(client, clock):
    room = Evening(clock, 7, **NAMED, reentry={"attempts": 2}, stages=[{"leaders": 3}, {}])
    room.order("start")
    room.play_tables()
    assert "No seat now: on the leaderboard" in read(client, room, "seat", q="guest 2")
    room.rebuy(2)
    found = read(client, room, "seat", q="guest 2")
    assert "Guest 2 Attempt 2 Session 2 Table Blue" in found
    assert "The session needs 4 more players" in found


def test_a_search_costs_the_same_for_many_as_for_one_and_says_when_it_finds_nobody(client, clock):
    room = Evening(clock, 14, **NAMED)
    Entrant.objects.filter(entry=room.entry(14)).update(checked_in=False)
    assert "Check in at the desk" in read(client, room, "seat", q="guest 14")
    room.order("start")
    one, many = (statements(lambda q=q: read(client, room, "seat", q=q)) for q in ("13", "guest"))
    assert len(many) <= len(one) + 2  # who is called, asked once
    assert "There are more" in read(client, room, "seat", q="guest")
    assert "No seat now: not checked in" in read(client, room, "seat", q="guest 14")
    assert "has “ &lt;b&gt; ” in their name" in read(client, room, "seat", q="<b>\0")


def test_a_simple_event_has_seats_and_no_word_of_sessions(client, clock):
    event = seated_in_person(clock, 4)
    found = read(client, event, "seat", q="Bot 3")
    assert f"Final Table 1 Seat {event.bracket.entrants.get(number=3).berths.get().seat}" in found
    for name in ("seat", "bracket", "screen", "standings"):
        shown = read(client, event, name, q="Bot 3").lower()
        assert "session" not in shown
        assert "attempt" not in shown


def test_the_short_address_leads_there_and_keeps_a_private_event_private(client, clock):
    event = Evening(clock, 1, **NAMED, private=True).event
    for path in (f"/seat/{event.pk}/", f"/events/{event.slug}/seat/", f"/seat/{'9' * 30}/"):
        assert client.get(path).status_code == 404
    followed = client.get(f"/seat/{event.pk}?invite={event.invitation}", follow=True)
    assert followed.status_code == 200
    assert followed.redirect_chain[-1][0] == f"/events/{event.slug}/seat/"

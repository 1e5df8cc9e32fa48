"""The big screen, the bracket, the standings and the draw of an event that has sessions."""

import csv
import re
from datetime import timedelta

import pytest

from bracket.models import Berth, Entrant, Lot
from core import signpost
from tests.support.counting import statements
from tests.support.evenings import Evening
from tests.support.events import enter_bots, funded_users, go_to, make_event
from tests.tournaments.spectating.support import read, text_of
from tournaments.entries import entering
from tournaments.views.spectating import board

pytestmark = pytest.mark.django_db

NAMED = {"tables_at_once": 2, "table_names": ["Red", "Blue"]}
REBUYS = NAMED | {"sessions": "as_they_fill", "reentry": {"attempts": None}}
BEST_THREE = {"stages": [{"leaders": 3}, {}]}


def screen(client, room):
    return client.get(f"/events/{room.event.slug}/screen/").context


def tables(client, room):
    cards = screen(client, room).get("cards") or ()
    return [(one.session.number, one.title, one.progress) for one in cards]


def html(client, room, name="bracket", **query):
    return text_of(client, f"/events/{room.event.slug}/{name}/", **query)


def test_e1_the_big_screen_shows_the_rooms_own_tables_and_calls_the_next_session(client, clock):
    room = Evening(clock, 28, **NAMED)
    room.order("start")
    assert tables(client, room) == [(1, "Table Red", "Called"), (1, "Table Blue", "Called")]
    assert "Session 1: take your seats" in read(client, room, "screen")
    room.order("start")
    room.post(room.session(1).matches.first())
    assert tables(client, room) == [
        (1, "Table Red", "Finished"),
        (1, "Table Blue", "Playing"),
        (2, "Table Red", "Next"),
        (2, "Table Blue", "Next"),
    ]
    assert "session 1 Session 2 is next" in read(client, room, "screen")
    assert read(client, room, "bracket").count("Waiting its turn") == 3
    room.post(room.session(1).matches.last())
    assert tables(client, room) == [(2, "Table Red", "Called"), (2, "Table Blue", "Called")]
    assert "at tables Red and Blue" in read(client, room, "screen")
    bracket, root = html(client, room), f"/events/{room.event.slug}"
    checks = re.findall(rf'class="session-head".*?href="({root}[^"]*)"', bracket, re.DOTALL)
    checks.append(re.search(r'class="lot-link" href="([^"]*)"', bracket)[1])
    assert [client.get(path).status_code for path in dict.fromkeys(checks)] == [200] * 4
    assert read(client, room, "embed").count("Called") == 2


def test_e1_heats_are_shown_with_their_seats_and_lack_before_the_start(client, clock):
    room = Evening(clock, 8, **REBUYS, expected_entries=40)
    assert tables(client, room) == [(1, "Table Red", "Next"), (2, "Table Blue", "Needs 4 more")]
    shown = read(client, room, "screen")
    assert f"Seat {room.entry(8).entrant.card.seat} Guest 8" in shown
    assert "Session 2 needs 4 more players" in shown
    bracket = read(client, room, "bracket")
    assert "Session 1 Check seating Full Session 2 Check seating Needs 4 more players" in bracket
    assert "For the expected field of 40, until sales end" in bracket
    for _ in range(4):
        room.sell()
    assert "Session 3" not in read(client, room, "bracket").partition("Big screen")[2]
    hashes = {one.commitment for one in room.event.bracket.sessions.all()}
    assert set(re.findall(r'data-seen="(\w+)"', html(client, room))) == hashes
    room.order("start")
    room.order("end-sales")
    assert "expected field" not in read(client, room, "bracket")


def test_e16_the_screen_counts_down_the_round_and_the_sales_as_the_pool_grows(client, clock):
    room = Evening(clock, 6, **REBUYS, **BEST_THREE, rules={"minutes": 20}, sales_minutes=30)
    room.order("start")
    assert "Round timer" not in read(client, room, "screen")
    room.order("start")
    clock.advance(60)
    assert "Round timer 19:00 Sales end in 29:00" in read(client, room, "screen")
    ends_at = screen(client, room)["changes_at"]
    assert ends_at == room.session(1).started_at + timedelta(minutes=20)
    clock.now = ends_at
    assert "Round timer Time is up" in read(client, room, "screen")
    room.play_tables({4: 900})
    room.rebuy(6)
    shown = read(client, room, "screen")
    assert re.search(r"Score to beat 598 .* Attempts 7 Prize pool \D*70", shown)
    assert "Guest 2 , inside the cut 598 Best 3 go on 4 Guest 3" in shown
    clock.advance(600)
    assert "Sales Ended" in read(client, room, "screen")


def test_a_room_with_more_tables_than_fit_turns_its_pages_in_the_same_queries(client, clock):
    def turned(players, tables_at_once):
        event = make_event(tables_at_once=tables_at_once, slug=f"of-{players}")
        enter_bots(event, players)
        go_to(event, clock, event.starts_at)
        seen, path = set(), f"/events/{event.slug}/"
        for _ in range(2):
            cards = client.get(f"{path}screen/").context["cards"]
            seen |= {(one.session.number, one.title) for one in cards}
            clock.advance(12)
        pages = ("screen/", "bracket/")
        return seen, [len(statements(lambda one=one: client.get(path + one))) for one in pages]

    (_, few), (seen, many) = turned(24, 2), turned(60, 5)
    assert seen == {(session, f"Table {table}") for session in (1, 2) for table in range(1, 6)}
    assert many == few


def test_the_bracket_opens_where_play_is_and_every_page_has_the_hashes(client, clock, monkeypatch):
    monkeypatch.setattr(board, "TABLES_A_PAGE", 2)
    room = Evening(clock, 19, **REBUYS)
    room.order("start")
    for match in room.open_matches():
        room.post(match)
    heads = r"<h3>Session (\d)"
    assert re.findall(heads, html(client, room)) == ["3", "4"]
    assert re.findall(heads, html(client, room, r1=1)) == ["1", "2"]
    assert f'data-seen="{room.session(4).commitment}"' in html(client, room, r1=1)


def test_fixed_sessions_show_their_time_and_how_full_they_are(client, clock):
    later = {"minutes": 60, "for": "first_attempts"}
    room = Evening(clock, 13, **NAMED, sessions=[{"minutes": 0}, later], expected_entries=24)
    at = room.entry(13).entrant.session.starts_at
    assert f"{at:%H:%M} UTC 1 of 12 seats taken. First attempts only" in read(client, room, "embed")
    assert f"Session 2, {at:%a %H:%M} 1 of 12 seats taken" in read(client, room, "screen")
    room.order("start")
    room.play_tables()
    assert "Session 2 starts in" in read(client, room, "screen")
    assert [progress for _, _, progress in tables(client, room)] == ["Next"]


def test_the_screen_gives_a_private_events_invitation_only_to_those_who_have_it(client, clock):
    room = Evening(clock, 1, **NAMED, private=True)
    [player] = funded_users(1)
    entering.enter(room.event.pk, player)
    client.force_login(player)
    assert room.event.invitation not in html(client, room, "screen")
    client.logout()
    shown = html(client, room, "screen", invite=room.event.invitation)
    url = re.search(r'Find your seat: <a href="([^"]*)"', shown)[1]
    assert url.endswith(f"/seat/{room.event.pk}/?invite={room.event.invitation}")
    assert signpost.to(url).outline in shown


def test_e2_a_path_has_each_attempt_and_e5_says_which_does_not_count(client, clock):
    room = Evening(clock, 6, **REBUYS, **BEST_THREE)
    room.order("start")
    room.play_tables({2: 900})
    room.rebuy(2), room.rebuy(6)
    assert "session 2, not seated yet" in read(client, room, "bracket", q="guest 2")
    room.order("start")
    assert "Bye" not in read(client, room, "bracket")
    room.play_tables({2: 100, 6: 950})
    shown = read(client, room, "bracket", q="guest 2")
    assert re.search(
        r"Attempt 1: \w+, session 1, table Red : 900 chips "
        r"Attempt 2: \w+, session 2, table Blue : 100 chips \(does not count\)",
        shown,
    )
    assert "Guest 2 #2 100 chips Does not count" in shown
    assert "best 3 go on" in shown
    lines = client.get(f"/events/{room.event.slug}/standings/").context["lines"]
    assert [(one.name[-1], one.score, one.attempts) for one in lines[:4]] == [
        ("6", "950", 2),
        ("2", "900", 2),
        ("1", "599", 1),
        ("3", "597", 1),
    ]


def test_e5_a_playoff_is_shown_as_one_with_its_own_hands_and_its_winner(client, clock):
    room = Evening(clock, 8, **BEST_THREE)
    room.order("start")
    room.play_tables({1: 900, 2: 800, 3: 700, 4: 700})
    assert tables(client, room) == [(2, "Table 1", "Called")]
    room.post(room.open_matches()[0], {4: 900})
    playoff = read(client, room, "bracket").partition("For a tie across the cut")[2]
    assert re.search(r"Guest 4 900 chips Goes on\. Place 2 Guest 3 797 chips Final", playoff)


def test_e8_each_seat_that_is_not_the_lots_is_marked_for_its_cause(client, clock):
    room = Evening(clock, 12)
    room.order("start")
    seat_of_three = room.entry(3).entrant.berths.get().seat
    Entrant.objects.filter(entry=room.entry(3)).update(fixed_seat=seat_of_three)
    changes = [{"moved": why} for why in ("director", "late", "access", "access", "choice")]
    changes += [{"moved": "director", "replaces": room.entry(12).entrant}, {"stand_in": "<i>Al"}]
    for guest, change in enumerate(changes, start=1):
        Berth.objects.filter(entrant__entry=room.entry(guest)).update(**change)
    shown = re.sub("[\u2068\u2069]", "", read(client, room, "bracket"))
    labels = ["Moved", "Late seat", "Fixed seat", "Made room", "Chosen", "Substitute", "Stand-in"]
    for guest, label in enumerate(labels, start=1):
        assert f"Guest {guest} {label} 500" in shown
    assert "Guest 6 has the seat of Guest 12." in shown
    assert "&lt;i&gt;Al plays for Guest 7." in shown


def test_a_lot_at_one_table_is_linked_from_that_table(client, clock):
    room = Evening(clock, 12)
    room.order("start")
    lot = Lot.objects.create(round=room.round, label="lot-2", rows=[], seats=1)
    shown = client.get(f"/events/{room.event.slug}/bracket/").context["board"]()
    assert [card.lot for card in shown.columns[0].cards] == [None, lot.pk]
    assert "Check the lot among equals" in html(client, room)


def test_e10_the_standings_and_their_csv_give_scores_attempts_and_items(client, clock):
    prizes = [{"places": [{"item": "=A watch"}, {"item": "A hat"}]}]
    room = Evening(clock, 4, stages=[{"leaders": 2}], prizes=prizes, top_score_item="Wine")
    room.order("start")
    room.play_tables({3: 900.5})
    assert re.search(r"1st Guest 3 \w+ 900.5 chips Wine =A watch", read(client, room, "standings"))
    assert "1st Guest 3 Wine =A watch" in read(client, room, "screen")
    content = client.get(f"/events/{room.event.slug}/standings.csv").content.decode("utf-8-sig")
    header, first, second, *_ = csv.reader(content.splitlines())
    assert header[-4:] == ["Currency", "Score", "Attempts", "Items"]
    assert (first[-3:], second[-3:]) == (["900.5", "1", "Wine; =A watch"], ["599", "1", "A hat"])


def test_e7_the_draw_explains_its_tickets_and_shows_those_that_were_granted(client, clock):
    stages = [{"leaders": 2}, {"seats": 3, "tickets": "attempt"}]
    room = Evening(clock, 6, **REBUYS, stages=stages)
    room.order("start")
    room.play_tables()
    room.rebuy(5)
    Entrant.objects.filter(entry=room.entry(5)).update(extra_tickets=3)
    draw = f"draws/{room.event.bracket.draws.get().pk}"
    shown = read(client, room, draw)
    assert "one ticket for each attempt that they bought" in shown
    assert "Guest 5 3 granted by staff 5" in shown
    assert "Those who go on give up their tickets" in shown
    room.order("end-sales")
    room.play_tables()
    room.end_break()
    Entrant.objects.filter(entry=room.entry(6)).update(extra_tickets=1)
    assert read(client, room, draw).count("granted") == 1

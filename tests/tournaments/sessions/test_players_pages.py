"""What a player sees and can do in an event with sessions. Every look also checks the stamp."""

from datetime import timedelta

import pytest
from django.test import Client

from accounts import hooks
from tables.models import Table
from tests.support.evenings import FILES, Evening, event_file
from tests.support.events import enter_all, enter_bots, funded_users, go_to, make_event, play
from tests.support.readers import Reader
from tournaments.entries import clashes, entering, news, reentering, registering
from tournaments.events import rule_text
from tournaments.money import add_ons
from tournaments.running import endings
from tournaments.running.locking import changing
from wallet import ledger

TWO_SESSIONS = {"sessions": [{"minutes": 0}, {"minutes": 180}], "tables_at_once": 1}
THREES = {"hands": 1, "table_size": 3, "add_on_chips": 0}
MULLIGAN = {"name": "A <mulligan>", "price": 2_00, "to": "dealers"}


def press(user, event, action, **form):
    client = Client()
    client.force_login(user)
    return client.post(f"{event.get_absolute_url()}{action}/", form, follow=True).text


def reader_for(room, guest):
    return Reader(room.entry(guest).user, room.event.get_absolute_url())


def test_e1_a_player_picks_and_changes_their_session(client):
    event, (ada, *others) = make_event(**TWO_SESSIONS, rules=THREES), funded_users(4)
    reader = Reader(ada, event.get_absolute_url())
    assert "Session 2" in reader.look()
    assert "That session is not on offer now." in press(ada, event, "enter", session="two")
    press(ada, event, "enter", session=2)
    assert "You play in session 2, which starts in" in reader.look()
    start = f"{event.starts_at + timedelta(minutes=180):%Y%m%dT%H%M%SZ}"
    assert f"DTSTART:{start}" in reader.client.get(f"{reader.path}calendar.ics").text
    assert "You now play in session 1." in press(ada, event, "session", session=1)
    assert "You play in session 1" in reader.look()
    for user in others:
        press(user, event, "enter", session=2)
    assert "Session 2 Full" in reader.look()
    assert "Session 2 is full." in press(ada, event, "session", session=2)
    assert "has no room now" in press(ada, event, "session", session=0)
    assert "2 seats left" in client.get(reader.path).text


def test_a_sale_changes_only_the_stamps_of_its_own_heat(clock):
    room = Evening(clock, 3, sessions="as_they_fill", tables_at_once=1, rules=THREES)
    room.order("start")
    room.sell()
    users = [room.entry(guest).user_id for guest in (1, 2, 3, 4)]
    waiting, before = reader_for(room, 4), news.of_event(room.event, users)
    assert "Your heat needs 2 more players. You have drawn session 2, table 1" in waiting.look()
    assert "you are in session 1, table 1, seat" in reader_for(room, 1).look()
    room.sell()
    after = news.of_event(room.event, users)
    assert [before[user] == after[user] for user in users] == [True, True, True, False]
    assert "Your heat needs 1 more player." in waiting.look()


def test_e2_e5_a_leaderboard_offers_a_reentry_that_is_bought_and_withdrawn_once(clock, client):
    reentry, stages = {"attempts": 2, "buy_in": 5_00, "fee": 0}, [{"leaders": 2}, {}]
    room = Evening(
        clock, reentry=reentry, stages=stages, sales_minutes=60, rules=THREES, extras=[MULLIGAN]
    )
    event, [ada] = room.event, funded_users(1, "Guest")
    room.sold = 1
    enter_all(event, [ada])
    reader, lobby = reader_for(room, 1), Reader(ada, "/my/")
    assert "You join a heat as you check in." in reader.look()
    registering.set_checked_in(event.pk, room.entry(1).pk, True, by=room.director)
    room.sell()
    room.sell()
    room.order("start")
    reader.look()
    assert "Still taking entries" in client.get("/").text
    room.play_tables({1: 400, 2: 700, 3: 600})
    page = reader.look()
    assert "Your score is 400, which is 3rd on the leaderboard. The score to beat is 600." in page
    assert "inside the top 2, where the score to beat is 600." in reader_for(room, 2).look()
    assert "Yours is the score to beat." in reader_for(room, 3).look()
    assert "You have 1 try left. Sales end in" in page
    assert "Play again for 5.00" in lobby.look()
    balance = ledger.wallet_balance(ada)
    for _ in range(2):
        press(ada, event, "re-enter", attempt=2)
        assert "You’re in again" in reader.look()
    assert "Buy “A &lt;mulligan&gt;” for 2.00" in reader.look()
    for _ in range(2):
        press(ada, event, "add-on", round=1, extra=1, attempt=2)
    assert "mulligan" not in reader.look()
    assert ledger.wallet_balance(ada) == balance - 7_00
    assert "That attempt has been played" in press(ada, event, "withdraw", attempt=1)
    assert "You have withdrawn your re-entry" in press(ada, event, "withdraw", attempt=2)
    assert "You have withdrawn" not in press(ada, event, "withdraw", attempt=2)
    assert (ledger.wallet_balance(ada), room.entry(1).status) == (balance, "entered")
    assert "Withdrew attempt 2 from Friday Night" in reader.client.get("/wallet/").text
    assert "Re-enter for 5.00" in reader.look()
    offer = f"{reader.path}offer/"
    assert reader.client.get(offer).json() == {"offer": "Play again for 5.00"}
    assert client.get(offer).json() == {"offer": ""}
    room.advance(3600)
    assert reader.client.get(offer).json() == {"offer": ""}
    assert "Re-enter" not in reader.look()


def test_e3_somebody_who_has_not_come_is_expected_until_their_session_is_seated(clock):
    room, (ada, bob) = Evening(clock, 2, **TWO_SESSIONS, rules=THREES), funded_users(2)
    entering.enter(room.event.pk, ada, session=1)
    entering.enter(room.event.pk, bob, session=2)
    room.order("start")
    pages = [Reader(user, room.event.get_absolute_url()).look() for user in (ada, bob)]
    assert "You missed your session" in pages[0]
    assert "You play in session 2" in pages[1]
    assert "Check in at the desk before your session" in pages[1]


def test_e5_e10_a_playoff_and_an_item_reach_the_page_the_mail_and_the_profile(clock, letters):
    prizes = [{"places": [{"item": "A watch", "value": 50_00}, {"item": "A cap", "count": 2}]}]
    room = Evening(
        clock, 6, tables_at_once=1, rules=THREES, prizes=prizes, stages=[{"leaders": 2}, {}]
    )
    winner = room.entry(1)
    type(winner.user).objects.filter(pk=winner.user_id).update(email="one@example.com")
    readers = [reader_for(room, guest) for guest in range(1, 7)]
    room.order("start")
    assert sum("when the session before it" in reader.look() for reader in readers) == 3
    room.play_tables({1: 900, 2: 800, 3: 800})
    assert "You are tied at the cut, and play it off" in readers[1].look()
    room.play_to_the_end()
    assert "You win A watch (worth 50.00). Collect it at the desk." in readers[0].look()
    assert (
        "- A watch (worth 50.00)"
        in letters()["one@example.com", "You have won something in Friday Night"]
    )
    assert "A watch" in Client().get(f"/players/{winner.user_id}/").text
    assert "2nd–3rd" in Client().get(readers[0].path).text
    [data] = hooks.data_sections["entries"](winner.user)
    assert (data["items"][0]["description"], data["attempts"][0]["tender"]) == ("A watch", "cash")


def test_e1_a_session_that_fills_once_it_is_picked_is_not_swapped_for_another():
    event, [ada] = make_event(**TWO_SESSIONS, rules=THREES), funded_users(1)
    page = Reader(ada, event.get_absolute_url())
    assert '<input type="hidden" name="session" value="0">' in page.client.get(page.path).text
    assert "The session that you chose has no room now" in press(ada, event, "enter", session=0)
    assert not event.entries.exists()
    press(ada, event, "enter", session=[0, 2])
    assert "You play in session 2" in page.look()


def test_e10_e11_a_seat_goes_to_one_of_two_who_tie_and_only_they_are_told(clock, letters):
    prizes = [{"places": [{"item": "A cap", "seat_in": "finale"}, {"seat_in": "finale"}]}]
    make_event(name="Finale")
    room = Evening(clock, 3, rules=THREES, prizes=prizes, stages=[{"leaders": 2}])
    for guest in (1, 2, 3):
        user = room.entry(guest).user
        type(user).objects.filter(pk=user.pk).update(email=f"{guest}@example.com")
    room.order("start")
    room.play_tables({1: 900, 2: 800, 3: 800})
    room.play_to_the_end()
    pages = {guest: reader_for(room, guest).look() for guest in (1, 2, 3)}
    first, second = [guest for guest in pages if "You win a seat in Finale." in pages[guest]]
    assert (first, "No prize" in pages[second], "No prize" in pages[5 - second]) == (1, False, True)
    results = {guest: Reader(room.entry(guest).user, "/my/").look() for guest in pages}
    assert [guest for guest in pages if "A seat in Finale" in results[guest]] == [first, second]
    told = [to for (to, _), body in letters().items() if "- A seat in Finale." in body]
    assert sorted(told) == ["1@example.com", f"{second}@example.com"]
    assert room.event.bracket.rounds.get().lots.count() == 1


def test_e1_letters_give_their_session_and_a_reminder_is_dropped_after_a_move(clock, letters):
    event, (ada, bob) = make_event(**TWO_SESSIONS), funded_users(2)
    enter_all(event, [ada, bob])
    assert "You play in session 1, on" in letters()[ada.email, "You are entered in Friday Night"]
    go_to(event, clock, event.starts_at - timedelta(minutes=30))
    reentering.choose_session(event.pk, bob, 2)
    [(to, body)] = letters().items()
    assert to == (ada.email, "Your session in Friday Night starts soon")
    assert "You play in session 1 of Friday Night" in body


def test_e3_the_directors_move_to_a_session_that_is_near_is_told_at_once(clock, letters):
    room, [ada] = Evening(clock, 2, **TWO_SESSIONS), funded_users(1)
    entry = entering.enter(room.event.pk, ada, session=2)
    go_to(room.event, clock, room.event.starts_at - timedelta(minutes=20))
    assert list(letters()) == [(ada.email, "You are entered in Friday Night")]
    room.order("move", {"to": "session-1"}, entry_id=entry.pk)
    assert "session 1" in letters()[ada.email, "Your session in Friday Night starts soon"]


def test_the_cancelled_letter_counts_extras_too(letters):
    event, [ada] = make_event(buy_in=0, fee=0, extras=[MULLIGAN | {"chips": 5}]), funded_users(1)
    enter_all(event, [ada])
    add_ons.buy(event.pk, ada, 1, extra=1)
    with changing(event.pk) as locked:
        endings.cancel(locked, "No dealers.")
    assert "to your wallet: 2.00" in letters()[ada.email, "Friday Night is cancelled"]


def test_a_clash_goes_by_their_own_session():
    short, long_, [ada] = make_event(name="Short"), make_event(**TWO_SESSIONS), funded_users(1)
    enter_all(short, [ada])
    assert "Session 2 avoids that." in Reader(ada, long_.get_absolute_url()).look()
    with pytest.raises(clashes.ClashError):
        entering.enter(long_.pk, ada, session=1)
    entering.enter(long_.pk, ada, session=2)
    assert clashes.find(short, ada) == []
    reentering.choose_session(long_.pk, ada, 1)
    assert clashes.find(short, ada) == [long_]


@pytest.mark.django_db(transaction=True)
def test_e1_online_a_session_waits_for_its_turn(clock):
    event = make_event(tables_at_once=1, rules=THREES, final_rules=THREES)
    bots = [entry.user for entry in enter_bots(event, 6)]
    play(event, clock, event.bracket.sessions.filter(status="started").exists)
    pages = [Reader(bot, event.get_absolute_url()).look() for bot in bots]
    assert sum("in session 2, table 1. It starts when the session" in one for one in pages) == 3


def test_e2_somebody_who_is_out_is_offered_a_reentry_while_their_table_plays_on(clock):
    event = make_event(reentry={"attempts": 3}, sales_minutes=60, rules=THREES)
    users = funded_users(3)
    enter_all(event, users)
    go_to(event, clock, event.starts_at)
    table = Table.objects.get()
    for number, seat in enumerate(table.seats.order_by("entrant"), start=1):
        table.seats.filter(pk=seat.pk).update(number=number)
    seats = [{"chips": 500, "out": out} for out in ("broke", None, None)]
    summary = {"hand": 1, "hands": 3, "tiebreak": [], "seats": seats}
    Table.objects.update(status="playing", summary=summary)
    readers = [Reader(user, event.get_absolute_url()) for user in users]
    pages = [reader.look() for reader in readers]
    [offer] = [page for page in pages if "Re-enter for 11.00" in page]
    assert "You are out at your table." in offer
    assert "You have 2 tries left." in offer
    press(users[0], event, "re-enter", attempt=2)
    assert "You’re in again Your heat needs 2 more players." in readers[0].look()


SAID = {
    "best-five-and-a-draw": ["one ticket for each attempt", "rounded down to 5.00", "105 minutes"],
    "charity-sessions": ["150.00 to charity", "The house adds 1,000.00", "600.00 + 50%"],
    "club-night": ["Blackjack pays 2:1", "60 minutes", "one substitute", "4th–14th"],
    "leaderboard-night": ["The first attempt is free", "20.00 to the house", "Equal scores share"],
    "one-table-home-game": ["adds 50 chips and costs 5.00", "changes at 9 and 17 entries"],
    "rebuy-weekly": ["cannot play again", "makes the pool up to 500.00", "3rd–7th"],
    "ship-championship": ["12 tables of 6 in 4 sessions", "25,000.00", "goes to the house"],
    "weekly-qualifier": ["no further seat holds one ticket.", "A seat in “finale”"],
}


@pytest.mark.parametrize("name", sorted(path.stem for path in FILES.glob("*.json")))
def test_e4_the_rules_of_each_event_file_are_for_its_expected_field(name, client):
    settings = event_file(name)
    event = make_event(**{"buy_in": 0, "fee": 0, "rules": {}} | settings)
    rules = client.get(f"{event.get_absolute_url()}rules/").text
    assert [words for words in SAID[name] if words not in rules] == []
    for page in (rules, client.get(event.get_absolute_url()).text):
        assert f"Provisional: for {event.expected_entries} " in page


def test_e16_the_rules_give_the_limits_of_each_hand():
    limits = [{"hand": 3, "min_bet": 50, "max_bet": 400}]
    said = rule_text.sheet(make_event(rules={"limits_from": limits}))
    assert "From 5 to 200, in steps of 5. From hand 3, 50 to 400." in said["rules"]["Bets"]
    assert (said["sessions"], said["provisional"], said["prizes"]) == ({}, "", [])

"""The director moves, substitutes and refunds players, through the control room's pages."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from blackjack.proofs.verifying import verify
from bracket.models import Berth, Session
from bracket.rounds import draws, proofs
from bracket.rounds.player_standing import Standing
from core.errors import NotAllowedError
from tests.support.desk import desk_url, give_order, hidden_fields, room_event
from tests.support.evenings import Evening
from tests.support.events import enter_bots, make_event, play
from tournaments.events import terms
from tournaments.models import Entry
from tournaments.money import owing, prize_pool
from tournaments.running.orders import giving

HEATS = {"sessions": "as_they_fill", "tables_at_once": 2, "reentry": {"attempts": None}}
FIXED = {"sessions": [{"minutes": 0}, {"minutes": 30}], "tables_at_once": 1}
TWO_GO_ON = {"stages": [{"advance": 2}, {}]}


def started(clock, guests, absent=(), **settings):
    room = Evening(clock, guests, **settings)
    names = [f"Guest {guest}" for guest in absent]
    terms.entrants(room.event).filter(user__name__in=names).update(checked_in=False)
    room.order("start")
    return room


def prepared(room, name, guest):
    room.event.refresh_from_db()
    target = giving.target(room.event, room.director, entry_id=room.entry(guest).pk)
    return giving.prepare(name, target)


def options(order):
    return {label: key for _, own in order.fields["to"].choices[1:] for key, label in own}


def move(room, guest, words):
    key = next(
        key for label, key in options(prepared(room, "move", guest)).items() if words in label
    )
    return room.order("move", {"to": key}, entry_id=room.entry(guest).pk)


def standing(room, guest):
    return room.event.judge().of_entrant(room.entry(guest).entrant_id).standing


def control_room(client, room):
    client.force_login(room.director)
    return client.get(desk_url("control", room.event))


@pytest.fixture(autouse=True)
def _every_seating_is_proved(_the_audit_agrees):
    yield
    for session in filter(proofs.has_proof, Session.objects.all()):
        assert all(finding.holds for finding in verify(proofs.seating_proof(session)))


def test_e8_a_move_is_marked_logged_and_outdates_both_sheets(clock):
    room = started(clock, 10, **TWO_GO_ON)
    first, second = room.open_matches()
    guest = room.guests_at(first)[0]
    done = move(room, guest, "Table 2, seat 6: empty (leaves tables of 4 and 6)")
    assert room.guests_at(second)[-1] == guest
    assert [one.version for one in room.open_matches()] == [1, 1]
    assert Berth.objects.exclude(moved="").get().moved == Berth.Moved.DIRECTOR
    assert done.outcome == "From table 1, seat 1 to table 2, seat 6"
    assert room.event.acts.get(action="Moved a player").detail == done.outcome
    offered = options(prepared(room, "move", room.guests_at(first)[0]))
    assert not [label for label in offered if label.startswith("Table 2") and "empty" in label]
    room.order("start")
    with pytest.raises(NotAllowedError, match="is being dealt"):
        prepared(room, "move", guest)
    room.play_to_the_end()


def test_e8_no_move_leaves_a_table_with_fewer_than_go_on(clock):
    room = started(clock, 7, **TWO_GO_ON)
    small = room.open_matches()[1]
    move(room, room.guests_at(small)[0], "(leaves a bye)")
    offered = options(prepared(room, "move", room.guests_at(small)[0]))
    assert all("swap" in label for label in offered if label.startswith("Table 1"))


def test_e8_a_swap_across_heats_happens_once_for_two_presses_and_two_tabs(clock, client):
    room = started(clock, 12, **HEATS)
    assert "Start dealing session 1" in control_room(client, room).text
    address = f"{desk_url('act', room.event, 'move')}?entry={room.entry(1).pk}"
    to = next(
        key for label, key in options(prepared(room, "move", 1)).items() if "Guest 7" in label
    )
    forms = [hidden_fields(client.get(address)) | {"to": to, "reason": "Kin"} for _ in range(2)]
    assert [client.post(address, forms[0]).status_code for _ in range(2)] == [302, 302]
    assert "The event has moved on" in client.post(address, forms[1]).text
    assert [room.entry(one).entrant.session.number for one in (1, 7)] == [2, 1]
    assert room.event.acts.filter(action="Moved a player").count() == 1


def test_e3_a_latecomer_takes_an_empty_seat_and_is_checked_in(clock):
    room = started(clock, 10, absent=[10], **TWO_GO_ON)
    move(room, 10, "4 players")
    assert room.table_sizes() == {1: [5, 5]}
    assert standing(room, 10) is Standing.PLAYING
    room.play_to_the_end()
    assert room.entry(10).may_win


def test_e3_a_no_show_plays_a_later_session_or_is_refunded(clock, client):
    room = started(clock, 8, **FIXED, **TWO_GO_ON)
    move(room, 3, "Session 2")
    room.post(room.open_matches()[0], out={1: "no_show", 2: "no_show"})
    shown = control_room(client, room)
    assert [one.user.name for one in shown.context["missed"].rows] == ["Guest 1", "Guest 2"]
    assert shown.context["cards"][0].row is None
    move(room, 1, "Session 2")
    pool = prize_pool.pool(room.event)
    give_order(client, room.event, "refund", f"?entry={room.entry(2).pk}")
    assert room.entry(2).status == Entry.Status.WITHDRAWN
    assert owing.booked_for(room.entry(2)).cash == pool - prize_pool.pool(room.event) == 10_00
    with pytest.raises(NotAllowedError, match="no unplayed entry"):
        prepared(room, "refund", 4)
    room.order("start")
    assert sorted(room.guests_at(room.open_matches()[0])) == [1, 3, 7, 8]
    room.play_to_the_end()


@pytest.mark.django_db(transaction=True)
def test_e8_online_players_swap_until_their_table_opens(clock, client):
    room = Evening(clock)
    room.event = event = make_event(tables_at_once=1, director=room.director, **TWO_GO_ON)
    enter_bots(event, 15)
    room.order("start")
    one, other = (
        event.bracket.rounds.get(number=1).berths.filter(match__number=n)[0] for n in (2, 3)
    )
    assert len(control_room(client, room).context["queue"].rows) == 2
    to = f"swap-{other.match_id}-0-{other.entrant_id}"
    room.order("move", {"to": to}, entry_id=one.entrant.entry.pk)
    play(event, clock)
    seats = event.bracket.rounds.get(number=1).matches.get(number=3).table.seats
    assert seats.filter(user=one.entrant.user_id).exists()


def with_a_substitute(clock):
    room = started(clock, 10, **TWO_GO_ON)
    first = room.open_matches()[0]
    guests = sorted(room.guests_at(first))
    room.play_tables()
    room.end_break()
    sub = {"player": str(room.entry(guests[3]).entrant_id)}
    room.order("substitute", sub, entry_id=room.entry(guests[0]).pk)
    return room, first, guests


def finalists(room, among):
    return sorted(set(room.guests_at(room.open_matches()[0])) & set(among))


def test_e8_a_substitute_keeps_the_seat_through_a_correction_and_wins_with_it(clock):
    room, first, guests = with_a_substitute(clock)
    assert standing(room, guests[0]) is Standing.WITHDREW
    room.correct(first, {guests[1]: 100})
    assert finalists(room, guests) == [guests[2], guests[3]]
    room.post(room.open_matches()[0], {guests[3]: room.round.table_rules.chips + 500})
    assert [room.entry(guests[one]).place for one in (3, 0)] == [1, 5]


@pytest.mark.parametrize(("lowered", "seated"), [((0,), (1, 2)), ((1, 2), (0, 3))])
def test_e6_a_correction_never_leaves_a_substitute_a_seat_too_many(clock, lowered, seated):
    room, first, guests = with_a_substitute(clock)
    room.correct(first, {guests[one]: 100 + one for one in lowered})
    assert finalists(room, guests) == [guests[one] for one in seated]
    assert len(room.guests_at(room.open_matches()[0])) == 4


@pytest.mark.parametrize("is_banned", [False, True])
def test_e8_a_correction_that_wipes_a_round_gives_back_whoever_was_replaced_in_it(clock, is_banned):
    room = started(clock, 12, stages=[{"advance": 4}, {"advance": 2}, {}])
    first = room.open_matches()[0]
    for _ in range(2):
        room.play_tables()
        room.end_break()
    sub = {"player": str(room.entry(12).entrant_id)}
    room.order("substitute", sub, entry_id=room.entry(1).pk)
    assert room.entry(1).entrant.withdrawn
    User.objects.filter(name="Guest 1").update(is_active=not is_banned)
    room.correct(first, {sorted(room.guests_at(first))[3]: 1})
    assert not room.event.bracket.rounds.get(number=3).is_seated
    assert room.entry(1).entrant.withdrawn == is_banned


@pytest.mark.parametrize("leaves_by", ["substitute", "move"])
def test_e8_a_seating_keeps_the_name_of_somebody_who_left_it_and_was_refunded(clock, leaves_by):
    room = started(clock, 6, **FIXED)
    if leaves_by == "move":
        move(room, 6, "Session 2")
    else:
        sub = {"player": str(room.sell().entrant_id)}
        room.order("substitute", sub, entry_id=room.entry(6).pk)
    room.order("refund", entry_id=room.entry(6).pk)
    room.sell(session=2)
    proof = proofs.seating_proof(room.session(1))
    names = {one["id"]: one["name"] for one in proof["players"]}
    assert [names[id_] for id_ in proof["removed"]] == ["Guest 6"]
    room.play_to_the_end()


def test_e3_no_correction_gives_a_result_to_an_attempt_that_was_refunded(clock):
    room = started(clock, 6, **FIXED)
    [match] = room.open_matches()
    room.post(match, out={1: "no_show"})
    room.order("refund", entry_id=room.entry(1).pk)
    with pytest.raises(NotAllowedError, match="Guest 1 missed this table"):
        room.correct(match, out={1: ""})
    assert room.correct(match, {6: 900})


def test_e8_a_waiting_player_substitutes_in_a_heat_and_a_stand_in_needs_a_name(clock, client):
    room = started(clock, 7, **HEATS)
    sub = {"player": str(room.entry(7).entrant_id)}
    room.order("substitute", sub, entry_id=room.entry(1).pk)
    assert [standing(room, one) for one in (1, 7)] == [Standing.MISSED, Standing.PLAYING]
    client.force_login(room.director)
    order = (client, room.event, "substitute", f"?entry={room.entry(2).pk}")
    assert "give their name" in give_order(*order, player="stand-in").text
    shown = give_order(*order, player="stand-in", stand_in="<b>Al")
    assert "played by <bdi>&lt;b&gt;Al</bdi>" in shown.text


def test_e7_extra_tickets_are_in_the_draw_and_cannot_change_while_it_is_held(clock):
    room = started(clock, 12, stages=[{"advance": 2}, {"seats": 6, "tickets": "person"}])
    room.order("tickets", {"tickets": 5}, entry_id=room.entry(12).pk)
    with pytest.raises(NotAllowedError, match="100"):
        room.order("tickets", {"tickets": 101}, entry_id=room.entry(12).pk)
    room.play_tables()
    room.order("start")
    assert max(one.tickets for one in draws.holders(draws.standing_draw(room.round))) == 6
    with pytest.raises(NotAllowedError, match="being held"):
        prepared(room, "tickets", 12)


def test_e8_wishes_part_two_who_wait_for_one_heat_and_fix_a_seat(clock):
    room = Evening(clock, 9, **HEATS)
    room.order("wishes", {"apart_from": "guest 2", "fixed_seat": 1}, entry_id=room.entry(1).pk)
    one, two = room.entry(1).entrant, room.entry(2).entrant
    assert one.apart == two.apart > 0
    assert one.session != two.session
    for guest in range(3, 9):
        room.order("wishes", {"apart_from": "Guest 1"}, entry_id=room.entry(guest).pk)
    with pytest.raises(NotAllowedError, match="up to 8"):
        room.order("wishes", {"apart_from": "Guest 1"}, entry_id=room.entry(9).pk)
    with pytest.raises(NotAllowedError, match="No player in this event"):
        room.order("wishes", {"apart_from": "Nobody"}, entry_id=room.entry(9).pk)
    room.order("start")
    room.order("end-sales")
    room.play_tables()
    assert Berth.objects.get(entrant=one).seat == 1


def test_e8_staff_record_the_seats_chosen_in_order_of_score(clock, client):
    room = started(clock, 10, seat_choice="score", **TWO_GO_ON)
    room.play_tables()
    room.end_break()
    [final] = room.open_matches()
    assert "Record seats" in control_room(client, room).text
    query = f"?match={final.pk}"
    keys = list(client.get(desk_url("act", room.event, "seats") + query).context["order"].fields)
    twice = give_order(client, room.event, "seats", query, **dict.fromkeys(keys, 2))
    assert "Seat 2 is given to more than one" in twice.text
    give_order(client, room.event, "seats", query, **dict(zip(keys, (6, 5, 2, 1), strict=True)))
    assert room.guests_at(final) == sorted(room.guests_at(final), reverse=True)
    assert set(final.berths.values_list("moved", flat=True)) == {Berth.Moved.CHOICE}


def test_e4_a_delay_in_play_puts_off_the_coming_sessions_and_the_cut_off(clock):
    room = started(clock, 8, sales_minutes=20, **FIXED)
    before = (room.session(2).starts_at, room.event.sales_end_at)
    room.order("delay", {"minutes": 15})
    after = (room.session(2).starts_at, room.event.sales_end_at)
    assert [(new - old).seconds for old, new in zip(before, after, strict=True)] == [900, 900]


def test_e1_the_control_room_has_a_card_for_each_of_the_rooms_tables(clock, client):
    room = started(clock, 30, tables_at_once=2, table_names=["Red", "Blue"], rules={"minutes": 20})
    room.order("start")
    shown = control_room(client, room)
    cards = shown.context["cards"]
    assert [(one.name, one.row.match.session.number, one.then.session.number) for one in cards] == [
        ("Red", 1, 2),
        ("Blue", 1, 2),
    ]
    assert shown.text.count(">20:00<") == 2
    queue = shown.context["queue"].rows
    assert [(one.session.number, len(one.players), one.booked) for one in queue] == [
        (2, 12, 12),
        (3, 6, 6),
    ]
    for card in cards:
        room.post(card.row.match)
    assert (
        f'?session={room.session(2).pk}">Start dealing session 2' in control_room(client, room).text
    )


def test_a_larger_room_costs_the_control_room_no_more_queries(clock, client):
    room = Evening(clock)
    client.force_login(room.director)

    def queries(players, tables):
        event = room_event(room.director, players, tables_at_once=tables, name=f"For {players}")
        with CaptureQueriesContext(connection) as made:
            assert len(client.get(desk_url("control", event)).context["cards"]) == tables
        return len(made)

    assert queries(12, 1) == queries(36, 2)

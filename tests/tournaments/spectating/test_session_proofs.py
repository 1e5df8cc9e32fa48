"""The proofs of sessions and lots, from events as a room runs them."""

import pytest

from blackjack.proofs.verifying import verify
from bracket.models import Berth, Entrant, Lot, SeatCard, Session
from bracket.rounds import proofs
from tests.support.evenings import Evening
from tests.support.proofs import check_proofs
from tests.tournaments.spectating.support import text_of
from tournaments.entries import entering

pytestmark = pytest.mark.django_db

FIXED = {"sessions": [{"minutes": 0}, {"minutes": 60}], "tables_at_once": 2}


def address(room, rest):
    return f"/events/{room.event.slug}/{rest}/"


def fetched(client, room, rest):
    return client.get(f"{address(room, rest)}proof.json").json()


def holds(proof):
    return verify(proof)[-1].holds


def notes(proof):
    assert holds(proof)
    return [one.detail for one in verify(proof) if one.step == "note"]


def test_x5_a_session_on_sale_shows_its_hash_and_not_its_seed(client, clock):
    room = Evening(clock, 3, **FIXED)
    listing = client.get(f"{address(room, 'rounds/1')}check/").text
    for session in room.event.bracket.sessions.all():
        path = address(room, f"rounds/1/sessions/{session.number}")
        page, refusal = client.get(f"{path}check/").text, client.get(f"{path}proof.json")
        assert session.commitment in page
        assert session.commitment in listing
        assert refusal.status_code == 409
        assert session.seed not in page + listing + refusal.text
    for missing in ("rounds/1/sessions/3", "rounds/2/sessions/1", "lots/1"):
        assert client.get(f"{address(room, missing)}check/").status_code == 404


def test_e8_seat_cards_are_proved_with_those_who_left_or_came_late(client, clock):
    room = Evening(clock, 9, **FIXED, table_names=["Red", "Blue"])
    entering.withdraw(room.event.pk, room.entry(2).user)
    room.order("start")
    room.sell(session=1)
    proof = fetched(client, room, "rounds/1/sessions/1")
    assert (proof["kind"], proof["table_names"]) == ("cards", ["Red", "Blue"])
    assert notes(proof) == ["not by lot: 1 took an empty seat"]
    assert [step["tables"] for step in proof["steps"] if step["id"] > 10**9] == [2, 0]
    assert "Guest 2" not in str(proof)
    assert fetched(client, room, "rounds/1") == proof

    SeatCard.objects.filter(pk=SeatCard.objects.first().pk).update(seat=7)
    assert not holds(fetched(client, room, "rounds/1/sessions/1"))


def test_a_first_session_that_nobody_played_has_no_proof(client, clock):
    room = Evening(clock, **FIXED)
    for _ in range(8):
        room.sell(session=2)
    room.order("start")
    assert client.get(f"{address(room, 'rounds/1/sessions/1')}proof.json").status_code == 409
    room.advance(3600)
    room.play_to_the_end()
    assert "Session 1" not in text_of(client, f"{address(room, 'rounds/1')}check/")
    assert fetched(client, room, "rounds/1")["session"] == 2
    assert "cards" in check_proofs(room.event)


def test_e8_groups_fixed_seats_and_hand_moves_in_the_ordinary_lot(client, clock):
    room = Evening(clock, 15, rules={"table_size": 8})
    group = [room.entry(one).entrant_id for one in range(1, 11)]
    Entrant.objects.filter(pk__in=group).update(apart=1, fixed_seat=8)
    room.order("start")
    proof = fetched(client, room, "rounds/1")
    assert 8 in [one["seat"] for one in proof["added"]]
    assert sum(one["origin"] > 10**12 for one in proof["players"]) == 10
    assert notes(proof) == [f"not by lot: {len(proof['added'])} changed places for a fixed seat"]

    moved, given_up = Berth.objects.filter(moved="")[:2]
    Berth.objects.filter(pk=moved.pk).update(moved=Berth.Moved.DIRECTOR)
    substitute = Entrant.objects.create(bracket=room.event.bracket, number=99, user=room.director)
    Berth.objects.filter(pk=given_up.pk).update(entrant=substitute, replaces=given_up.entrant)
    proof = fetched(client, room, "rounds/1")
    assert {one["why"] for one in proof["added"]} == {"access", "director", "substitute"}
    assert proof["departed"] == [{"id": given_up.entrant.number, "why": "replaced"}]
    assert not any("corrected" in note for note in notes(proof))


def test_a_plain_events_seating_has_only_the_fields_of_the_first_release(clock):
    room = Evening(clock, 8)
    room.order("start")
    Berth.objects.filter(pk=Berth.objects.first().pk).update(moved=Berth.Moved.CORRECTION)
    proof = proofs.seating_proof(room.session(1))
    assert list(proof)[6:] == ["table_count", "in_person", "players", "tables", "removed", "added"]
    assert list(proof["added"][0]) == ["id", "table", "name"]


def test_e5_playoffs_and_their_lots_have_proofs(client, clock):
    room = Evening(clock, 12, stages=[{"leaders": 3}, {}], tables_at_once=1)
    room.order("start")
    room.play_tables({1: 900} | dict.fromkeys(range(2, 13), 0))
    for match in room.open_matches():
        room.post(match, {2: 400, 5: 300, 6: 300})
    room.post(room.open_matches()[0], out=dict.fromkeys((5, 6), "no_show"))
    assert check_proofs(room.event) == {"seating", "sessions", "sessions-1", "leaders"}
    assert "Playoff" in text_of(client, f"{address(room, 'rounds/1')}check/")


def test_x5_a_lot_is_withheld_while_its_round_is_being_seated(client, clock):
    room = Evening(clock, 14, tables_at_once=2)
    room.order("start")
    lot = Lot.objects.get()
    path = address(room, f"lots/{lot.pk}")
    assert holds(client.get(f"{path}proof.json").json())
    other = Evening(clock, director=room.director, name="Another", slug="another")
    assert client.get(f"{address(other, f'lots/{lot.pk}')}proof.json").status_code == 404

    Session.objects.filter(seed=lot.seed).update(status=Session.Status.SEATING)
    page, refusal = client.get(f"{path}check/").text, client.get(f"{path}proof.json")
    assert refusal.status_code == 409
    assert "stays secret" in page
    assert lot.seed not in page + refusal.text


def test_x5_no_lot_keeps_a_secret_seed_through_a_correction(clock):
    room = Evening(clock, 18, stages=[{}, {"seats": 5, "fill": "best"}])
    room.order("start")
    room.play_tables()
    room.end_break()
    assert "best" in check_proofs(room.event)
    match = room.session(1).matches.first()
    room.correct(match, {max(room.guests_at(match)): 5_000})
    assert "best" in check_proofs(room.event)
    secret = Session.objects.filter(status=Session.Status.WAITING).values("seed")
    assert not Lot.objects.filter(seed__in=secret).exists()


def test_a_lot_for_moving_up_names_the_table_as_the_room_does(clock):
    room = Evening(clock, 12, tables_at_once=1, table_names=["Red"], stages=[{}, {}])
    room.order("start")
    room.post(room.open_matches()[0])
    match = room.open_matches()[0]
    first, second, third, *_ = room.guests_at(match)
    room.post(match, {first: 5_000, second: 900, third: 900})
    room.order("disqualify", entry_id=room.entry(first).pk)
    assert "lot-2" in check_proofs(room.event)
    assert Lot.objects.get(label="lot-2").title.startswith("Who moves up at session 2, table Red")

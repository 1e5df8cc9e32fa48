"""Deals at the final table (E12)."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import NotAllowedError
from tests.support.desk import desk_url, hidden_fields, member
from tests.support.evenings import Evening
from tests.support.events import audit_problems, play, played_event, round_is
from tests.support.forms import inputs_of
from tournaments.money import deals
from tournaments.running import scorekeeping
from tournaments.running.orders import giving

WEIGHTS = st.lists(st.integers(0, 10**9), min_size=2, max_size=8)


@given(st.integers(0, 10**9), WEIGHTS, st.integers(0, 10**8), st.sampled_from([0, 5_00]))
def test_a_split_adds_up_and_never_favours_a_smaller_stack(total, chips, least, unit):
    amounts = deals.split(total, chips, least=least, unit=unit)
    assert sum(amounts) == total
    pairs = list(zip(chips, amounts, strict=True))
    assert all(a >= b for more, a in pairs for fewer, b in pairs if more > fewer)


def test_by_chips_each_first_gets_what_they_are_sure_of():
    assert deals.split(1000, [600, 300, 100], least=200) == [440, 320, 240]


@pytest.fixture
def room(db, clock):
    """One table of five, with 500.00 to share as 50, 30 and 20%."""
    room = Evening(clock, 5, buy_in=100_00, shares=[50_00, 30_00, 20_00])
    room.order("start")
    return room


def go_broke(room, *guests):
    """In this order, by the count after hand 8."""
    [match] = room.open_matches()
    hands = {guest: hand for hand, guest in enumerate(guests, start=1)}
    lines = [
        line._replace(half_chips=0, out="broke", left_after=hands[guest])
        if guest in hands
        else line
        for line, guest in zip(room.sheet(match), room.guests_at(match), strict=True)
    ]
    scorekeeping.enter(room.event.pk, match.pk, match.version, lines, room.director, after_hand=8)


def key(room, guest):
    return room.entry(guest).entrant.berths.get().pk


def agree(room, amounts, **more):
    typed = {f"amount_{key(room, guest)}": amount for guest, amount in amounts.items()}
    return room.order("deal", typed | more)


def prizes(room):
    return [room.entry(guest).prize // 100 for guest in range(1, room.sold + 1)]


def test_a_split_by_chips_is_shown_and_then_paid(room, client):
    go_broke(room, 5, 4)
    client.force_login(room.director)
    address, keys = desk_url("act", room.event, "deal"), [key(room, n) for n in (1, 2, 3)]
    assert address in client.get(desk_url("control", room.event)).text
    form = hidden_fields(client.get(address))
    assert "chips first" in client.post(address, form | {"fill": "Split by chips"}).text

    form |= {f"chips_{pk}": chips for pk, chips in zip(keys, (100, 300, 600), strict=True)}
    filled = inputs_of(client.post(address, form | {"fill": "Split by chips"}))
    assert [filled[f"amount_{pk}"] for pk in keys] == ["120.00", "160.00", "220.00"]
    assert not room.event.entries.exclude(dealt=None).exists()

    for _ in range(2):
        assert client.post(address, filled | {"reason": "It is late"}).status_code == 302
    room.advance()
    assert (room.event.status, prizes(room)) == ("finished", [120, 160, 220, 0, 0])
    assert "220.00 to seat" in room.event.acts.get(action="Recorded a deal").detail
    for path in ("", "standings/"):
        page = client.get(room.event.get_absolute_url() + path).text
        assert "A deal was agreed" in page
        assert "It is late" not in page
    assert audit_problems() == []


def test_the_amounts_must_add_up_to_the_prizes_still_open(room):
    go_broke(room, 5, 4, 3)
    with pytest.raises(NotAllowedError, match=r"100\.00 too much: it must add up to 400\.00"):
        agree(room, {1: "250", 2: "250"})
    with pytest.raises(NotAllowedError, match="less than everything"):
        agree(room, {1: "0", 2: "0"}, to_play_for="400")
    agree(room, {1: "199", 2: "201"})
    assert prizes(room) == [199, 201, 100, 0, 0]
    assert audit_problems() == []


def test_what_is_left_to_play_for_goes_to_the_winner_and_follows_a_correction(room):
    agree(room, dict.fromkeys(range(1, 6), "90"), to_play_for="50")
    assert room.event.status == "running"
    room.post(final := room.open_matches()[0])
    assert prizes(room) == [140, 90, 90, 90, 90]
    room.correct(final, {4: 1500})
    assert prizes(room) == [90, 90, 90, 140, 90]
    assert audit_problems() == []


def test_a_second_deal_leaves_alone_what_was_agreed_with_those_who_are_out(room):
    agree(room, dict.fromkeys(range(1, 6), "80"), to_play_for="100")
    go_broke(room, 5, 4, 3)
    agree(room, {1: "120", 2: "140"})
    assert prizes(room) == [120, 140, 80, 80, 80]
    assert audit_problems() == []


def test_a_deal_is_void_if_a_correction_puts_an_outsider_above_its_parties(room, client):
    go_broke(room, 5)
    agree(room, dict.fromkeys(range(1, 5), "120"), to_play_for="20")
    room.post(final := room.open_matches()[0], {5: 0}, {5: "broke"})
    assert prizes(room) == [140, 120, 120, 120, 0]
    room.correct(final, {5: 1500}, {5: ""})
    assert prizes(room) == [150, 100, 0, 0, 250]
    assert "A deal was agreed" not in client.get(room.event.get_absolute_url()).text
    assert audit_problems() == []


def test_the_part_of_somebody_disqualified_afterwards_goes_to_the_others(room):
    agree(room, dict.fromkeys(range(1, 6), "100"))
    room.order("disqualify", entry_id=room.entry(2).pk)
    assert prizes(room) == [125, 0, 125, 125, 125]
    assert audit_problems() == []


def test_there_is_no_deal_before_the_final(db, clock):
    room = Evening(clock, 12)
    room.order("start")
    with pytest.raises(NotAllowedError, match="only at the final table"):
        room.order("deal")


@pytest.mark.parametrize("left", [0, 4_00])
def test_online(db, clock, left):
    event, director = played_event(clock, 4, round_is(1, "playing")), member("Director")
    order = giving.prepare("deal", giving.target(event, director))
    amounts = order.fills["Split equally"]({"to_play_for": left})
    typed = {name: f"{amount / 100}" for name, amount in (amounts | {"to_play_for": left}).items()}
    giving.give("deal", event.pk, director, typed | {"reason": "Agreed in chat"})
    assert " to player " in event.acts.get(action="Recorded a deal").detail
    event = play(event, clock)
    paid = sorted(event.entries.values_list("prize", flat=True))
    assert paid == ([9_00, 9_00, 9_00, 13_00] if left else [10_00] * 4)
    assert audit_problems() == []


def test_odd_coins_never_move_between_a_deals_parties_and_those_who_are_out(db, clock):
    room = Evening(clock, 5, buy_in=20_06, shares=[39_00, 22_00, 15_00, 13_00, 11_00])
    room.order("start")
    go_broke(room, 5, 4, 3)
    order = giving.prepare("deal", giving.target(room.event, room.director))
    agreed = list(order.fills["Split equally"]({}).values())
    agree(room, {guest: f"{amount / 100}" for guest, amount in enumerate(agreed, start=1)})
    assert [room.entry(guest).prize for guest in (1, 2)] == agreed
    assert audit_problems() == []


def test_a_deal_is_void_once_its_table_is_played_again(db, clock):
    room = Evening(clock, 8, buy_in=100_00, shares=[100_00], stages=[{"advance": 2}, {}])
    room.order("start")
    first = room.open_matches()[0]
    room.play_tables()
    room.end_break()
    berths = room.open_matches()[0].berths.all()
    room.order("deal", {f"amount_{one.pk}": "190" for one in berths} | {"to_play_for": "40"})
    effect = room.correct(first, {max(room.guests_at(first)): 1500})
    assert "The deal is void, since its table has changed. The prize list holds." in effect
    room.correct(first)
    room.play_to_the_end()
    assert sorted(prizes(room))[-2:] == [0, 800]
    assert audit_problems() == []

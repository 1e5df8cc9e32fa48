"""What an event's settings bring to the tables that the site deals."""

import pytest

from blackjack.proofs.verifying import verify
from bracket.models import Session
from bracket.rounds import dealing
from tables import loading
from tables.models import Seat, Table
from tables.proofs import table_proof
from tests.support.evenings import Evening
from tests.support.events import enter_bots, make_event, play, played_event
from tournaments.money import add_ons
from wallet import play_money

ITEMS = [{"places": [{"item": "A watch"}, {"item": "A cap"}]}]


@pytest.mark.django_db(transaction=True)
def test_e15_a_bought_power_chip_is_played_at_its_one_table_and_proved(clock, client):
    extras = [{"name": "Second Power Chip", "price": 2_00, "to": "pool", "power_chips": 1}]
    rules = {"hands": 3, "power_chips": 0, "table_size": 3, "min_bet": 20_000}
    event = make_event(format="series", rules=rules, extras=extras)
    buyers = [entry.user for entry in enter_bots(event, 6)][1:]
    for buyer in buyers:
        play_money.grant(buyer, 2_00, f"test-extra:{buyer.pk}")
        add_ons.buy(event.pk, buyer, 1, extra=1)
    play(event, clock)

    holders = Seat.objects.filter(extra_power_chips__gt=0)
    assert sorted(
        holders.values_list("user", "extra_power_chips", "table__match__round__number")
    ) == [(buyer.pk, 1, 1) for buyer in sorted(buyers, key=lambda user: user.pk)]
    needed = 0
    for table in Table.objects.all():
        bought = list(table.seats.order_by("number").values_list("extra_power_chips", flat=True))
        opening = loading.opening(table, loading.seats_of(table)).table
        assert [player.power_chips for player in opening.main.players] == bought
        proof = table_proof(table)
        assert client.get(f"{table.get_absolute_url()}script/").json() == proof["script"]
        assert all(finding.holds for finding in verify(proof))
        assert proof["script"].pop("extra_power_chips", None) == (bought if any(bought) else None)
        needed += not all(finding.holds for finding in verify(proof))
    assert needed


@pytest.mark.django_db(transaction=True)
def test_e16_eight_play_online_under_changing_limits_and_the_timer_is_ignored(clock):
    limits = [{"hand": 2, "min_bet": 50, "max_bet": 50}]
    rules = {"hands": 3, "table_size": 8, "limits_from": limits, "minutes": 1}
    played_event(clock, 8, rules=rules | {"blackjack_pays": "2:1"}, prizes=ITEMS)
    table = Table.objects.get()
    assert (table.seats.count(), table.summary["hand"], table.cuts) == (8, 3, [1, 2])
    assert table.goal == "Places decide the prizes"
    proof = table_proof(table)
    assert all(finding.holds for finding in verify(proof))
    bets = {move[2:] for move in proof["script"]["hands"][2]["moves"] if "bet" in move}
    assert bets == {"bet 50"}


@pytest.mark.django_db(transaction=True)
def test_e5_a_lone_player_plays_every_hand_of_a_leaderboards_table(clock):
    rules = {"hands": 3, "table_size": 2, "max_bet": 50}
    played_event(clock, 3, rules=rules, stages=[{"leaders": 1}])
    assert sorted((one.seats.count(), one.summary["hand"]) for one in Table.objects.all()) == [
        (1, 3),
        (2, 3),
    ]
    for table in Table.objects.all():
        assert table.goal == "Top stack overall wins"
        assert all(finding.holds for finding in verify(table_proof(table)))


def test_a_table_names_its_goal_only_where_its_cuts_would_mislead(clock):
    room = Evening(clock, 8, stages=[{"leaders": 3}, {}])
    room.order("start")
    first = room.session(1)
    playoffs = [Session(round=first.round, playoff=1, own_cuts=cuts) for cuts in ([1], [2], [])]
    assert [dealing._goal(one) for one in (first, *playoffs, room.session(1, 2))] == [
        "Top 3 overall go on",
        "Playoff: winner goes on",
        "Playoff: top 2 go on",
        "Playoff across tables",
        "",
    ]

"""Trying a decision again."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from django.test import Client

from blackjack import engine, views
from blackjack.bots import choose_move
from blackjack.commands import Action, Move, StartHand, parse_move
from blackjack.formats import default_rules
from blackjack.proofs.verifying import verify
from blackjack.redrawing import HandSoFar, redraw
from blackjack.shoe import StackedShoe, first_shoe
from core.errors import NotAllowedError
from study.jobs import working
from study.reviews.retrying import open_retry
from tables import audit, control, history, practice
from tables.models import Table
from tables.proofs import table_proof
from tests.support.people import make_user
from tests.support.reviews import ONE_BET, play_as_bots, thrown_away
from tests.support.tables import begin, get_ready, make_table, seat_in_order, state_of


@pytest.fixture
def ada(db, clock, client):
    client.force_login(user := make_user("Ada"))
    return user


def wild(rules, table, own, dice):
    """Spends its Secret Bets and Power Chips early, and lets some clocks run out."""
    move, options = choose_move(rules, table, own, dice), own["options"]
    if dice.random() < 0.1:
        return Move(move.seat, Action.TIMEOUT)
    if "bet" in options:
        return move._replace(secret=options["bet"]["secret"] and dice.random() < 0.5)
    if "swap" in options and dice.random() < 0.3:
        return Move(move.seat, Action.SWAP, card=2)
    if "double" in options and dice.random() < 0.3:
        return Move(move.seat, Action.DOUBLE, power=options["double"]["power"])
    return move


def seen(game, seat):
    return views.see_table(game), views.see_own(game, seat)


def check_sound(table):
    assert list(audit.problems()) == []
    findings = verify(table_proof(table))
    assert [one.step for one in findings if one.holds] == ["seed", "key", "note", "cards", "play"]


@pytest.mark.parametrize("format_name", ["cruise", "elimination", "series"])
def test_it_starts_as_the_player_saw_it_then_replays_verifies_and_audits(ada, format_name):
    changes = {"hands": 4, "elimination_hands": [], "long_hands": [], "count_after": []}
    source = play_as_bots(begin(make_table([], 4, format_name, **changes)), choose=wild)
    script, steps = history.table_script(source), list(history.all_steps(source))
    turns = [pair for pair in pairwise(steps) if type(pair[1].order) is Move]
    for before, step in turns[:: len(turns) // 6]:
        table, seat = begin(open_retry(ada, source, step.live.seq)), step.order.seat
        live = state_of(table)
        assert seen(live.table, seat) == seen(before.live.table, seat)
        assert (live.setup.humans, live.sitting_out) == ({seat}, set())
        check_sound(play_as_bots(table))
    assert history.table_script(source) == script
    last = table.moves.filter(order__startswith="move").order_by("seq").last()
    check_sound(play_as_bots(begin(open_retry(ada, table, last.seq))))


def test_a_proof_cannot_pass_off_given_cards_as_drawn(ada):
    source = play_as_bots(begin(make_table([], 2, "cruise", hands=2)))
    seq = source.moves.filter(order__endswith="stand").order_by("seq").last().seq
    proof = table_proof(play_as_bots(begin(open_retry(ada, source, seq))))
    assert not verify(proof | {"given_cards": 3})[-1].holds
    assert not verify(proof | {"seats": [2, 1]})[-1].holds
    del proof["given_cards"]
    assert not verify(proof)[-1].holds


def test_a_table_of_several_people_cannot_have_its_cards_taken_on_trust(ada, monkeypatch):
    seat_in_order(monkeypatch)
    table = make_table([ada, ben := make_user("Ben")], format="cruise", hands=1)
    get_ready(table, ada, "hers")
    get_ready(table, ben, "his")
    proof = table_proof(play_as_bots(begin(table)))
    cards = sum(len(hand["cards"].split()) for hand in proof["script"]["hands"])
    assert verify(proof | {"given_cards": cards})[-1][:2] == ("given", False)


def test_it_has_the_same_company(ada, monkeypatch):
    source = thrown_away(monkeypatch, [ada], bots=1)
    source.has_experts = source.has_coach = True
    table = open_retry(ada, source, 5)
    assert (table.has_experts, table.has_coach) == (True, True)


def test_a_knockout_card_comes_once_and_no_later_than_it_would_have():
    rules = default_rules("series")
    cut = first_shoe(b"", rules).cut
    assert first_shoe(b"", rules, ("2S", "KO")).knockouts == ()
    assert {first_shoe(b"%d" % n, rules, ("2S",) * (cut - 1)).knockouts for n in range(9)} == {
        (0,),
        (1,),
    }


def redrawn(cards, moves, seed, **changes):
    rules = default_rules("elimination").changed(changes)
    table = engine.open_table(rules, [50_000] * 2, StackedShoe())
    commands = (StartHand(), *(parse_move(int(move[0]), move[2:]) for move in moves.split(",")))
    return redraw(table, HandSoFar((*cards.split(),), commands), 2, Random(seed))


SURRENDERED = "9S 7H AD 7S 9H 5D", "1 bet 9000 secret,2 bet 500,1 insure 500,2 decline,1 surrender"
STOOD = "9S 7H AD KS 9H 9C", "1 bet 500 secret,2 bet 500,1 timeout,2 decline,1 stand"
DOUBLED_FOR_LESS = "5S 7H TD 6S 9H 5D KC", "1 bet 9000 secret,2 bet 500,1 double 700"
DOUBLED = "5S 7H TD 6S 9H TH 2D", "1 bet 12000 secret,2 bet 500,1 double"


@pytest.mark.parametrize(
    ("twins", "hiding"),
    [
        ((SURRENDERED, STOOD), {"player_hole_card": True, "face_down_doubles": "never"}),
        ((DOUBLED_FOR_LESS, DOUBLED), {"face_down_doubles": "always"}),
    ],
)
def test_what_was_hidden_leaves_no_trace(twins, hiding):
    for seed in range(8):
        one, other = (redrawn(*hand, seed, **hiding) for hand in twins)
        assert one == other


def test_the_dealers_new_hole_card_is_any_that_the_peek_allows():
    hands = [redrawn("9S 7H TD 7S 9H 5D", "1 bet 500,2 bet 500,1 stand", n) for n in range(99)]
    assert Counter(hand.cards[-1][0] for hand in hands).keys() == set("23456789TJQK")
    assert {hand.cards[:-1] for hand in hands} == {("9S", "7H", "TD", "7S", "9H")}


def test_a_double_click_opens_one_table_and_the_usual_limits_hold(client, ada, monkeypatch):
    source = thrown_away(monkeypatch, [ada], bots=1)
    url = f"/tables/{source.code}/retry/5/"
    assert (
        client.post(url).url == client.post(url).url == ada.practice_tables.get().get_absolute_url()
    )
    for _ in range(practice.MOST_OPEN):
        begin(ada.practice_tables.last())
        answer = client.post(url, follow=True)
    assert "Close one first" in answer.text
    assert "/accounts/login/" in Client().post(url).url
    Table.objects.filter(pk=source.pk).update(listed=False)
    assert Client().post(url).status_code == 404


def test_only_a_decision_of_a_seat_that_still_played_at_a_finished_table(ada):
    source = begin(make_table([ada], 2, "cruise", hands=2))
    with pytest.raises(NotAllowedError, match="has finished"):
        open_retry(ada, source, 3)
    control.disqualify(source.pk, ada.pk)
    play_as_bots(source)
    for seq in (0, 2, 3, 9999):
        with pytest.raises(NotAllowedError, match="No decision"):
            open_retry(ada, source, seq)
    moves = source.moves.filter(order__startswith="move").order_by("seq")
    own = f"move {source.seats.get(user=ada).number}"
    with pytest.raises(NotAllowedError, match="given up"):
        open_retry(ada, source, moves.filter(order__startswith=own).first().seq)
    check_sound(play_as_bots(begin(open_retry(ada, source, moves.last().seq))))


def test_a_retrys_review_begins_with_its_own_hand(client, ada):
    source = play_as_bots(begin(make_table([ada], 1, "cruise", hands=2, **ONE_BET)))
    seat = source.seats.get(user=ada).number
    bet = source.moves.filter(order__startswith=f"move {seat} bet").order_by("seq")[1]
    table = play_as_bots(begin(open_retry(ada, source, bet.seq)))
    client.post(url := f"/tables/{table.code}/review/{seat}/")
    working.work_off()
    answer = client.get(url).json()["answer"]
    assert {one["hand"] for one in answer["hands"] + answer["decisions"]} == {2}
    assert ada.practice_reviews.get().is_retry

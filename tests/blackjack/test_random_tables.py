"""What must hold at every table, checked on seeded random ones."""

import json
from collections import Counter
from decimal import Decimal
from random import Random

import pytest

from blackjack import engine, views
from blackjack.commands import Action, Move, RefusedError
from blackjack.scripts.playing import script_result
from blackjack.scripts.reading import read_script
from blackjack.scripts.writing import write_script
from blackjack.table.state import FORFEITS, Exit
from tests.blackjack.random_tables import all_steps, games


def test_the_random_tables_reach_every_event_and_every_way_out():
    events = [event for step in all_steps() for event in step.events]
    assert {event.kind for event in events} == set(views._SHOWN_FACTS)
    assert {event.facts["reason"] for event in events if event.kind == "out"} == set(Exit)
    tiebreaks = [event.facts for event in events if event.kind == "tiebreak"]
    assert len({(facts["for_lowest"], facts["repeat"]) for facts in tiebreaks}) == 4


def test_every_table_ends_with_places_that_decide_every_cut():
    for game in games():
        table = game.steps[-1].after
        assert table.over, game.seed
        for player, place in zip(table.main.players, table.places, strict=True):
            assert place == 1 + sum(other < place for other in table.places), game.seed
            last_shared = place + table.places.count(place) - 1
            undecided = any(place <= cut < last_shared for cut in table.main.cuts)
            assert player.out in FORFEITS or not undecided, game.seed


def test_e5_a_table_with_no_cut_plays_on_while_anybody_can_bet_and_compares_nobody():
    uncut = [game for game in games() if not game.steps[0].before.main.cuts]
    assert {len(game.steps[0].before.main.players) for game in uncut} >= {1, 8}
    kinds = {event.kind for game in uncut for step in game.steps for event in step.events}
    assert "knockout_card" in kinds
    assert not kinds & {"tiebreak", "spared"}
    for game in uncut:
        end = game.steps[-1].after.main
        assert end.hand_number == end.last_hand or not end.remaining, game.seed
        assert not {player.out for player in end.players} & {Exit.ELIMINATED, Exit.KNOCKED_OUT}
        for step in game.steps:
            view = views.see_centre(step.after)
            assert not any(map(view.get, ("next_elimination", "knockout_live", "knockout_due")))


def test_e16_every_bet_is_within_the_limits_of_its_hand():
    under_changed_limits = 0
    for step in all_steps():
        rules, number = step.after.rules, step.after.main.hand_number
        changes = [(0, rules.min_bet, rules.max_bet), *rules.limits_from]
        since, least, most = max(change for change in changes if change[0] <= number)
        for event in step.events:
            if event.kind == "bet":
                assert least <= event.facts["amount"] <= most
                under_changed_limits += since > 0
    assert under_changed_limits > 100


def test_no_stack_goes_negative_and_nobody_stakes_more_than_they_have():
    for step in all_steps():
        table = step.after
        assert all(player.chips >= 0 for player in table.main.players + table.contest.players)
        assert all(box.free >= 0 for box in (table.hand.boxes if table.hand else ()))


def test_real_stacks_change_only_by_results_and_late_penalties():
    for step in all_steps():
        expected = Counter()
        for event in step.events if step.before.tiebreak is None else ():
            if event.kind == "result":
                expected[event.seat] += event.facts["net"]
            elif event.kind == "late_penalty":
                expected[event.seat] -= event.facts["amount"]
        for old, new in zip(step.before.main.players, step.after.main.players, strict=True):
            assert (new.chips - old.chips) / 2 == expected[old.seat]


def points(cards):
    hard = sum("A23456789".find(card[0]) + 1 or 10 for card in cards)
    return hard + 10 if hard < 12 and any(card[0] == "A" for card in cards) else hard


def worth(held, dealer, pays):
    """What one chip on this hand wins, worked out apart from the engine."""
    own = points([dealt.card for dealt in held.cards])
    natural = own == 21 and len(held.cards) == 2 and not held.from_split and not held.swapped
    if points(dealer[:2]) == 21:
        return 0 if natural else -1
    if held.ending == "surrendered":
        return -0.5
    if natural or own > 21:
        return {"3:2": 1.5, "2:1": 2, "1:1": 1}[pays] if natural else -1
    return 1 if points(dealer) > 21 else (own > points(dealer)) - (own < points(dealer))


def test_every_result_follows_from_the_cards_and_the_wagers():
    hands = [s.after.hand for s in all_steps() if any(e.kind == "result" for e in s.events)]
    assert len(hands) > 500
    for hand in hands:
        for box in hand.boxes:
            won = sum(
                (box.bet + held.doubled) * worth(held, hand.dealer, hand.rules.blackjack_pays)
                for held in box.holdings
            )
            assert box.net == won + box.insurance * (2 if points(hand.dealer[:2]) == 21 else -1)


def candidate_moves(table):
    """Moves on both sides of every limit, each with whether the seat's options offer it."""
    seat = table.open_hand.box.seat
    options = views.see_own(table, seat)["options"]
    for action in set(Action) - {Action.TIMEOUT}:
        option = options.get(action, {})
        plain = Move(seat, action, card=int(action is Action.SWAP))
        yield plain, action in options
        yield plain._replace(seat=seat % 7 + 1), False
        if "step" in option:
            least, most, step = (Decimal(option[name]) for name in ("min", "max", "step"))
            for amount in (least - Decimal("0.5"), least, most, most + step):
                yield plain._replace(amount=amount), least <= amount <= most
        for flag in {"secret", "power"} & set(option):
            yield plain._replace(**{flag: True}), option[flag]


def test_H13_options_agree_with_what_is_accepted_and_a_refusal_changes_nothing():
    open_steps = [step for step in all_steps() if step.before.open_hand]
    for step in Random(1).sample(open_steps, 2_000):
        fingerprint = hash(step.before)  # Only a state that is frozen throughout has one.
        for move, offered in candidate_moves(step.before):
            if offered:
                engine.apply(step.before, move)
            else:
                with pytest.raises(RefusedError, match=r"\w+\.$"):
                    engine.apply(step.before, move)
        assert hash(step.before) == fingerprint
        assert engine.apply(step.before, step.command) == (step.after, step.events)


def test_a_written_script_replays_to_the_same_result():
    for game in games():
        commands = [step.command for step in game.steps]
        written = write_script(game.format_name, game.steps[0].before, commands)
        end, events = game.steps[-1].after, [e for step in game.steps for e in step.events]
        assert script_result(read_script(json.loads(json.dumps(written)))) == {
            "hands": [event.facts for event in events if event.kind == "hand_settled"],
            "refused": [],
            "out": {str(player.seat): player.out for player in end.main.players if player.out},
            "next": None,
            "places": list(end.places),
        }, game.seed


def test_every_view_is_plain_json():
    for step in Random(2).sample(all_steps(), 1_000):
        sent = [views.see_table(step.after), views.see_own(step.after, 1)]
        sent += [views.see_event(event, 1) for event in step.events]
        assert json.loads(json.dumps(sent)) == sent

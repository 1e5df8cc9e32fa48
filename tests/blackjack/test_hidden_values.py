"""X5: changing a hidden value never changes what another viewer is sent.

Each hand of the random tables is played again as a twin with one value changed. The two are
compared, command by command, until the rules themselves reveal the value.
"""

from collections import defaultdict
from decimal import Decimal
from functools import cache
from itertools import pairwise, takewhile
from random import Random
from typing import NamedTuple

import pytest

from blackjack import engine, views
from blackjack.cards import DECK, total
from blackjack.commands import Action, Move, RefusedError, StartHand
from blackjack.shoe import StackedShoe, first_shoe
from blackjack.table.state import Table
from tests.blackjack.random_tables import all_steps, games

CARDS = [
    "dealer hole card",
    "face-down double card",
    "face-down split-ace card",
    "player hole card",
    "discarded card",
    "previewed card",
    "burned card",
]
WAGERS = ["secret amount", "secret insurance", "secret double amount", "secret ending"]
TWINS_OF_EACH_KIND = 60
SPARE_CARDS = DECK * 2


class Deal(NamedTuple):
    table: Table
    cards: tuple
    commands: tuple


class Twins(NamedTuple):
    one: Deal
    other: Deal
    owner: int | None = None  # who may see the value
    revealed_by: str | None = None  # an event of the owner's that shows it before settlement
    for_ever: bool = False  # not even settlement shows it


def recorded_hands():
    for game in games():
        starts = [n for n, step in enumerate(game.steps) if isinstance(step.command, StartHand)]
        for start, end in pairwise([*starts, len(game.steps)]):
            steps = game.steps[start:end]
            if any(event.kind == "result" for step in steps for event in step.events):
                commands = tuple(step.command for step in steps)
                yield Deal(steps[0].before, steps[-1].after.hand.drawn, commands), steps


def draws(events):
    """Each card's event, in the order that they left the shoe, with the event before it."""
    kinds = ("card", "dealer_card", "swap", "preview", "knockout_card")
    return [(old, new) for old, new in pairwise(events) if new.kind in kinds and old.kind != "keep"]


def card_twins(deal, steps, dice):
    events = [event for step in steps for event in step.events]
    for index, (previous, event) in enumerate(draws(events)):
        if event.facts.get("lie", "up") == "up":
            continue
        card = dice.choice([card for card in DECK if card[0] != deal.cards[index][0]])
        cards = (*deal.cards[:index], card, *deal.cards[index + 1 :])
        twins = Twins(deal, deal._replace(cards=cards))
        later = events[next(n for n, other in enumerate(events) if other is event) + 1 :]
        later = [other for other in later if other.seat == event.seat]
        if event.kind == "dealer_card":
            up_card, hole = steps[-1].after.hand.dealer[:2]
            if (total([up_card, hole]).points == 21) == (total([up_card, card]).points == 21):
                yield "dealer hole card", twins
        elif event.facts["lie"] == "down":
            doubled = previous.kind == "double"
            yield "face-down double card" if doubled else "face-down split-ace card", twins
        elif event.kind == "preview":
            twins = twins._replace(owner=event.seat, revealed_by="keep")
            burned = next(e for e in later if e.kind in ("keep", "redraw")).kind == "redraw"
            yield "burned card" if burned else "previewed card", twins._replace(for_ever=burned)
        else:
            twins = twins._replace(owner=event.seat, revealed_by="hole_card")
            swapped = any(e.kind == "swap" and e.facts["lie"] == "hole" for e in later)
            yield (
                "discarded card" if swapped else "player hole card",
                twins._replace(for_ever=swapped),
            )


def other_moves(step):
    """What a secret bettor could have done that must look the same."""
    move = step.command
    options = views.see_own(step.before, move.seat)["options"]

    def extremes(word):
        ends = [options[word][end] for end in ("min", "max")] if word in options else []
        return [move._replace(action=Action(word), amount=Decimal(end)) for end in ends]

    def plain(*words):
        return [Move(move.seat, Action(w)) for w in words if w in options or w == "timeout"]

    if move.secret:
        return "secret amount", extremes("bet")
    if not step.before.open_hand.box.secret:
        return None, []
    if "decline" in options:
        return "secret insurance", extremes("insure") + plain("decline", "timeout")
    if move.action is Action.DOUBLE:
        return "secret double amount", extremes("double")
    if move.action in (Action.STAND, Action.SURRENDER, Action.KEEP, Action.TIMEOUT):
        return "secret ending", plain("stand", "surrender", "keep", "timeout")
    return None, []


def wager_twins(deal, steps):
    for index, step in enumerate(steps):
        kind, moves = other_moves(step) if isinstance(step.command, Move) else (None, [])
        for move in moves:
            if move != step.command:
                commands = (*deal.commands[:index], move, *deal.commands[index + 1 :])
                yield kind, Twins(deal, deal._replace(commands=commands), owner=move.seat)


@cache
def twins_by_kind():
    dice, found = Random(5), defaultdict(list)
    for deal, steps in recorded_hands():
        for kind, twins in (*card_twins(deal, steps, dice), *wager_twins(deal, steps)):
            found[kind].append(twins)
    return {kind: dice.sample(v, min(len(v), TWINS_OF_EACH_KIND)) for kind, v in found.items()}


def play(deal):
    table = deal.table._replace(shoe=StackedShoe(deal.cards + SPARE_CARDS))
    for command in deal.commands:
        try:
            table, events = engine.apply(table, command)
        except RefusedError:
            return  # The owner could not have made this move, which is theirs to give away.
        yield table, events


def sent(table, events, viewers):
    """With no table, only the events are sent."""
    shown = [[views.see_event(event, viewer) for event in events] for viewer in (None, *viewers)]
    return shown, table and [views.see_table(table), [views.see_own(table, v) for v in viewers]]


def leaks(twins):
    viewers = [p.seat for p in twins.one.table.main.players if p.seat != twins.owner]
    for (table, events), (twin, twin_events) in zip(
        play(twins.one), play(twins.other), strict=False
    ):
        both = events + twin_events
        if any((e.kind, e.seat) == (twins.revealed_by, twins.owner) for e in both):
            return False
        if not twins.for_ever and any(event.kind == "dealer_reveals" for event in both):
            early = [
                sent(None, list(takewhile(lambda e: e.kind != "dealer_reveals", some)), viewers)
                for some in (events, twin_events)
            ]
            return early[0] != early[1] or bool(table.open_hand or twin.open_hand)
        if sent(table, events, viewers) != sent(twin, twin_events, viewers):
            return True
    return False


@pytest.mark.parametrize("kind", CARDS + WAGERS)
def test_X5_a_hidden_value_changes_nothing_for_other_viewers(kind):
    cases = twins_by_kind()[kind]
    assert len(cases) >= 10
    assert [twins for twins in cases if leaks(twins)] == []


@pytest.mark.parametrize("kind", CARDS)
def test_X5_control_a_view_that_shows_every_card_is_caught(kind, monkeypatch):
    monkeypatch.setattr(views, "_visible", lambda lie, owner: True)
    assert any(leaks(twins) for twins in twins_by_kind()[kind])


@pytest.mark.parametrize("kind", WAGERS)
@pytest.mark.parametrize("road", ["events", "snapshot"])
def test_X5_control_a_view_that_shows_secret_wagers_is_caught(kind, road, monkeypatch):
    see_box = views._see_box
    if road == "events":
        monkeypatch.setattr(views, "_SECRET_MOVES", {})
    else:
        monkeypatch.setattr(views, "_see_box", lambda *box, owner: see_box(*box, owner=True))
    assert any(leaks(twins) for twins in twins_by_kind()[kind])


def test_X5_the_undealt_shoe_its_key_and_the_knockout_card_change_nothing():
    dice = Random(6)
    for step in dice.sample([step for step in all_steps() if step.after.open_hand], 300):
        table, shoe = step.after, step.after.hand.shoe
        other = first_shoe(dice.randbytes(32), table.rules)._replace(
            number=shoe.number, position=shoe.position, dealt=shoe.dealt
        )
        twin = table._replace(shoe=other, hand=table.hand._replace(shoe=other))
        viewers = [player.seat for player in table.main.players]
        assert sent(table, [], viewers) == sent(twin, [], viewers)

"""Seeded random tables: any format and settings, with absences, forfeits and wild moves."""

from decimal import Decimal
from functools import cache
from random import Random
from typing import NamedTuple

from blackjack import engine
from blackjack.commands import Action, Command, Forfeit, Move, StartHand
from blackjack.events import Event
from blackjack.formats import FORMATS, default_rules
from blackjack.shoe import first_shoe
from blackjack.table.state import Table
from blackjack.views import see_own

TABLES = 240
CLUB_TABLES = 60
MOST_COMMANDS = 5_000


class Step(NamedTuple):
    before: Table
    command: Command
    after: Table
    events: list[Event]


class Game(NamedTuple):
    seed: int
    format_name: str
    steps: list[Step]


def random_rules(dice, format_name):
    step = dice.choice([1, 5, 500])
    least = step * dice.randint(1, 2)
    hands = dice.randint(1, 10)
    choices = {
        "decks": [1, 2, 8],
        "cut_card": [1, 20, 208],
        "shuffle": ["cut_card", "every_hand"],
        "play_from": ["button", "first_seat"],
        "tiebreak": ["extra_hands", "playoff"],
        "secret_bets": [0, 3, 10],
        "knockout_cards": [0, 1, 3],
        "late_penalty": [0, least, 7 * least],
        "double_step": [1, step, 2 * step],
        "hit_soft_17": [True, False],
        "insurance": [True, False],
        "surrender": [True, False],
        "double_for_less": [True, False],
        "double_21": [True, False],
        "face_down_split_aces": [True, False],
    }
    rules = default_rules(format_name, final=dice.random() < 0.2)
    if rules.face_down_doubles == "never":
        choices |= {"power_chips": [0, 3, 10], "player_hole_card": [True, False]}
    return rules.changed(
        {
            "min_bet": least,
            "max_bet": least * dice.choice([1, 4, 40]),
            "bet_step": step,
            "double_step": step,
            "chips": least * dice.choice([1, 5, 30, 100]),
            "hands": hands,
            "elimination_hands": dice.sample(range(1, 11), dice.randint(0, 3)),
            "count_after": [dice.randint(1, 10)],
        }
        | {name: dice.choice(values) for name, values in choices.items() if dice.random() < 0.5}
    )


def random_table(dice, format_name):
    rules, seats = random_rules(dice, format_name), dice.randint(2, 7)
    uneven = dice.random() < 0.3
    stacks = [2 * rules.chips + uneven * dice.randint(0, 9) for _ in range(seats)]
    cuts = dice.sample(range(1, seats), min(seats - 1, dice.randint(1, 2)))
    shoe = first_shoe(dice.randbytes(32), rules)
    return engine.open_table(rules, stacks, shoe, cuts=cuts, button=dice.randint(1, seats))


def random_club_table(dice, format_name):
    """With any payout, changing limits, up to eight seats, bought Power Chips or no cut."""
    rules = random_rules(dice, format_name)
    limits = [
        {"hand": hand, "min_bet": least, "max_bet": least * dice.choice([1, 4, 40])}
        for hand in dice.sample(range(2, 12), dice.randint(0, 3))
        for least in [rules.bet_step * dice.choice([1, 3, 8])]
    ]
    pays = dice.choice(["3:2", "2:1", "1:1"])
    rules = rules.changed({"blackjack_pays": pays, "limits_from": limits})
    seats = dice.choice([1, 2, 3, 5, 8])
    cuts = dice.choice([[], dice.sample(range(1, seats), min(seats - 1, 3))])
    bought = [dice.randint(0, 2) * (rules.face_down_doubles == "never") for _ in range(seats)]
    shoe, stacks = first_shoe(dice.randbytes(32), rules), [2 * rules.chips] * seats
    return engine.open_table(rules, stacks, shoe, cuts=cuts, extra_power_chips=bought)


def random_move(dice, table):
    """One of the offered moves, favouring the rare ones."""
    seat = table.open_hand.box.seat
    options = see_own(table, seat)["options"]
    if dice.random() < 0.1:
        return Move(seat, Action.TIMEOUT)
    weights = [{"split": 12, "stand": 3}.get(word, 1) for word in options]
    word = dice.choices(list(options), weights)[0]
    option, amount = options[word], None
    if "step" in option:
        steps = int((option["max"] - option["min"]) / option["step"])
        count = dice.choice([0, steps, dice.randint(0, steps), dice.randint(0, steps // 4)])
        amount = Decimal(option["min"] + count * option["step"])
    return Move(
        seat,
        Action(word),
        amount,
        secret=option.get("secret", False) and dice.random() < 0.5,
        power=option.get("power", False) and dice.random() < 0.7,
        card=dice.randint(1, len(table.open_hand.holding.cards)) if word == "swap" else 0,
    )


def random_command(dice, table, away):
    seat = dice.randint(1, len(table.main.players))
    may_leave = engine.is_playing(table, seat) and not table.main.player(seat).forfeiting
    if may_leave and dice.random() < 0.005:
        return Forfeit(seat)
    if table.open_hand:
        return random_move(dice, table)
    if dice.random() < 0.2:
        away ^= {seat}
    return StartHand(frozenset(away))


def play_game(seed):
    dice = Random(seed)
    format_name = dice.choice(list(FORMATS))
    table, steps = (random_table if seed < TABLES else random_club_table)(dice, format_name), []
    away = {player.seat for player in table.main.players if dice.random() < 0.12}
    while not table.over and len(steps) < MOST_COMMANDS:
        command = random_command(dice, table, away)
        steps.append(Step(table, command, *engine.apply(table, command)))
        table = steps[-1].after
    return Game(seed, format_name, steps)


@cache
def games():
    return [play_game(seed) for seed in range(TABLES + CLUB_TABLES)]


def all_steps():
    return [step for game in games() for step in game.steps]

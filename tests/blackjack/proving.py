"""Proofs made without a database, and the ways to tamper with them."""

from copy import deepcopy
from random import Random

from blackjack import engine, lots
from blackjack.formats import FORMATS
from blackjack.proofs import header
from blackjack.randomness import Stream, commitment
from blackjack.scripts.writing import write_script
from blackjack.shoe import first_shoe
from tests.blackjack.random_tables import random_command, random_rules

VALUES = ["", "lucky", "Zoë", "שלום", "🂡" * 64, "1:2,", "<b>x</b>"]


def _players(rows):
    return [row._asdict() | {"name": f"Player {row.id}"} for row in rows]


def table_proof(number, **changes):
    dice = Random(number)
    seed, format_name = dice.randbytes(32), dice.choice(list(FORMATS))
    rules = random_rules(dice, format_name).changed(changes)
    ids = sorted(dice.sample(range(1, 99), dice.randint(2, 7)))
    sitters = [lots.Sitter(one, dice.choice(VALUES)) for one in ids]
    key = lots.table_key(seed, sitters)
    button, stacks = lots.draw_button(key, rules, len(ids)), [2 * rules.chips] * len(ids)
    table = opening = engine.open_table(rules, stacks, first_shoe(key, rules), button=button)
    commands, away = [], set(dice.sample(range(1, len(ids) + 1), dice.choice([0, 0, 1, 2])))
    while not table.over:
        commands.append(random_command(dice, table, away))
        table, _ = engine.apply(table, commands[-1])
    return header("table", "A table", seed, key) | {
        "players": _players(sitters),
        "seats": lots.draw_seats(key, sitters),
        "places": list(table.places),
        "script": write_script(format_name, opening, commands),
    }


def draw_proof(number, players=24, seats=2):
    dice = Random(number)
    seed = dice.randbytes(32)
    holders = [lots.Holder(one + 1, dice.choice(VALUES), one % 3 + 1) for one in range(players)]
    key = lots.draw_key(seed, seats, holders)
    winners = [ticket._asdict() for ticket in lots.draw_tickets(key, seats, holders)]
    own = {"seats": seats, "players": _players(holders), "winners": winners, "void_reason": ""}
    return header("draw", "A draw", seed, key) | own


def seating_proof(number):
    """With few origins and mixed routes, so that table-mates must be parted."""
    dice = Random(number)
    seed, count, in_person = dice.randbytes(32), dice.randint(2, 5), bool(number % 2)
    arrivals = [
        lots.Arrival(one + 1, dice.choice(VALUES), dice.choice([0, 0, 1, 2]), one // 3)
        for one in range(dice.randint(2 * count, 7 * count))
    ]
    key = lots.seating_key(seed, count, arrivals)
    tables = lots.draw_tables(key, count, arrivals)
    if in_person:
        tables = [Stream(seed, f"seats-{n}").shuffled(ids) for n, ids in enumerate(tables, 1)]
    own = {"table_count": count, "in_person": in_person, "players": _players(arrivals)}
    return (
        header("seating", "A seating", seed, key)
        | own
        | {"tables": tables, "removed": [], "added": []}
    )


def _seed(proof):
    proof["seed"] = ("1" if proof["seed"][0] == "0" else "0") + proof["seed"][1:]


def _seed_and_hash(proof):
    _seed(proof)
    proof["commitment"] = commitment(bytes.fromhex(proof["seed"]))


def _value(proof):
    proof["players"][-1]["value"] += "x"


def _card(proof):
    hand = [one for one in proof["script"]["hands"] if one["cards"]][-1]
    hand["cards"] = hand["cards"][:-1] + ("S" if hand["cards"][-1] != "S" else "H")


def _button(proof):
    proof["script"]["button"] = proof["script"]["button"] % len(proof["seats"]) + 1


def _ticket(proof):
    proof["winners"][0]["ticket"] += 1


def _winner(proof):
    proof["winners"][0]["id"] += 1


def _ticket_count(proof):
    proof["players"][-1]["tickets"] += 1


def _table_mates(proof):
    first, second = proof["tables"][:2]
    first[0], second[0] = second[0], first[0]


# By kind: each change, and the first step that must fail.
_FOR_ALL = [(_seed, "seed"), (_seed_and_hash, "key"), (_value, "key")]
TAMPERINGS = {
    "table": [
        *_FOR_ALL,
        (_card, "cards"),
        (_button, "button"),
        (lambda proof: proof["seats"].reverse(), "seats"),
    ],
    "draw": [
        *_FOR_ALL,
        (_ticket, "tickets"),
        (_winner, "tickets"),
        (_ticket_count, "key"),
        (lambda proof: proof["winners"].pop(), "tickets"),
        (lambda proof: proof["winners"].append({"ticket": 1, "id": 1}), "tickets"),
    ],
    "seating": [
        *_FOR_ALL,
        (_table_mates, "tables"),
        (lambda proof: proof["tables"].pop(), "tables"),
        (lambda proof: proof["tables"][0].pop(), "tables"),
    ],
}


def tampered(proof):
    for change, step in TAMPERINGS[proof["kind"]]:
        copy = deepcopy(proof)
        change(copy)
        yield copy, step

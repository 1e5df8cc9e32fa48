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


def draw_proof(number, players=24, seats=2, most_tickets=0):
    dice = Random(number)
    seed = dice.randbytes(32)
    holders = [lots.Holder(one + 1, dice.choice(VALUES), one % 3 + 1) for one in range(players)]
    if most_tickets:
        holders[0] = holders[0]._replace(tickets=most_tickets)
    key = lots.draw_key(seed, seats, holders)
    winners = [ticket._asdict() for ticket in lots.draw_tickets(key, seats, holders)]
    own = {"seats": seats, "players": _players(holders), "winners": winners, "void_reason": ""}
    return header("draw", "A draw", seed, key) | own


def seating_proof(number, grouped=0):
    """With few origins and mixed routes, so that table-mates must be parted."""
    dice = Random(number)
    seed, count, in_person = dice.randbytes(32), dice.randint(2, 5), bool(number % 2)
    arrivals = [
        lots.Arrival(one + 1, dice.choice(VALUES), dice.choice([0, 0, 1, 2]), one // 3)
        for one in range(dice.randint(2 * count, 7 * count))
    ]
    arrivals[:grouped] = [one._replace(origin=lots.APART + 1) for one in arrivals[:grouped]]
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


def cards_proof(number):
    """With wishes, cards that are put back and drawn again, and a table that opens late."""
    dice = Random(number)
    seed, size, count = dice.randbytes(32), dice.randint(3, 8), dice.randint(2, 4)
    hat, steps, written = lots.Hat(seed, size), [], []
    ids = range(1, size * (count + 1))
    for at in range(3 * len(ids)):
        player = dice.choice(ids)
        count += len(hat.held) == size * count or at == len(ids)
        wishes = dice.choice([0, 0, 1, 2]), dice.choice([0, 0, 0, 1, size])
        if player not in hat.held:
            steps.append(lots.CardStep(player, count, dice.choice(VALUES), *wishes))
        elif dice.random() < 0.3:
            steps.append(lots.CardStep(player, 0))
        else:
            continue
        table, seat = hat.take(steps[-1])
        written.append(steps[-1]._asdict() | {"table": table, "seat": seat})
    held = sorted((card, player) for player, card in hat.held.items())
    return header("cards", "A session", seed, lots.cards_key(seed, size, steps)) | {
        "table_size": size,
        "players": [{"id": one, "name": f"Player {one}"} for one in ids],
        "steps": written,
        "tables": [
            [{"seat": seat, "id": player} for (at, seat), player in held if at == table]
            for table in range(1, count + 1)
        ],
        "removed": [],
        "added": [],
    }


def lot_proof(number):
    dice = Random(number)
    seed, label, seats = dice.randbytes(32), dice.choice(["best", "lot-3"]), number % 4
    candidates = [lots.Candidate(3 * one + 1, dice.randint(1, 3)) for one in range(4 + number)]
    order = [one.id for one in lots.draw_order(Stream(seed, label), candidates)]
    own = {"label": label, "seats": seats, "players": _players(candidates)}
    key = lots.lot_key(seed, label, seats, candidates)
    return header("lot", "A lot", seed, key) | own | {"order": order, "chosen": order[:seats]}


def with_key_of_its_steps(proof):
    """As a forger who knows the seed would leave it."""
    steps = [lots.CardStep(*map(one.get, lots.CardStep._fields)) for one in proof["steps"]]
    proof["key"] = lots.cards_key(bytes.fromhex(proof["seed"]), proof["table_size"], steps).hex()


def _raised(field, name):
    def change(proof):
        proof[field][0][name] += 1

    return change


def _second_card(proof):
    proof["steps"].insert(1, proof["steps"][0])
    with_key_of_its_steps(proof)


def _card_never_held(proof):
    proof["steps"].append(proof["steps"][0] | {"id": 999, "tables": 0})
    with_key_of_its_steps(proof)


def _step_left_out(proof):
    del proof["steps"][0]
    with_key_of_its_steps(proof)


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
    "cards": [
        (_seed, "seed"),
        (_seed_and_hash, "key"),
        (lambda proof: proof["steps"][0].update(value="other"), "key"),
        *((_raised("steps", name), "key") for name in ("id", "tables", "apart", "fixed_seat")),
        *((_raised("steps", name), "steps") for name in ("table", "seat")),
        (_second_card, "steps"),
        (_card_never_held, "steps"),
        (_step_left_out, "steps"),
        (_table_mates, "tables"),
        (lambda proof: proof["tables"].pop(), "tables"),
        (lambda proof: proof["tables"][0].pop(), "tables"),
        (lambda proof: proof["tables"].append([{"seat": 1, "id": 999}]), "tables"),
    ],
    "lot": [
        (_seed, "seed"),
        (_seed_and_hash, "key"),
        (_raised("players", "rank"), "key"),
        (lambda proof: proof.update(label="other"), "key"),
        (lambda proof: proof.update(seats=proof["seats"] + 1), "key"),
        (lambda proof: proof["order"].reverse(), "order"),
        (lambda proof: proof["order"].pop(), "order"),
        (lambda proof: proof["order"].append(999), "order"),
        (lambda proof: proof["chosen"].append(proof["order"][-1]), "chosen"),
        (lambda proof: proof.update(chosen=proof["order"][-1:]), "chosen"),
    ],
}


def tampered(proof):
    for change, step in TAMPERINGS[proof["kind"]]:
        copy = deepcopy(proof)
        change(copy)
        yield copy, step

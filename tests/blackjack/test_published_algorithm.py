"""docs/fairness.md, followed word by word with nothing of Cutcard's, against the real thing."""

import hashlib
import hmac
import json
from itertools import combinations, count
from pathlib import Path

from blackjack import lots, randomness, shoe
from blackjack.formats import default_rules
from tests.blackjack.proving import cards_proof, draw_proof, lot_proof, seating_proof, table_proof

DOC = (Path(__file__).parents[2] / "docs" / "fairness.md").read_text(encoding="utf-8")
VECTORS = json.loads(DOC.split("```json")[1].split("```")[0])
SEED = bytes.fromhex(VECTORS["seed"])


def framed(first, players):
    fields = [*first, *(field for player in players for field in player)]
    return "".join(f"{len(str(field).encode())}:{field}," for field in fields)


def key_of(seed, first, players):
    return hmac.new(seed, framed(first, players).encode(), hashlib.sha256).digest()


def words(key, label):
    for number in count():
        block = hmac.new(key, f"{label}/{number}".encode(), hashlib.sha256).digest()
        yield from (int.from_bytes(block[at : at + 4], "big") for at in range(0, 32, 4))


def below(stream, n):
    return next(word for word in stream if word < 2**32 - 2**32 % n) % n


def shuffle(key, label, items):
    stream, items = words(key, label), list(items)
    for i in range(len(items) - 1):
        j = i + below(stream, len(items) - i)
        items[i], items[j] = items[j], items[i]
    return items


def deal(key, rules, counts):
    fresh = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"] * rules["decks"]
    shoes = (shuffle(key, f"shoe-{k}", fresh) for k in count(1))
    cut, stream = len(fresh) - min(rules["cut_card"], len(fresh) // 2), words(key, "knockout")
    knockouts = [below(stream, cut + 1) for _ in range(rules["knockout_cards"])]
    left, dealt = next(shoes), 0
    for wanted in counts:
        if len(fresh) - len(left) > (0 if rules["shuffle"] == "every_hand" else cut):
            left = next(shoes)
        hand = []
        while len(hand) < wanted:
            if dealt in knockouts:
                knockouts.remove(dealt)
                hand.append("KO")
            else:
                left = left or next(shoes)
                hand.append(left.pop(0))
                dealt += 1
        yield hand


def winners(key, seats, players):
    holder = dict(enumerate((one for one, _, tickets in players for _ in range(tickets)), 1))
    won = []
    for ticket in shuffle(key, "tickets", holder):
        if len(won) < seats and all(one["id"] != holder[ticket] for one in won):
            won.append({"ticket": ticket, "id": holder[ticket]})
    return won


def tables(key, n, players):
    def pairs(order):
        return sum(a[3] == b[3] for t in range(n) for a, b in combinations(order[t::n], 2))

    shuffled = shuffle(key, "tables", players)
    origins = [player[3] for player in shuffled]
    order = sorted(shuffled, key=lambda player: (player[2], origins.index(player[3])))
    for i in range(len(order)):
        a = order[i]
        if a[3] == 0 or [one[3] for one in order[i % n :: n]].count(a[3]) == 1:
            continue
        for j, b in enumerate(order):
            swapped = [{i: b, j: a}.get(at, one) for at, one in enumerate(order)]
            if b[2] == a[2] and b[3] != a[3] and j % n != i % n and pairs(swapped) < pairs(order):
                order = swapped
                break
    return [sorted(player[0] for player in order[t::n]) for t in range(n)]


def cards(seed, size, steps):
    held = {}
    for n, (player, in_hat, value, apart, fixed_seat) in enumerate(steps, 1):
        if in_hat == 0:
            yield held.pop(player)[0]
            continue
        taken = [card for card, _ in held.values()]
        sitting = {t: [card[0] for card in taken].count(t) for t in range(1, in_hat + 1)}
        emptiest = [t for t in sitting if sitting[t] == min(sitting.values())]
        free = [[t, s] for t in emptiest for s in range(1, size + 1) if [t, s] not in taken]
        free = [card for card in free if card[1] == fixed_seat] or free
        avoided = [card[0] for card, group in held.values() if apart and group == apart]
        free = [card for card in free if card[0] not in avoided] or free
        card = free[below(words(key_of(seed, ["card", n, value], []), "card"), len(free))]
        held[player] = card, apart
        yield card


def order_by_lot(seed, label, players):
    return [one for one, _ in sorted(shuffle(seed, label, players), key=lambda one: one[1])]


def rows(proof, *fields):
    return [[player[name] for name in ("id", "value", *fields)] for player in proof["players"]]


def test_the_table_vector():
    vector, rules = VECTORS["table"], default_rules("series")
    sitters = [lots.Sitter(*row) for row in vector["players"]]
    key = lots.table_key(SEED, sitters)
    assert randomness.commitment(SEED) == hashlib.sha256(SEED).hexdigest() == VECTORS["commitment"]
    assert framed(["table"], sitters) == vector["fields"]
    assert key.hex() == key_of(SEED, ["table"], sitters).hex() == vector["key"]
    stream = words(key, "seats")
    assert [f"{next(stream):08x}" for _ in range(2)] == vector["first words of the stream seats"]
    assert lots.draw_seats(key, sitters) == vector["seats"]
    assert lots.draw_button(key, rules, 3) == vector["button"]
    for number in (1, 2):
        assert " ".join(shoe.shuffled_cards(key, number, 6)[:8]) == vector[f"shoe {number} starts"]
    assert shoe.first_shoe(key, rules).knockouts == (vector["cards before the Knockout Card"],)


def test_the_draw_vector():
    vector = VECTORS["draw"]
    holders = [lots.Holder(*row) for row in vector["players"]]
    key = lots.draw_key(SEED, 2, holders)
    assert key.hex() == vector["key"]
    assert [one._asdict() for one in lots.draw_tickets(key, 2, holders)] == vector["winners"]


def test_the_seating_vector():
    vector = VECTORS["seating"]
    arrivals = [lots.Arrival(*row) for row in vector["players"]]
    key = lots.seating_key(SEED, 2, arrivals)
    assert key.hex() == vector["key"]
    assert lots.draw_tables(key, 2, arrivals) == vector["tables"]
    seats = randomness.Stream(SEED, "seats-1").shuffled(vector["tables"][0])
    assert seats == vector["seats of table 1 in person"]


def test_the_cards_vector():
    vector, hat = VECTORS["cards"], lots.Hat(SEED, 3)
    steps = [lots.CardStep(*row) for row in vector["steps"]]
    assert lots.cards_key(SEED, 3, steps).hex() == vector["key"]
    assert [list(hat.take(step)) for step in steps] == vector["cards"]


def test_the_lot_vector():
    vector = VECTORS["lot"]
    candidates = [lots.Candidate(*row) for row in vector["players"]]
    assert lots.lot_key(SEED, "best", 2, candidates).hex() == vector["key"]
    order = lots.draw_order(randomness.Stream(SEED, "best"), candidates)
    assert [one.id for one in order] == vector["order"]


def test_the_text_is_enough_to_verify_cards():
    for proof in map(cards_proof, range(40)):
        seed, size = bytes.fromhex(proof["seed"]), proof["table_size"]
        fields = ("id", "tables", "value", "apart", "fixed_seat")
        steps = [[step[name] for name in fields] for step in proof["steps"]]
        assert key_of(seed, ["cards", size], steps).hex() == proof["key"]
        stated = [[step["table"], step["seat"]] for step in proof["steps"]]
        assert list(cards(seed, size, steps)) == stated


def test_the_text_is_enough_to_verify_lots():
    for proof in map(lot_proof, range(30)):
        seed, label = bytes.fromhex(proof["seed"]), proof["label"]
        players = [[one["id"], one["rank"]] for one in proof["players"]]
        assert key_of(seed, ["lot", label, proof["seats"]], players).hex() == proof["key"]
        assert order_by_lot(seed, label, players) == proof["order"]


def test_the_text_is_enough_to_verify_tables():
    for proof in map(table_proof, range(40)):
        script, players = proof["script"], rows(proof)
        key = key_of(bytes.fromhex(proof["seed"]), ["table"], players)
        assert shuffle(key, "seats", (one for one, _ in players)) == proof["seats"]
        drawn = script["rules"]["first_button"] == "drawn"
        assert script["button"] == 1 + drawn * below(words(key, "button"), len(players))
        hands = [hand["cards"].split() for hand in script["hands"]]
        assert list(deal(key, script["rules"], map(len, hands))) == hands


def test_the_text_is_enough_to_verify_draws():
    for number in range(1, 30):
        proof = draw_proof(number, seats=number)
        players = rows(proof, "tickets")
        key = key_of(bytes.fromhex(proof["seed"]), ["draw", number], players)
        assert winners(key, number, players) == proof["winners"]


def test_the_text_is_enough_to_verify_seatings():
    for proof in [*map(seating_proof, range(60)), *(seating_proof(one, 12) for one in range(9))]:
        seed, n, players = (
            bytes.fromhex(proof["seed"]),
            proof["table_count"],
            rows(proof, "route", "origin"),
        )
        drawn = tables(key_of(seed, ["seating", n], players), n, players)
        if proof["in_person"]:
            drawn = [shuffle(seed, f"seats-{t}", ids) for t, ids in enumerate(drawn, 1)]
        assert drawn == proof["tables"]


def test_words_that_would_favour_small_numbers_are_passed_over():
    bound, stream, own = 2**31 + 1, words(SEED, "x"), randomness.Stream(SEED, "x")
    assert [own.below(bound) for _ in range(50)] == [below(stream, bound) for _ in range(50)]


def test_a_shuffle_passes_over_those_words_too_and_takes_no_more_than_it_needs():
    stream = randomness.Stream(SEED, "x")
    stream._words = iter([2**32 - 1, 2**32 - 2, 2**32 - 1, 7])  # Only the first is unfair.
    assert stream.shuffled("abc") == ["c", "a", "b"]
    assert stream.below(10) == 7

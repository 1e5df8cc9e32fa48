"""Laying a position out on the rules engine, which checks it, and writing it as a script."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from blackjack import engine, views
from blackjack.cards import KNOCKOUT, RANKS, SUITS, Card, total
from blackjack.commands import MoveSyntaxError, RefusedError, parse_move
from blackjack.events import Event
from blackjack.scripts.playing import play_script
from blackjack.scripts.reading import read_script
from blackjack.shoe import StackedShoe
from blackjack.table.state import Table
from blackjack.view_types import OwnView
from core.errors import NotAllowedError
from study.positions.position import UNSEEN, Position

SPARE_CARDS = 150  # More than a hand can draw after its last listed card.


class PositionError(NotAllowedError):
    def __init__(self, cause: str, part: str = "") -> None:
        """`part` is the field at fault, such as "bet2"."""
        super().__init__(cause)
        self.part = part


class Laid(NamedTuple):
    table: Table
    events: list[Event]  # of this hand
    script: dict[str, Any]

    @property
    def mover(self) -> OwnView | None:
        """None once the hand is settled."""
        turn = engine.decision(self.table)
        return views.see_own(self.table, turn.seat) if turn else None


class _StandIn(str):
    """A card in the place of an unseen one. No answer depends on it, as long as it stays unseen."""

    slot: int


def lay(position: Position) -> Laid:
    laid = lay_unfinished(position)
    _check_mover_sees_their_own(position, laid)
    return laid


def lay_unfinished(position: Position) -> Laid:
    """For one that more moves will be added to, so that its turn may be anybody's."""
    script = _up_to_this_hand(position)
    *_, start = play_script(read_script(script))
    tries = Counter[int]()
    while True:
        cards = _cards(position, tries)
        table, events, moves = _play(position, start.table, cards)
        shown = (event.facts["card"] for event in events if event.kind == "hole_card")
        turned = next((card for card in shown if isinstance(card, _StandIn)), None)
        if turned is None:
            break
        tries[turned.slot] += 1
        if tries[turned.slot] == len(RANKS):
            raise PositionError("After these moves a hole card would show, so it cannot be “?”.")
    hands = [*script["hands"], {"cards": " ".join(cards), "moves": moves}]
    return Laid(table, events, script | {"hands": hands})


def _up_to_this_hand(position: Position) -> dict[str, Any]:
    rules, spots, hand = position.rules, position.spots, position.hand
    secrets = 0 if all(one.secret_spent for one in spots) else rules.secret_bets
    limits = rules.on_hand(hand)._replace(
        limits_from=tuple(one for one in rules.limits_from if one.hand > hand),
        elimination_hands=tuple(one for one in rules.elimination_hands if one >= hand),
        secret_bets=secrets,
        power_chips=0,
    )
    script: dict[str, Any] = {
        "format": position.format,
        "rules": limits._replace(chips=max(limits.chips, limits.min_bet)).as_json(),
        "chips": [one.stack for one in spots],
        "cuts": [position.cut] if position.score is None else [],
        "extra_power_chips": [0 if one.power_spent else rules.power_chips for one in spots],
        "first_hand": hand,
        "button": position.button,
        "hands": [],
    }
    if not (secrets and any(one.secret_spent for one in spots)):
        return script
    if hand == 1:
        raise PositionError("Nobody can have spent a Secret Bet before hand 1.")
    # A script gives every seat the same Secret Bets. So they are spent on a hand before this one,
    # in which everybody has blackjack and no chip moves.
    script["rules"]["secret_bets"] = 1
    button, seats = (position.button - 2) % len(spots) + 1, len(spots)
    moves = [
        f"{seat} bet {limits.min_bet}{' secret' * spots[seat - 1].secret_spent}"
        for seat in _clockwise(button, seats)
    ]
    before = {"cards": "AS " * seats + "KS " * (seats + 1) + "AS", "moves": moves}
    return script | {"first_hand": hand - 1, "button": button, "hands": [before]}


def _clockwise(first: int, seats: int) -> list[int]:
    return [(first - 1 + offset) % seats + 1 for offset in range(seats)]


def _cards(position: Position, tries: Counter[int]) -> tuple[Card, ...]:
    """In the order drawn. One that is not given is random, but the same each time."""
    first = position.button if position.rules.play_from == "button" else 1
    dealt = [position.spots[seat - 1].cards for seat in _clockwise(first, len(position.spots))]
    given = [*(one[:1] for one in dealt), position.dealer, *(one[1:] for one in dealt), UNSEEN]
    up, hole = len(dealt), len(given) - 1
    dice = Random(repr([position.hand, position.button, position.spots, position.dealer]))
    cards: list[Card] = []
    for slot, rank in enumerate([*given, *position.draws, *[""] * SPARE_CARDS]):
        suit, pick = SUITS[(slot + slot // 3) % len(SUITS)], dice.randrange(len(RANKS))
        if rank != UNSEEN:
            cards.append((rank or RANKS[pick]) + suit)
            continue
        card = _StandIn(RANKS[(pick + tries[slot]) % len(RANKS)] + suit)
        if slot == hole and total([cards[up], card]).points == 21:
            card = _StandIn("7" + suit)  # There is more to study if play goes on.
        card.slot = slot
        cards.append(card)
    return (KNOCKOUT, *cards) if position.knockout_due else tuple(cards)


def _written(position: Position) -> Iterator[tuple[str, str]]:
    """Each move, and the field that it comes from."""
    least, waiting = position.rules.on_hand(position.hand).min_bet, 0
    for seat in _clockwise(position.button, len(position.spots)):
        spot = position.spots[seat - 1]
        if not spot.has_bet:
            waiting = waiting or seat
        elif waiting:
            cause = f"Seat {waiting} bets before seat {seat}. Give its bet, or move the button."
            raise PositionError(cause, f"bet{waiting}")
        else:
            amount = least if spot.bet is None else spot.bet
            yield f"bet {amount}{' secret' * spot.secret}", f"bet{seat}"
    has_cards = position.dealer or position.draws or any(one.cards for one in position.spots)
    if waiting and (has_cards or position.moves or position.knockout_due):
        cause = f"Cards are dealt once everybody has bet. Give seat {waiting}’s bet."
        raise PositionError(cause, f"bet{waiting}")
    yield from ((move, "moves") for move in position.moves)


def _play(
    position: Position, table: Table, cards: tuple[Card, ...]
) -> tuple[Table, list[Event], list[str]]:
    """It stops early if a stand-in is turned over."""
    assert table.hand is not None
    table = table._replace(hand=table.hand._replace(shoe=StackedShoe(cards)))
    events: list[Event] = []
    moves: list[str] = []
    for text, part in list(_written(position)):
        if (turn := engine.decision(table)) is None:
            raise PositionError(f"The hand is over before “{text}”.", part)
        try:
            table, happened = engine.apply(table, parse_move(turn.seat, text))
        except (RefusedError, MoveSyntaxError) as refusal:
            raise PositionError(f"Seat {turn.seat} cannot play “{text}”. {refusal}", part) from None
        moves.append(f"{turn.seat} {text}")
        if not table.open_hand:
            continue  # Every card is turned over now.
        events += happened
        if any(e.kind == "hole_card" and isinstance(e.facts["card"], _StandIn) for e in happened):
            break
    return table, events, moves


def _check_mover_sees_their_own(position: Position, laid: Laid) -> None:
    if (mover := laid.mover) is None or laid.table.hand is None:
        return
    seat = mover["seat"]
    spot, held = position.spots[seat - 1], laid.table.hand.holding.cards
    if spot.secret and spot.bet is None:
        raise PositionError(f"Seat {seat} is to play, and knows its own bet.", f"bet{seat}")
    if any(isinstance(one.card, _StandIn) and one.lie == "hole" for one in held):
        raise PositionError(f"Seat {seat} is to play, and sees its own cards.", f"cards{seat}")

"""Playing a script through the engine."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from blackjack import engine
from blackjack.commands import Command, Forfeit, RefusedError, StartHand
from blackjack.events import Event
from blackjack.hand import checks
from blackjack.scripts.reading import Script, ScriptError, ScriptHand
from blackjack.shoe import OutOfCardsError, StackedShoe
from blackjack.table.state import Table


class Played(NamedTuple):
    """One command of a script, and the table after it."""

    command: Command
    table: Table
    events: list[Event]
    refusal: RefusedError | None = None
    position: tuple[int, int] | None = None  # hand and move index, for a listed move


def opening_table(script: Script) -> Table:
    return engine.open_table(
        script.rules,
        script.stacks,
        StackedShoe(),
        cuts=script.cuts,
        button=script.button,
        first_hand=script.first_hand,
        extra_power_chips=script.extra_power_chips,
    )


def play_script(script: Script) -> Iterator[Played]:
    table = opening_table(script)
    # The added hand takes a script that runs out on to the next first bet.
    for index, hand in enumerate((*script.hands, ScriptHand())):
        if table.over or table.open_hand:
            return
        try:
            for played in _play_hand(table._replace(shoe=StackedShoe(hand.cards)), hand, index):
                table = played.table
                yield played
        except OutOfCardsError:
            cause = f"too few cards: the hand needs more than {len(hand.cards)}"
            raise ScriptError(f"hands[{index}].cards", cause) from None


def _play_hand(table: Table, hand: ScriptHand, index: int) -> Iterator[Played]:
    commands: list[tuple[Command, tuple[int, int] | None]] = [
        (Forfeit(seat), None) for seat in sorted(hand.forfeit) if engine.is_playing(table, seat)
    ]
    commands.append((StartHand(hand.absent), None))
    commands += [(move, (index, number)) for number, move in enumerate(hand.moves)]
    for command, position in commands:
        try:
            table, events = engine.apply(table, command)
        except RefusedError as refusal:
            yield Played(command, table, [], refusal, position)
        else:
            yield Played(command, table, events, None, position)


def script_result(script: Script) -> dict[str, Any]:
    """What `manage.py replay` prints."""
    table = opening_table(script)
    hands, refused = [], []
    for played in play_script(script):
        table = played.table
        hands += [event.facts for event in played.events if event.kind == "hand_settled"]
        if played.refusal and played.position:
            refused.append(list(played.position))
    return {
        "hands": hands,
        "refused": refused,
        "out": {str(player.seat): str(player.out) for player in table.main.players if player.out},
        "next": _next(table),
        "places": list(table.places) if table.places else None,
    }


def _next(table: Table) -> dict[str, Any] | None:
    turn = engine.decision(table)
    if turn is None or table.hand is None:
        return None
    moves = sorted(str(action) for action in checks.options(table.hand))
    return {"seat": turn.seat, "seconds": turn.seconds, "moves": moves}

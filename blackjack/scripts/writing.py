"""Writing down a table that was played, so that replaying it gives the same result."""

from collections.abc import Iterable
from typing import Any

from blackjack import engine
from blackjack.chips import as_number
from blackjack.commands import Command, Forfeit, StartHand
from blackjack.table.state import Table


def write_script(format_name: str, table: Table, commands: Iterable[Command]) -> dict[str, Any]:
    """`table` is as it opened; `commands` are all that it accepted."""
    script = {
        "format": format_name,
        "rules": table.rules.as_json(),
        "chips": [as_number(player.chips) for player in table.main.players],
        "cuts": list(table.main.cuts),
        "first_hand": table.main.hand_number + 1,
        "button": table.main.button,
    }
    extras = [player.power_chips - table.rules.power_chips for player in table.main.players]
    if any(extras):
        script["extra_power_chips"] = extras
    hands: list[dict[str, Any]] = []
    waiting_forfeits: list[int] = []
    for command in commands:
        before = table
        table, _ = engine.apply(table, command)
        if isinstance(command, Forfeit):
            (hands[-1]["forfeit"] if table.open_hand else waiting_forfeits).append(command.seat)
            continue
        if isinstance(command, StartHand):
            absent = sorted(command.absent)
            hands.append({"cards": "", "absent": absent, "forfeit": waiting_forfeits, "moves": []})
            waiting_forfeits = []
        else:
            hands[-1]["moves"].append(f"{command.seat} {command.text}")
        if table.hand and table.hand is not before.hand:
            hands[-1]["cards"] = " ".join(table.hand.drawn)
    return script | {"hands": hands}

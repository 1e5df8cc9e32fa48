"""What one viewer's socket would be sent while a script is played."""

from collections.abc import Iterator

from blackjack.commands import Move
from blackjack.scripts.playing import opening_table, play_script
from blackjack.scripts.reading import Script
from tables.live import messages, steps
from tables.live.state import Setup

FIXED_TIME = 0


def messages_for(script: Script, viewer: int | None) -> Iterator[str]:
    live = steps.begin(Setup(), opening_table(script), FIXED_TIME)
    for played in play_script(script):
        if played.refusal is None:
            step = steps.follow_engine(
                live, played.command, played.table, played.events, FIXED_TIME
            )
            live = step.live
            yield messages.Update(step, FIXED_TIME).text_for(viewer)
        elif isinstance(played.command, Move) and played.command.seat == viewer:
            yield messages.refused(played.refusal)
    sitters = [
        messages.Sitter(seat, f"Seat {seat}", bot=False, ready=True)
        for seat in range(1, len(script.stacks) + 1)
    ]
    yield messages.snapshot(live, sitters, viewer, FIXED_TIME)

"""How long things take. The pace scales pauses, never a player's clock."""

from blackjack import engine
from blackjack.events import Event
from blackjack.hand.state import Phase
from blackjack.table.state import Table
from tables.live.state import Live

FIRST_HAND_MS = 3_000
BOT_THINKING_MS = 900
EXPERT_PATIENCE_MS = 3_000  # beyond that, before an ordinary bot plays in an expert's place
RECONNECT_MS = 20_000

# Time to see what happened, added before the next clock starts. These events are all public, so
# a deadline gives nothing away.
_TIME_TO_WATCH_MS = {
    "card": 110,
    "swap": 300,
    "dealer_card": 350,
    "hand_settled": 3_200,
    "count": 5_000,
    "out": 2_000,
    "tiebreak": 4_000,
    "knockout_card": 1_500,
}


def time_to_watch(pace: float, events: list[Event]) -> int:
    return round(pace * sum([_TIME_TO_WATCH_MS.get(event.kind, 0) for event in events]))


def full_clock(table: Table) -> int:
    turn = engine.decision(table)
    return turn.seconds * 1000 if turn else 0


def clock_runs_on(before: Table, after: Table) -> bool:
    """With `clock_per: hand`, a hit or a split does not start a new clock."""
    if before.rules.clock_per != "hand":
        return False
    was, now = engine.decision(before), engine.decision(after)
    if was is None or now is None:
        return False
    in_play = {was.phase, now.phase} <= {Phase.PLAYING, Phase.PREVIEW}
    return in_play and (was.seat, was.holding) == (now.seat, now.holding)


def due(live: Live) -> int | None:
    """When the server next acts by itself."""
    if live.ended or live.paused_at is not None:
        return None
    hand = live.table.open_hand
    if hand is None:
        return live.deadline
    seat = hand.box.seat
    if live.is_played_for(seat):
        return live.clock_started
    if seat in live.setup.bots:
        return live.clock_started + round(live.setup.pace * BOT_THINKING_MS)
    return live.deadline

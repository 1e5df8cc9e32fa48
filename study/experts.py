"""An expert bot's move, from the queue. `tables.experts` asks, and decides how long to wait."""

from blackjack import views
from blackjack.commands import parse_move
from core.errors import NotAllowedError
from study.jobs import asking
from study.models import Job
from tables.live import dealer
from tables.live.state import Live


def think(live: Live, seat: int) -> dealer.Thought:
    table = live.table
    question = {
        "rules": table.rules.as_json(),
        "view": views.see_table(table),
        "own": views.see_own(table, seat),
        "seed": dealer.bot_dice(live).getrandbits(32),
    }
    try:
        job = asking.ask("expert_move", question)
    except NotAllowedError:
        return dealer.NO_THOUGHT
    if job.is_done:
        return dealer.Thought(parse_move(seat, str(job.answer)))
    return dealer.Thought(is_coming=job.status in Job.UNFINISHED)

"""The settled hands of a table that may still be running, as everybody saw them end."""

from collections.abc import Iterator
from typing import Any

from blackjack import views
from tables import history
from tables.live.state import Step
from tables.models import Table


def hand_title(step: Step, event: dict[str, Any]) -> str:
    """`event` is a hand's start or its settlement."""
    if not event["tiebreak"]:
        return f"Hand {event['number']}"
    name = "Playoff" if step.live.table.rules.tiebreak == "playoff" else "Tie-break"
    return f"{name} after hand {event['number']}"


def settled_hands(table: Table) -> Iterator[dict[str, Any]]:
    if table.began_at is None:
        return
    for step in history.all_steps(table):
        for event in step.events:
            if event.kind != "hand_settled":
                continue
            settled, view = views.see_event(event, None), views.see_table(step.live.table)
            yield {
                "title": hand_title(step, settled),
                "chips": settled["chips"],
                "dealer": view["dealer"],
                "boxes": [seat["box"] for seat in view["seats"]],
            }

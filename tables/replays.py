"""A finished table move by move, with nothing hidden. Its seed is public by now."""

from collections.abc import Iterator
from typing import Any

from blackjack import views
from blackjack.cards import total
from blackjack.events import Event
from blackjack.hand.state import Box, Dealt, Lie
from blackjack.table.state import Table as Game
from blackjack.view_types import SeatView, TableView
from core.errors import NotAllowedError
from tables import history, loading
from tables.live.state import Step
from tables.lookback import hand_title
from tables.models import Table


def frames(table: Table) -> list[dict[str, Any]]:
    """The table as it opened, then after each step. An unchanged seat is left out, as None."""
    if table.status != Table.Status.FINISHED:
        raise NotAllowedError("A table can be replayed once it has finished.")
    opening = _open_view(loading.opening(table, loading.seats_of(table)).table)
    found: list[dict[str, Any]] = [{"table": opening, "events": [], "starts": None}]
    before: list[SeatView] = opening["seats"]
    for _, step in numbered_steps(table):
        view, events = _open_view(step.live.table), list(map(_open_event, step.events))
        seats = [
            None if new == old else new for new, old in zip(view["seats"], before, strict=True)
        ]
        starts = [hand_title(step, event) for event in events if event["kind"] == "hand_started"]
        found.append(
            {
                "table": {**view, "seats": seats},
                "events": events,
                "starts": next(iter(starts), None),
            }
        )
        before = view["seats"]
    return found


def numbered_steps(table: Table) -> Iterator[tuple[int, Step]]:
    """Those that show something, each with the index of its frame."""
    return enumerate((step for step in history.all_steps(table) if step.events), start=1)


def _open_event(event: Event) -> dict[str, Any]:
    return views.see_event(event._replace(facts=event.facts | {"lie": Lie.UP}), event.seat)


def _open_view(game: Game) -> TableView:
    """Each seat as its owner saw it, with the cards that nobody saw turned up too."""
    hand = game.open_hand
    if hand is None:
        return views.see_table(game)
    game = game._replace(hand=hand._replace(boxes=tuple(map(_turned_up, hand.boxes))))
    view = views.see_table(game)
    for seat in view["seats"]:
        seat["box"] = views.see_own(game, seat["seat"])["box"] or seat["box"]
    if hand.dealer:
        view["dealer"] = {"cards": list(hand.dealer), "total": total(hand.dealer).points}
    return view


def _turned_up(box: Box) -> Box:
    def turn(dealt: Dealt) -> Dealt:
        return Dealt(dealt.card, Lie.UP) if dealt.lie is Lie.DOWN else dealt

    holdings = (held._replace(cards=tuple(map(turn, held.cards))) for held in box.holdings)
    return box._replace(holdings=tuple(holdings))

"""A prize table as it is shown: a row for each run of equal places, and its small print."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils.text import get_text_list

from tournaments.events import access
from tournaments.models import Entry, Event
from tournaments.money import winning_order
from tournaments.money.prize_pool import PaidPlace
from wallet.money import format_money


class Run(NamedTuple):
    paid: PaidPlace  # the first of them
    last: int
    seat_in: Event | None  # if the public may see it


class PrizeList(NamedTuple):
    runs: list[Run]
    has_shares: bool
    has_prizes: bool
    notes: list[str]


class SeatWon(NamedTuple):
    slug: str
    event: Event | None  # if the public may see it


def seats_won(entries: Sequence[Entry]) -> dict[int, SeatWon | None]:
    """By entry id."""
    slugs = winning_order.seats_won(entries)
    events = access.public_events().in_bulk(set(slugs.values()), field_name="slug")
    won = {pk: SeatWon(slug, events.get(slug)) for pk, slug in slugs.items()}
    return {one.pk: won.get(one.pk) for one in entries}


def seat_won(entry: Entry) -> SeatWon | None:
    return seats_won([entry])[entry.pk]


def prize_list(event: Event, places: Sequence[PaidPlace]) -> PrizeList:
    slugs = {one.seat_in for one in places} - {""}
    seats = access.public_events().in_bulk(slugs, field_name="slug") if slugs else {}
    alike = [list(run) for _, run in groupby(places, lambda one: one._replace(place=0))]
    runs = [Run(run[0], run[-1].place, seats.get(run[0].seat_in)) for run in alike]
    has_shares = any(one.percent != "0" for one in places)
    has_prizes = any(one.amount or one.item or one.seat_in for one in places)
    notes = []
    if has_shares and any(one.fixed for one in places):
        notes.append("The shares are of what is left after the fixed amounts.")
    if event.round_prizes_to and any(one.amount for one in places):
        unit = format_money(event.round_prizes_to)
        notes.append(f"Prizes are rounded down to {unit}, and first place takes what is left.")
    if len(event.prizes) > 1 and event.locked_prizes is None:
        steps = [f"{start:,}" for start in sorted(one.get("from", 0) for one in event.prizes)[1:]]
        notes.append(f"The list changes at {get_text_list(list(steps), 'and')} entries.")
    return PrizeList(runs, has_shares, has_prizes or bool(event.top_score_item), notes)

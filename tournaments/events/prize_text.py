"""A prize table as it is shown: a row for each run of equal places, and its small print."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils.text import get_text_list

from tournaments.events import seat_text
from tournaments.models import Event
from tournaments.money.prize_pool import PaidPlace
from wallet.money import format_money


class Run(NamedTuple):
    paid: PaidPlace  # the first of them
    last: int
    seat_in: seat_text.Target | None


class PrizeList(NamedTuple):
    runs: list[Run]
    has_shares: bool
    has_prizes: bool
    notes: list[str]


def prize_list(event: Event, places: Sequence[PaidPlace]) -> PrizeList:
    seats = seat_text.named({one.seat_in for one in places} - {""})
    alike = [list(run) for _, run in groupby(places, lambda one: one._replace(place=0))]
    runs = [Run(run[0], run[-1].place, seats.get(run[0].seat_in)) for run in alike]
    has_shares = any(one.percent != "0" for one in places)
    has_prizes = any(one.amount or one.item or one.seat_in for one in places)
    notes = []
    first = ["the fixed amounts"] * any(one.fixed for one in places)
    first += ["the price of the seats"] * any(one.seat_price for one in places)
    if has_shares and first:
        notes.append(f"The shares are of what is left after {' and '.join(first)}.")
    if event.round_prizes_to and any(one.amount for one in places):
        unit = format_money(event.round_prizes_to)
        notes.append(f"Prizes are rounded down to {unit}, and first place takes what is left.")
    if len(event.prizes) > 1 and event.locked_prizes is None:
        steps = [f"{start:,}" for start in sorted(one.get("from", 0) for one in event.prizes)[1:]]
        notes.append(f"The list changes at {get_text_list(list(steps), 'and')} entries.")
    return PrizeList(runs, has_shares, has_prizes or bool(event.top_score_item), notes)


def without_private_slugs(places: Sequence[PaidPlace]) -> list[PaidPlace]:
    events = Event.objects.filter(slug__in={one.seat_in for one in places} - {""}, private=True)
    hidden = set(events.values_list("slug", flat=True))
    return [one._replace(seat_in="(private)") if one.seat_in in hidden else one for one in places]

"""What a template leaves open, and filling it in. A template asks for the amounts that it names."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from datetime import datetime, time, timedelta
from fractions import Fraction
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.contrib.humanize.templatetags.humanize import ordinal

from core import clock
from tournaments.events.templates.gallery import Template
from tournaments.models import Season
from wallet.money import to_minor

Place = tuple[str | int, ...]  # in the file, such as ("reentry", "buy_in")
ADD_ON_FEE: Place = ("rules", "add_on_fee")  # the only amount that a file has in whole units
USUAL_START, LATEST_START, NOTICE = time(19), time(22), timedelta(hours=1)
_FEES = {"house": "House fee", "dealers": "Fee for the dealers", "charity": "Donation to charity"}


class Amount(NamedTuple):
    place: Place
    label: str
    minor: int
    note: str = ""


class Item(NamedTuple):
    place: Place
    label: str
    text: str


def amounts(template: Template) -> list[Amount]:
    file = template.file
    fee = _FEES[file.get("fee_to", "house")] if "buy_in" in file else "Entry fee"
    named: list[tuple[Place, str, str]] = [
        (("buy_in",), "Buy-in", "All of it goes to the prize pool."),
        (("fee",), fee, "Paid on top of the buy-in." * ("buy_in" in file)),
        (("reentry", "buy_in"), "Re-buy", "All of it goes to the prize pool."),
        (("reentry", "fee"), "Fee for another try", "It stays out of the prize pool."),
        (("guarantee",), "Guaranteed pool", "The house makes the pool up to this."),
        (("added",), "Added by the house", "On top of the buy-ins."),
    ]
    found = [
        Amount(place, label, minor, note)
        for place, label, note in named
        if (minor := _at(file, place)) is not None
    ]
    if whole := _at(file, ADD_ON_FEE):
        minor = to_minor(whole) if template.is_saved else whole * 100
        found.append(Amount(ADD_ON_FEE, "Add-on fee", minor, "For extra chips, to the dealers."))
    for index, extra in enumerate(file.get("extras", ())):
        label = f"Price of “{extra['name']}”"
        found.append(Amount(("extras", index, "price"), label, extra.get("price", 0)))
    note = "The house makes up any lack."
    return found + [
        Amount((*place, "amount"), f"Cash for {label}", prize["amount"], note)
        for place, label, prize in _prizes(file)
        if prize.get("amount")
    ]


def items(template: Template) -> list[Item]:
    return [
        Item((*place, "item"), f"Prize for {label}", prize["item"])
        for place, label, prize in _prizes(template.file)
        if prize.get("item")
    ]


def seats(template: Template) -> set[str]:
    """The events in which its prizes are seats, by slug."""
    return {prize["seat_in"] for _, _, prize in _prizes(template.file) if prize.get("seat_in")}


def _prizes(file: dict[str, Any]) -> Iterator[tuple[Place, str, dict[str, Any]]]:
    for number, listed in enumerate(file.get("prizes", ())):
        first, which = 1, f", from {listed['from']} entries" if listed.get("from") else ""
        for index, prize in enumerate(listed["places"]):
            last = first + prize.get("count", 1) - 1
            label = f"{ordinal(first)} place" if last == first else f"places {first} to {last}"
            yield ("prizes", number, "places", index), label + which, prize
            first = last + 1


def _at(file: Any, place: Place) -> Any:
    for step in place:
        file = (file or {}).get(step)
    return file


def price(template: Template) -> Amount | None:
    """The amount that a shipped template's others follow, so that they suit any currency."""
    return next((one for one in amounts(template) if one.minor and not template.is_saved), None)


def filled(template: Template, answers: Mapping[Place, Any], seat_in: str | None) -> dict[str, Any]:
    """An event file. An amount that is None follows the price. `seat_in` None leaves the seats."""
    file, values = deepcopy(template.file), dict(answers)
    lead = price(template)
    scale = Fraction(values[lead.place], lead.minor) if lead else Fraction(0)
    for amount in amounts(template):
        if values[amount.place] is None:
            values[amount.place] = int(amount.minor * scale + Fraction(1, 2))
    if ADD_ON_FEE in values:
        values[ADD_ON_FEE] = -(-values[ADD_ON_FEE] // to_minor(1))
    if lead and "round_prizes_to" in file:
        file["round_prizes_to"] = _round_figure(int(file["round_prizes_to"] * scale))
    for (*steps, last), value in values.items():
        holder: Any = file
        for step in steps:
            holder = holder[step]
        holder[last] = value
    if seat_in is not None:
        _point_seats(file, seat_in)
    if len(file.get("table_names", ())) < (file.get("tables_at_once") or 0):
        file.pop("table_names", None)
    if not Season.objects.filter(slug=file.get("season"), ended_at=None).exists():
        file.pop("season", None)
    return file


def _round_figure(most: int) -> int:
    """The largest of 1, 2, 5, 10, 20, 50 and so on that is not above it: a coin or a note."""
    power = 10 ** (len(str(most)) - 1)
    return int(next((step * power for step in (5, 2, 1) if step * power <= most), 0))


def _point_seats(file: dict[str, Any], slug: str) -> None:
    for _, _, prize in _prizes(file):
        if prize.pop("seat_in", None) and slug:
            prize["seat_in"] = slug


def usual_start(template: Template, zone: ZoneInfo) -> datetime:
    """On the wall: a saved template's own weekday and time, or else this evening."""
    soonest = clock.now() + NOTICE
    if "starts_at" not in template.file:
        hour = (soonest + timedelta(minutes=59)).astimezone(zone)
        day, at = hour.date(), max(USUAL_START, time(hour.hour))
        if at > LATEST_START:
            day, at = day + timedelta(days=1), USUAL_START
        return datetime.combine(day, at)
    start = datetime.fromisoformat(template.file["starts_at"])
    if "closes_at" in template.file:
        soonest += start - datetime.fromisoformat(template.file["closes_at"])
    earliest, usual = (one.astimezone(zone).replace(tzinfo=None) for one in (soonest, start))
    usual = usual.replace(second=0, microsecond=0)
    return earliest + (usual - earliest) % timedelta(weeks=1)

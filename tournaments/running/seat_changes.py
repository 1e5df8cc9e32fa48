"""What a changed result does to won seats, and what its director is asked about them (E14)."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from django.db.models import Q

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import seat_holders
from tournaments.events import targets
from tournaments.models import Event, WonSeat
from wallet.money import format_money

Status = WonSeat.Status
KEEP, TAKE_BACK = "keep", "take_back"


class Question(NamedTuple):
    """About a seat that was used, or paid as its price, and is no longer won."""

    seat: int
    text: str
    keep: str
    take_back: str

    @property
    def name(self) -> str:
        return f"won_seat_{self.seat}"

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [(TAKE_BACK, self.take_back), (KEEP, self.keep)]


def picture(event: Event) -> dict[int, WonSeat]:
    """Those that its results decide: its own, and its season's."""
    if not (event.season_id or targets.slugs(event)):
        return {}
    sources = Q(entry__event=event)
    if event.season_id:
        sources |= Q(season__slug=event.season_id)
    seats = WonSeat.objects.filter(sources).select_related("holder", "target", "season")
    return {seat.pk: seat for seat in seats}


def _name(seat: WonSeat) -> str:
    by_points = f" from {seat.season}" if seat.season else ""
    return f"seat in {seat.target or f'“{seat.slug}”'}{by_points}"


def in_words(old: dict[int, WonSeat], new: dict[int, WonSeat]) -> Iterator[str]:
    for pk, seat in new.items():
        if pk not in old:
            yield f"{seat.holder} wins a {_name(seat)}."
        elif old[pk].overturned and not seat.overturned:
            yield f"{seat.holder} wins the {_name(seat)} again."
        elif seat.overturned and not old[pk].overturned:
            yield f"{seat.holder} no longer wins a {_name(seat)}. {_what_follows(seat)}"


def _what_follows(seat: WonSeat) -> str:
    if seat.status == Status.TAKEN_BACK:
        return "It was not used, and is taken back."
    if seat_holders.may_be_taken_back(seat):
        return f"It has been {'used' if seat.status == Status.USED else 'paid'}, so you decide."
    cost = f", and the house pays its {format_money(seat.price)}" * bool(seat.price)
    return f"It is too late to take it back: they keep it{cost}."


def questions(old: dict[int, WonSeat], new: dict[int, WonSeat]) -> list[Question]:
    lost = (new[pk] for pk, seat in old.items() if new[pk].overturned and not seat.overturned)
    return [_question(seat) for seat in lost if seat_holders.may_be_taken_back(seat)]


def _question(seat: WonSeat) -> Question:
    keep = "They keep it" + f", and the house pays {format_money(seat.price)}" * bool(seat.price)
    if seat.status == Status.USED:
        text = f"{seat.holder} is entered on their {_name(seat)}."
        return Question(seat.pk, text, keep, "Take it back, and withdraw their entry")
    text = f"{seat.holder} was paid {format_money(seat.worth)} for their {_name(seat)}."
    how = "They owe it back to the desk" if seat.paid_at else "Take it back from their wallet"
    return Question(seat.pk, text, keep, how)


def take_back(event: Event, seats: Collection[int], by: User, reason: str) -> None:
    for pk in sorted(seats):
        seat_holders.take_back(event, pk, by, reason)


def to_take_back(asked: Collection[Question], answers: Mapping[str, Any]) -> list[int]:
    """Raises NotAllowedError unless each is answered."""
    for one in asked:
        if answers.get(one.name) not in (KEEP, TAKE_BACK):
            raise NotAllowedError(f"{one.text} Say whether they keep it.")
    return [one.seat for one in asked if answers[one.name] == TAKE_BACK]

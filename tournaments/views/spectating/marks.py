"""What the bracket says of a seat that is not simply the lot's, or not a first attempt (E2, E8)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bracket.models import Berth

FIELDS = ("moved", "stand_in", "replaces__user__name", "entrant__fixed_seat")


class Mark(NamedTuple):
    label: str
    meaning: str
    note: str = ""  # for under the table, if it names somebody: a phone cannot hover


_MOVED: dict[str, Mark] = {
    Berth.Moved.CORRECTION: Mark("Reseated", "Seated by the director's correction, not by lot"),
    Berth.Moved.DIRECTOR: Mark("Moved", "Moved by the director, not seated by lot"),
    Berth.Moved.LATE: Mark("Late seat", "Took an empty seat after the lot"),
    Berth.Moved.ACCESS: Mark("Fixed seat", "Has a fixed seat"),
    Berth.Moved.CHOICE: Mark("Chosen", "Chose their seat"),
}
_MADE_ROOM = Mark("Made room", "Changed places with somebody who has a fixed seat")


def of_attempt(attempt: int | None) -> tuple[Mark, ...]:
    return (Mark(f"#{attempt}", f"Attempt {attempt}"),) if attempt and attempt > 1 else ()


def of_berth(berth: Mapping[str, Any]) -> tuple[Mark, ...]:
    found, name = list(of_attempt(berth["attempt"])), berth["entrant__user__name"]
    if replaced := berth["replaces__user__name"]:
        note = f"{_apart(name)} has the seat of {_apart(replaced)}."
        found.append(Mark("Substitute", "Has another player's seat", note))
    elif berth["moved"] == Berth.Moved.ACCESS and berth["seat"] != berth["entrant__fixed_seat"]:
        found.append(_MADE_ROOM)
    elif berth["moved"]:
        found.append(_MOVED[berth["moved"]])
    if stand_in := berth["stand_in"]:
        note = f"{_apart(stand_in)} plays for {_apart(name)}."
        found.append(Mark("Stand-in", "Somebody else plays this seat for them", note))
    return tuple(found)


def _apart(name: str) -> str:
    """As <bdi> does, this stops a right-to-left name from reordering its sentence."""
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"

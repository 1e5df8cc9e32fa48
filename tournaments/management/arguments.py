"""The arguments that `plan` and `simulate` share."""

from argparse import ArgumentParser
from collections.abc import Callable
from datetime import datetime
from typing import Any

from blackjack.formats import FORMATS
from bracket.planning.plans import MAX_ENTRANTS
from core.commands import BadInputError, read_bytes
from tournaments.events import editing, files, terms
from tournaments.models import Event


def add_shared_arguments(parser: ArgumentParser, *, several_fields: bool) -> None:
    # Bad input gets one line, and argparse would print the usage above its own errors.
    parser.print_usage = lambda file=None: None  # type: ignore[method-assign]
    parser.add_argument(
        "format", metavar="FORMAT", help=f"{', '.join(FORMATS)}, or an event file (.json)"
    )
    parser.add_argument("entrants", metavar="ENTRANTS", nargs="+" if several_fields else None)
    parser.add_argument("--sit-and-go", action="store_true")
    parser.add_argument("--json", action="store_true", help="print JSON")


def read_format(text: str) -> str:
    if text not in FORMATS:
        raise BadInputError(f"FORMAT {text!r}", f"must be one of {', '.join(FORMATS)}")
    return text


def read_entrants(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise BadInputError(f"ENTRANTS {str(text)[:20]!r}", "must be a whole number") from None


def is_a_file(text: str) -> bool:
    return text.lower().endswith(".json")


def read_event_file(path: str, starts_at: datetime, **overrides: Any) -> dict[str, Any]:
    """Its settings, for a rehearsal that starts then, whatever times it has."""
    try:
        settings = files.parse(read_bytes(path)) | dict.fromkeys(editing.TIMES) | overrides
        settings["starts_at"] = None if settings.get("sit_and_go") else starts_at
        settings |= {"repeats_weekly": False, "season_id": None}
        files.checked(Event(**settings))
    except files.BadFileError as error:
        raise BadInputError(path, error) from None
    return settings


def field_within(event: Event, entrants: int, note: Callable[[str], object]) -> int:
    """So many of them as the event has seats for."""
    least, most = terms.least_field(event), terms.capacity(event)
    if not least <= entrants <= MAX_ENTRANTS:
        cause = f"This event takes {least:,} to {most:,} players."
        raise BadInputError(f"ENTRANTS {entrants}", cause)
    if entrants > most:
        note(f"It has {most:,} seats, so {entrants - most:,} of {entrants:,} are turned away")
    return min(entrants, most)

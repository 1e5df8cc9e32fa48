"""The arguments that `plan` and `simulate` share."""

from argparse import ArgumentParser

from blackjack.formats import FORMATS
from core.commands import BadInputError


def add_shared_arguments(parser: ArgumentParser, *, several_fields: bool) -> None:
    # Bad input gets one line, and argparse would print the usage above its own errors.
    parser.print_usage = lambda file=None: None  # type: ignore[method-assign]
    parser.add_argument("format", metavar="FORMAT", help=", ".join(FORMATS))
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

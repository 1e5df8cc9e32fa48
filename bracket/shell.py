"""The arguments that `plan` and `simulate` share. Argparse's own errors take several lines."""

from blackjack.formats import FORMATS
from core.commands import BadInputError


def read_format(text: str) -> str:
    if text not in FORMATS:
        raise BadInputError(f"FORMAT {text!r}", f"must be one of {', '.join(FORMATS)}")
    return text


def read_entrants(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise BadInputError(f"ENTRANTS {str(text)[:20]!r}", "must be a whole number") from None

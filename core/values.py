"""The random value that a player adds to a shuffle or draw."""

from core.errors import NotAllowedError

MAX_VALUE_LENGTH = 64


def clean_value(value: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_VALUE_LENGTH or not value.isprintable():
        raise NotAllowedError(
            f"Your random value must be printable text of at most {MAX_VALUE_LENGTH} characters."
        )
    return value

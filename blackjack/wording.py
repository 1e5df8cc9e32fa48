"""Numbers in sentences."""


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 hand" and "1,200 hands". `many` is for a plural that is more than an "s"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"

"""A text as its differences from the one before (static/js/live/page.js puts it together)."""

from collections.abc import Sequence

# A run of the old lines, as its start and its length; or a new line.
Piece = list[int] | str

SHORT_LINE = 16


def between(old: Sequence[str], new: Sequence[str]) -> list[Piece]:
    """In one pass, since difflib can take seconds over a page of rows that look alike."""
    first_at = {line: index for index, line in reversed(list(enumerate(old)))}
    pieces: list[Piece] = []
    expected = 0  # the old line that would come next if nothing had moved
    for line in new:
        at = expected if expected < len(old) and old[expected] == line else None
        if at is None and len(line) > SHORT_LINE:
            at = first_at.get(line)
        if at is None:
            pieces.append(line)
        elif pieces and isinstance(run := pieces[-1], list) and sum(run) == at:
            run[1] += 1
        else:
            pieces.append([at, 1])
        expected = (expected if at is None else at) + 1
    return pieces

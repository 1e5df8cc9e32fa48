from typing import NamedTuple


class Problem(NamedTuple):
    """Or a note, if the import can go on."""

    cause: str
    row: int | None = None  # as a spreadsheet numbers it
    column: str = ""

    def __str__(self) -> str:
        place = [f"row {self.row}" if self.row else "", self.column and f"column {self.column}"]
        return ": ".join(filter(None, [", ".join(filter(None, place)), self.cause]))


class BadListError(Exception):
    """The list cannot be imported as it is. Nothing was stored."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = sorted(problems, key=lambda problem: problem.row or 0)
        super().__init__(str(self.problems[0]))


def quoted(value: str) -> str:
    return f"“{value[:60]}{'…' * (len(value) > 60)}”"

"""What the analysis process says of a position, and how to read it."""

from itertools import groupby
from typing import NamedTuple, TypedDict

from analysis.answers import PricedMove
from blackjack.chips import as_number

# A cost of no more than this many standard errors counts as none, as in a review.
ERRORS_OF_DOUBT = 3
# A move that is this close to the best is as good, however small the error.
LEAST_DOUBT = 0.005
GRADES = ((0.08, "a blunder"), (0.04, "a mistake"), (0.02, "an inaccuracy"))  # A3
_NAMES = {
    "decline": "No insurance",
    "insure": "Insure for",
    "double": "Double for",
    "swap": "Swap card",
    "keep": "Keep the card",
}
_SPECIALS = {"secret": "in secret", "power": "with the Power Chip"}


class Advice(TypedDict):
    chances: list[float]  # by seat
    error: float
    moves: list[PricedMove]  # best first
    best: str  # one of those that are as good as the first
    reason: str


class Run(NamedTuple):
    """Neighbouring amounts of one kind of move."""

    moves: list[str]  # by amount
    chance: float  # the best of theirs
    is_good: bool

    @property
    def name(self) -> str:
        first, last = self.moves[0], self.moves[-1]
        return name_of(first) if first == last else name_of(first, up_to=amount_of(last))


def amount_of(move: str) -> float:
    word, *rest = move.split()
    return as_number(round(2 * float(rest[0]))) if rest and word != "swap" else 0


def kind_of(move: str) -> str:
    word, *rest = move.split()
    return " ".join([word, *rest[1:]]) if amount_of(move) else move


def name_of(move: str, up_to: float = 0) -> str:
    word, *rest = move.split()
    if amount := amount_of(move):
        rest[0] = f"{amount:,} to {up_to:,}" if up_to else f"{amount:,}"
    return " ".join([_NAMES.get(word, word.capitalize()), *(_SPECIALS.get(w, w) for w in rest)])


def percent(chance: float) -> str:
    return f"{chance:.1%}"


def points(difference: float) -> str:
    return f"{100 * difference:.1f} points"


def doubt(advice: Advice) -> float:
    return max(LEAST_DOUBT, ERRORS_OF_DOUBT * advice["error"])


def chance_after(advice: Advice, move: str) -> float:
    """An amount that was not priced takes the chance of the nearest that was."""
    alike = [one for one in advice["moves"] if kind_of(one["move"]) == kind_of(move)]
    return min(alike, key=lambda one: abs(amount_of(one["move"]) - amount_of(move)))["chance"]


def cost_of(advice: Advice, move: str) -> float:
    """0 if it lies inside the error (A3)."""
    cost = advice["moves"][0]["chance"] - chance_after(advice, move)
    return cost if cost > doubt(advice) else 0


def grade_of(cost: float) -> str:
    return next((grade for least, grade in GRADES if cost >= least), "")


def runs(advice: Advice) -> list[Run]:
    """Every priced move, best first, with each stretch of amounts that are alike as one."""
    least_good = advice["moves"][0]["chance"] - doubt(advice)
    by_amount = sorted(advice["moves"], key=lambda m: (kind_of(m["move"]), amount_of(m["move"])))
    found = []
    for (_, is_good), alike in groupby(
        by_amount, key=lambda one: (kind_of(one["move"]), one["chance"] >= least_good)
    ):
        stretches: list[list[PricedMove]] = []
        for one in alike:
            if stretches and (
                is_good or abs(one["chance"] - stretches[-1][0]["chance"]) <= doubt(advice)
            ):
                stretches[-1].append(one)
            else:
                stretches.append([one])
        found += [
            Run([one["move"] for one in some], max(one["chance"] for one in some), is_good)
            for some in stretches
        ]
    return sorted(found, key=lambda run: (advice["best"] not in run.moves, -run.chance))

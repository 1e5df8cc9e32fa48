"""The points for a place, from a list or a formula. Points are kept in hundredths."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

MOST_POINTS = 1_000_000
MOST_PLACES = 200
_FIELDS_TRIED = (2, 3, 6, 7, 20, 100)
_GRAMMAR = "Use numbers, place, field, + - * /, brackets, and sqrt, ln, min, max or round."

Term = Callable[[int, int], Decimal]  # of a place and a field

_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# With the number of arguments that each takes.
_FUNCTIONS: dict[str, tuple[Callable[..., Decimal], int]] = {
    "sqrt": (Decimal.sqrt, 1),
    "ln": (Decimal.ln, 1),
    "round": (lambda number: number.to_integral_value(ROUND_HALF_UP), 1),
    "min": (min, 2),
    "max": (max, 2),
}
_SIGNS = str.maketrans("×÷−", "*/-")


class Scoring(NamedTuple):
    points: str = ""
    formula: str = ""
    for_playing: int = 0


def parse_list(text: str) -> list[Decimal]:
    """From "10, 7, 5". Raises ValueError with the reason."""
    words = [word for word in re.split(r"[\s,;]+", text) if word]
    for word in words:
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,2})?", word):
            raise ValueError(f"“{word[:20]}” is not a number of points, such as 10 or 7.5.")
    if not 0 < len(words) <= MOST_PLACES:
        raise ValueError(f"List the points of 1 to {MOST_PLACES} places.")
    listed = list(map(Decimal, words))
    if listed != sorted(listed, reverse=True):
        raise ValueError(
            "Start with first place: no place can earn more than the one above it. "
            "Write 1000, not 1,000."
        )
    return listed


def parse_formula(text: str) -> Term:
    """Python only parses it. Raises ValueError with the reason."""
    try:
        tree = ast.parse(" ".join(text.lower().translate(_SIGNS).split()), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(f"This cannot be read as a formula. {_GRAMMAR}") from None
    return _term(tree.body)


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            number = Decimal(str(value))
            return lambda place, field: number
        case ast.Name(id="place"):
            return lambda place, field: Decimal(place)
        case ast.Name(id="field"):
            return lambda place, field: Decimal(field)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _applied(operator.neg, operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _applied(_OPERATORS[type(sign)], left, right)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            function, count = _FUNCTIONS[name]
            if len(arguments) != count:
                raise ValueError(f"{name} takes {'one number' if count == 1 else 'two numbers'}.")
            return _applied(function, *arguments)
    raise ValueError(f"“{ast.unparse(node)[:30]}” is not understood. {_GRAMMAR}")


def _applied(function: Callable[..., Decimal], *arguments: ast.expr) -> Term:
    terms = list(map(_term, arguments))
    return lambda place, field: function(*(term(place, field) for term in terms))


def check_formula(text: str) -> None:
    """Raises ValueError with the reason, if it goes wrong in a field of a usual size."""
    term = parse_formula(text)
    for field in _FIELDS_TRIED:
        above = Decimal(MOST_POINTS)
        for place in range(1, field + 1):
            where = f"place {place} in a field of {field}"
            try:
                points = max(Decimal(0), term(place, field))
            except ArithmeticError:
                raise ValueError(
                    f"It has no value for {where}: it may divide by zero there."
                ) from None
            if points > MOST_POINTS:
                raise ValueError(f"It gives more than {MOST_POINTS:,} points for {where}.")
            if points > above:
                raise ValueError(f"It gives more for {where} than for the place above.")
            above = points


@lru_cache(maxsize=100)
def _by_place(scoring: Scoring) -> Term:
    if scoring.formula:
        return parse_formula(scoring.formula)
    listed = parse_list(scoring.points)
    return lambda place, field: listed[place - 1] if place <= len(listed) else Decimal(0)


def _earned(term: Term, place: int, field: int) -> Decimal:
    try:
        return min(max(Decimal(0), term(place, field)), Decimal(MOST_POINTS))
    except ArithmeticError:  # In a field of a size that `check_formula` did not try.
        return Decimal(0)


@lru_cache(maxsize=20_000)
def points(scoring: Scoring, place: int, field: int, sharing: int = 1) -> int:
    """Those who share a place split the points of the places that they cover, as in M4."""
    term = _by_place(scoring)
    each = sum(_earned(term, one, field) for one in range(place, place + sharing)) / Decimal(
        sharing
    )
    return int((100 * (each + scoring.for_playing)).to_integral_value(ROUND_HALF_UP))


def as_number(hundredths: int) -> Decimal:
    return Decimal(hundredths) / 100

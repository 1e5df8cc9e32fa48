"""Why one move was better than another, in words that the position's arithmetic bears out.

Where no simple cause tells the two moves apart, the reason only states their chances.
"""

from collections.abc import Mapping

from analysis.amounts import kind_of
from analysis.reasons import cards, deciding, racing
from analysis.reasons.wording import doing, sentence
from analysis.stages import Stage


def explain(stage: Stage, best: str, played: str, chances: Mapping[str, float]) -> str:
    """`chances` are by move."""
    return (
        _secrecy(stage, best, played, chances)
        or deciding.cause(stage, best, played)
        or cards.cause(stage, best, played)
        or racing.cause(stage, best, played)
        or _figures(best, played, chances)
    )


def _secrecy(stage: Stage, best: str, played: str, chances: Mapping[str, float]) -> str | None:
    if kind_of(best) != "bet secret" or kind_of(played) != "bet":
        return None
    hiding = chances[best] - chances.get(best.removesuffix(" secret"), chances[best])
    if stage.turn == stage.betting_order[-1] or 2 * hiding < chances[best] - chances[played]:
        return None
    figures = _figures(best, played, chances)
    return f"Whoever bets after you can answer a bet that they see. {figures}"


def _figures(best: str, played: str, chances: Mapping[str, float]) -> str:
    better, worse = (f"{chances[move]:.1%}" for move in (best, played))
    return f"{sentence(best)} gives you a chance of {better}, against {worse} for {doing(played)}."

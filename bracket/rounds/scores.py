"""What is on a leaderboard (E5)."""

from django.db.models import QuerySet

from blackjack.table.state import FORFEITS
from bracket.models import Berth, Round


def best_scores(round_: Round) -> QuerySet[Berth]:
    """Each person's best, from the top. Among equals, those who go on come first.

    A playoff's berth never counts, and a forfeited attempt has no score.
    """
    best = Berth.objects.filter(round=round_, counts=True, match__finished=True)
    return best.exclude(out__in=FORFEITS).order_by("-half_chips", "-goes", "entrant__number")

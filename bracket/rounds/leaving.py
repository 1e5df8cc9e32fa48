"""Players who leave a bracket early (T12, B8)."""

from blackjack.table.state import Exit
from bracket.models import Berth, Entrant, Match, Round
from bracket.rounds import results
from tables import control


def latest_berth(entrant: Entrant) -> Berth | None:
    berths = entrant.berths.select_related("round", "match__table")
    return berths.order_by("-round__number").first()


def disqualify(entrant: Entrant, reason: str = "") -> None:
    """They rank last. If their next round is not yet seated, the next-placed player moves up."""
    entrant.disqualified, entrant.disqualified_for = True, reason
    entrant.save(update_fields=["disqualified", "disqualified_for"])
    berth = latest_berth(entrant)
    if berth is None:
        return
    match = berth.match
    later = Round.objects.filter(bracket=entrant.bracket_id, number__gt=berth.round.number)
    if match.finished:
        if not later.filter(arrivals__isnull=False).exists():
            results.store_result(
                match, results.berths_of(match), results.largest_table(berth.round)
            )
    elif match.table is None:
        Berth.objects.filter(pk=berth.pk).update(out=Exit.DISQUALIFIED)
    elif not berth.out:
        control.disqualify(match.table.pk, entrant.user_id, reason)


def withdraw(entrant: Entrant) -> None:
    """They are a no-show in their next round, and keep what they have earned so far."""
    entrant.withdrawn = True
    entrant.save(update_fields=["withdrawn"])
    berth = latest_berth(entrant)
    if berth and berth.match.table is None and is_undealt(berth.match):
        Berth.objects.filter(pk=berth.pk, out="").update(out=Exit.NO_SHOW)


def is_undealt(match: Match) -> bool:
    if match.table:
        return match.table.began_at is None
    return match.round.status == Round.Status.SEATED

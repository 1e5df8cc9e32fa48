"""Marking one player out while their table plays on, so that they can buy again (E2)."""

from django.db.models import F

from blackjack.table.state import Exit
from blackjack.wording import counted
from bracket.models import Berth, Match
from bracket.rounds import sessions
from core.errors import NotAllowedError


def mark(match: Match, berth_id: int, hand: int) -> Berth:
    """The caller holds the event's lock. The other stacks need not be counted."""
    berth = match.berths.select_related("entrant__user").filter(pk=berth_id).first()
    if berth is None:
        raise NotAllowedError("That player is no longer at this table.")
    if match.finished:
        raise NotAllowedError("This table’s result is already in. A director can correct it.")
    if berth.out:
        raise NotAllowedError(f"{berth.entrant.user} is already marked as out.")
    if not match.session.is_seated or sessions.in_the_way(match.session):
        raise NotAllowedError("This table is not being dealt yet.")
    if not 1 <= hand <= (hands := match.table_rules.hands):
        raise NotAllowedError(f"This round has only {counted(hands, 'hand')}.")
    berth.out, berth.left_after, berth.half_chips, berth.came = Exit.BROKE, hand, 0, True
    berth.save(update_fields=["out", "left_after", "half_chips", "came"])
    # So that a score sheet opened before this cannot put them back.
    Match.objects.filter(pk=match.pk).update(version=F("version") + 1)
    sessions.mark_started(match.session)
    return berth

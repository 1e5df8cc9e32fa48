"""Players who leave a bracket early (T12, B8)."""

from django.db.models import F, QuerySet

from blackjack.table.state import Exit
from bracket.models import Berth, Entrant, Match, Round, Session
from bracket.rounds import fates, seat_cards
from core.prepared import first, prepared
from tables import control


@prepared
def _latest_berths(entrant_id: int) -> QuerySet[Berth]:
    berths = Berth.objects.filter(entrant=entrant_id).select_related(
        "round", "match__table", "match__session"
    )
    return berths.defer("match__table__snapshot").order_by("-round__number", "-pk")[:1]


def latest_berth(entrant: Entrant) -> Berth | None:
    return first(_latest_berths(entrant.pk))


def disqualify(entrant: Entrant, reason: str = "") -> None:
    """They rank last. If their next round is not yet seated, the next-placed player moves up."""
    entrant.disqualified, entrant.disqualified_for = True, reason
    entrant.save(update_fields=["disqualified", "disqualified_for"])
    _leave_the_queue(entrant)
    berth = latest_berth(entrant)
    if berth is None:
        return
    match, round_ = berth.match, berth.round
    if match.table is None and not match.finished:
        Berth.objects.filter(pk=berth.pk).update(out=Exit.DISQUALIFIED)
    elif match.table and not (match.finished or berth.out):
        control.disqualify(match.table.pk, entrant.user_id, reason)
    later = Round.objects.filter(bracket=entrant.bracket_id, number__gt=round_.number)
    if not later.filter(sessions__arrivals__isnull=False).exists():
        fates.pass_over_the_disqualified(round_, round_.berths.filter(entrant=entrant))


def withdraw(entrant: Entrant) -> None:
    """They leave any table in a room, are a no-show after it, and keep what they have earned."""
    entrant.withdrawn = True
    entrant.save(update_fields=["withdrawn"])
    _leave_the_queue(entrant)
    berth = latest_berth(entrant)
    if berth and berth.match.table is None and not (berth.out or berth.match.finished):
        berth.out = Exit.NO_SHOW if is_undealt(berth.match) else Exit.SAT_OUT
        berth.save(update_fields=["out"])
        # So that a score sheet opened before this cannot put them back.
        Match.objects.filter(pk=berth.match_id).update(version=F("version") + 1)


def _leave_the_queue(entrant: Entrant) -> None:
    """Or a heat would wait for them to fill it."""
    session = entrant.session
    if session and session.status == Session.Status.WAITING:
        seat_cards.Drawing(session, session.table_rules.table_size).put_back(entrant.pk)
        entrant.session = entrant.card = None
        entrant.save(update_fields=["session", "card"])


def is_undealt(match: Match) -> bool:
    return match.table.began_at is None if match.table else match.session.is_undealt

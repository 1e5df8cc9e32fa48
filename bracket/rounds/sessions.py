"""Sessions taking turns at the room's tables (E1)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from django.db.models import Count, F, Q, QuerySet

from bracket.models import Berth, Entrant, Match, Round, Session
from bracket.rounds import dealing, seating
from core import bulk, clock

Status = Session.Status


def of_first_round(bracket_id: int) -> QuerySet[Session]:
    first = Q(round=None) | Q(round__number=1)
    return Session.objects.filter(first, bracket=bracket_id, playoff=0).order_by("number")


def _open_matches(round_: Round) -> QuerySet[Match]:
    return round_.matches.filter(finished=False)


def _shares_tables(round_: Round) -> bool:
    """The site has as many tables as it needs, unless the event says otherwise."""
    bracket = round_.bracket
    return bool(bracket.tables_at_once) or dealing.of(bracket).uses_score_sheets


def in_the_way(session: Session) -> list[Match]:
    """Other sessions' tables that are being dealt where this one is to sit."""
    round_ = session.of_round
    if not _shares_tables(round_):
        return []
    dealt = _open_matches(round_).filter(session__status=Status.STARTED).exclude(session=session)
    here = dealt.filter(spot__gte=session.spots.start, spot__lt=session.spots.stop)
    return list(here.select_related("session", "round__bracket"))


def called(round_: Round) -> list[Session]:
    """Those that are seated and have their tables to themselves, in order."""
    seated = list(round_.sessions.filter(status=Status.SEATED, matches__finished=False).distinct())
    if not (seated and _shares_tables(round_)):
        return seated
    dealt = _open_matches(round_).filter(session__status=Status.STARTED)
    taken, found = set(dealt.values_list("spot", flat=True)), []
    for session in seated:
        if taken.isdisjoint(session.spots):
            found.append(session)
        taken.update(session.spots)
    return found


def spots_in_use(round_: Round) -> set[int]:
    """By heats, which are called to a table as they are seated."""
    seating_now = round_.sessions.filter(status=Status.SEATING).values_list("first_spot", flat=True)
    return {*_open_matches(round_).values_list("spot", flat=True), *seating_now}


def free_spot(round_: Round, wanted: int) -> int | None:
    """For a session of one table: that one, or else the first that nobody is called to."""
    if not _shares_tables(round_):
        return wanted
    taken = spots_in_use(round_)
    spot = wanted if wanted not in taken else next(one for one in count(1) if one not in taken)
    return spot if spot <= (round_.bracket.tables_at_once or spot) else None


def opens_as_seated(session: Session) -> bool:
    """Online, nobody gives the order: its tables open as soon as it is their turn."""
    round_ = session.of_round
    if not dealing.of(round_.bracket).runs_by_the_clock:
        return False
    others = _open_matches(round_).exclude(session=session)
    return not (_shares_tables(round_) and others.filter(spot__in=session.spots).exists())


def start(session: Session, bought: seating.Purchases) -> list[int]:
    """Its first cards may now be dealt. Returns the ids of the tables that this opens."""
    round_ = session.of_round
    dealer, opened = dealing.of(round_.bracket), {}
    if not dealer.uses_score_sheets:
        unopened = Berth.objects.filter(match__in=session.matches.filter(table=None).order_by())
        rows = bulk.fetch(unopened.order_by("entrant__number"), "match", "match__spot", "entrant")
        players = seating.players_now(session, [row[2] for row in rows], bought)
        tables, matches = defaultdict(list), {}
        for match, spot, entrant in rows:
            tables[number := spot - session.first_spot + 1].append(players[entrant])
            matches[number] = match
        opened = dealer.open_tables(session, tables) if tables else {}
        bulk.update(Match, ["table_id"], [(matches[number], pk) for number, pk in opened.items()])
        for out in {one.out for one in players.values()} - {""}:
            gone = [pk for pk, one in players.items() if one.out == out]
            Berth.objects.filter(match__session=session, entrant__in=gone).update(out=out)
    mark_started(session)
    return list(opened.values())


def mark_started(session: Session) -> None:
    if session.status != Status.STARTED:
        session.status, session.started_at = Status.STARTED, clock.now()
        session.save(update_fields=["status", "started_at"])
    waiting = Round.objects.filter(pk=session.of_round.pk, status=Round.Status.SEATED)
    waiting.update(status=Round.Status.PLAYING)


def with_empty_seats(sessions: Sequence[Session], table_size: int) -> list[tuple[Match, int]]:
    """Their tables that are not yet dealt, each with its empty seats. The smallest come first."""
    undealt = [one for one in sessions if one.status == Status.SEATED and not one.playoff]
    matches = Match.objects.filter(session__in=undealt, finished=False, table=None)
    found = matches.annotate(size=Count("berths")).filter(size__lt=table_size)
    return [(one, table_size - one.size) for one in found.order_by("size", "number")]


def free_seat(match: Match, wanted: int = 0) -> int:
    taken = set(match.berths.values_list("seat", flat=True))
    if 0 < wanted <= match.table_rules.table_size and wanted not in taken:
        return wanted
    return next(seat for seat in count(1) if seat not in taken)


def seat_late(match: Match, entrant: Entrant, bought: seating.Purchases) -> Berth:
    """Somebody whose attempt has had no seat takes an empty one in the first round (E3)."""
    player = seating.players_now(match.session, [entrant.pk], bought)[entrant.pk]
    in_a_room = dealing.of(match.round.bracket).uses_score_sheets
    # So that a score sheet opened before this is not posted without them.
    Match.objects.filter(pk=match.pk).update(version=F("version") + 1)
    Entrant.objects.filter(pk=entrant.pk).update(session=match.session, card=None)
    return match.berths.create(
        round_id=match.round_id,
        entrant=entrant,
        attempt=player.attempt,
        moved=Berth.Moved.LATE,
        seat=free_seat(match, entrant.fixed_seat) if in_a_room else None,
        chips=player.chips,
    )

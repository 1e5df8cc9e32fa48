"""What the control room shows of a room: its tables, its queue and its leaderboard (E1, E3, E5).

Every list is cut short, so the page costs the same for any field.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from blackjack.table.state import Exit
from bracket.models import Berth, Entrant, Match, Round, Session
from bracket.rounds import field, sessions
from bracket.rounds.scores import best_scores
from tournaments.entries import placing
from tournaments.events import structure, terms
from tournaments.models import Event

Status = Session.Status
SESSIONS_SHOWN = 8
NAMES_SHOWN = 48
AROUND_THE_CUT = (12, 4)  # so many scores above it, and below


class Queued(NamedTuple):
    session: Session
    players: list[Entrant]
    booked: int
    here: int
    may_seat: bool
    lacks: int  # of a heat that waits to fill

    @property
    def unnamed(self) -> int:
        return self.booked - len(self.players)


class Shortened(NamedTuple):
    rows: list[Any]
    more: int


class Leaders(NamedTuple):
    rows: list[tuple[int, Berth]]  # each with its position
    tied: int  # players across the cut
    tied_at: Berth | None
    has_playoff: bool


def is_in_use(event: Event, round_: Round | None) -> bool:
    """Otherwise a round is only its tables, all dealt at once."""
    own = structure.is_sold(event) or event.tables_at_once or event.table_names
    return bool(own or (round_ and (round_.has_sessions or round_.leaders)))


def spots(event: Event, round_: Round) -> range:
    """The room's tables. The site has none of its own, unless the event limits them."""
    if not (event.tables_at_once or event.dealing.uses_score_sheets):
        return range(0)
    used = round_.matches.aggregate(last=Max("spot"))["last"] or 0
    return range(1, 1 + max(used, event.tables_at_once or len(event.bracket.table_names)))


def turns(matches: QuerySet[Match], wanted: Sequence[int]) -> dict[int, list[Match]]:
    """At each of these tables: the match that has it now, and the one that has it next."""
    in_turn = [F("session__started_at").asc(nulls_last=True), F("session__number").asc()]
    ranked: QuerySet[Any] = matches.filter(finished=False, spot__in=wanted).annotate(
        turn=Window(RowNumber(), partition_by="spot", order_by=in_turn)
    )
    found = defaultdict(list)
    for match in sorted(ranked.filter(turn__lte=2), key=lambda one: one.turn):
        found[match.spot].append(match)
    return found


def queue(event: Event, round_: Round | None, called: Sequence[Session]) -> Shortened:
    """The sessions that have no table yet. A heat that nobody has joined is not worth showing."""
    if round_ is None or round_.number == 1:
        own = Session.objects.filter(Q(round=None) | Q(round__number=1), bracket=event.bracket_id)
    else:
        own = round_.sessions.all()
    has_tables = Exists(Match.objects.filter(session=OuterRef("pk"), finished=False))
    waits = Q(status=Status.WAITING) & Q(Exists(Entrant.objects.filter(session=OuterRef("pk"))))
    coming = own.filter(
        waits
        | Q(status=Status.WAITING, starts_at__isnull=False)
        | Q(has_tables, status=Status.SEATED)
    ).exclude(pk__in=[one.pk for one in called])
    shown = list(coming.order_by("number")[:SESSIONS_SHOWN])
    unseated = Entrant.objects.filter(session__in=[one for one in shown if not one.is_seated])
    seated = Entrant.objects.filter(berths__match__session__in=shown)
    players: dict[int, list[Entrant]] = defaultdict(list)
    counts: dict[int, int] = {}
    for entrants, path in ((unseated, "session"), (seated, "berths__match__session")):
        ranked: QuerySet[Any] = entrants.annotate(
            waits_for=F(path),
            turn=Window(RowNumber(), partition_by=path, order_by="pk"),
            among=Window(Count("pk"), partition_by=path),
        )
        for one in ranked.filter(turn__lte=NAMES_SHOWN).select_related("user", "entry"):
            players[one.waits_for].append(one)
            counts[one.waits_for] = one.among
    ready = placing.ready(event, unseated).values_list("session").annotate(players=Count("pk"))
    here = dict(ready.order_by())
    may_seat = _may_seat(event, round_)
    fills = structure.has_heats(event) and (event.on_sale or not event.has_begun)
    full = structure.first_rules(event).table_size if fills else 0
    rows = []
    for one in shown:
        booked = counts.get(one.pk, 0)
        lacks = 0 if one.is_seated else max(0, full - booked)
        rows.append(Queued(one, players[one.pk], booked, here.get(one.pk, 0), may_seat, lacks))
    return Shortened(rows, coming.count() - len(rows))


def _may_seat(event: Event, round_: Round | None) -> bool:
    if round_ is None or round_.status != Round.Status.PLAYING or event.paused_at:
        return False
    return not structure.has_heats(event) or sessions.free_spot(round_, 1) is not None


def missed(event: Event) -> Shortened:
    """As `attempts.was_missed`, for everybody."""
    entrants = terms.entrants(event).filter(disqualified=False, withdrawn=False)
    no_show = Berth.objects.filter(
        entrant=OuterRef("pk"),
        round__number=1,
        attempt=OuterRef("attempts"),
        out=Exit.NO_SHOW,
        came=False,
    )
    found = field.unseated(entrants.filter(session=None)) | entrants.filter(Exists(no_show))
    rows = list(found.select_related("user", "entry").order_by("number")[:NAMES_SHOWN])
    return Shortened(rows, found.count() - len(rows))


def leaders(round_: Round) -> Leaders:
    scored = best_scores(round_)
    cut, (above, below) = round_.leaders, AROUND_THE_CUT
    start = max(0, min(cut, scored.count()) - above)
    in_order = scored.select_related("entrant__user")
    rows = dict(enumerate(in_order[start : start + above + below], start=start + 1))
    last_in, first_out = rows.get(cut), rows.get(cut + 1)
    is_tied = last_in and first_out and last_in.half_chips == first_out.half_chips
    tied = scored.filter(half_chips=last_in.half_chips).count() if last_in and is_tied else 0
    shown = [(position, one) for position, one in rows.items() if position <= cut + below]
    return Leaders(shown, tied, last_in, round_.sessions.filter(playoff__gt=0).exists())

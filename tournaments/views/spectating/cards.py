"""A bracket's tables as they are shown: plain values, loaded in three queries."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import CharField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Concat

from accounts.models import User
from blackjack.chips import as_text
from bracket.models import Berth, Lot, Match, Round, Session
from bracket.rounds import player_facts
from bracket.rounds.player_standing import Phase, Standing, Verdict
from core import clock
from tables.models import Table
from tournaments import hooks
from tournaments.views.spectating import marks, programme
from tournaments.views.spectating.marks import Mark
from tournaments.views.spectating.overview import Overview

TABLE_LOT = "lot-"  # and the match's number: the label of a lot among equals at that table
_OF_SESSION = (
    *("id", "number", "status", "starts_at", "started_at"),
    *("playoff", "own_cuts", "own_rules"),
)
_MATCH_FIELDS = (
    *("pk", "round", "number", "spot", "finished", "counted_after"),
    *(f"session__{name}" for name in _OF_SESSION),
)
_TABLE_FIELDS = ("table__code", "table__status", "table__summary", "table__deadline")
_BERTH_FIELDS = (
    *("pk", "match", "route", "seat", "chips", "place", "half_chips", "attempt", "counts"),
    *("entrant__number", "entrant__user__name", "entrant__user__kind", *marks.FIELDS),
    *("came_from", "came_from__round", "came_from__match__spot"),
    "came_from__match__session__number",
)


class Row(NamedTuple):
    berth: int
    entrant: int
    name: str
    is_bot: bool
    seat: int | None
    place: int | None = None  # while the table plays: by the stacks as they stand
    half_chips: int = 0
    out: str = ""
    forfeited: bool = False
    goes: str = ""
    tickets: int = 0  # held now
    mark: str = ""  # "wildcard", "drawn" or "best", unless they came straight on
    marks: tuple[Mark, ...] = ()
    came_from: int | None = None
    origin: str = ""
    is_listed: bool = False  # on a leaderboard that is still open
    is_bettered: bool = False  # on a leaderboard, by another of their attempts
    is_over: bool = False
    in_final: bool = False
    chance: str = ""

    @property
    def chips(self) -> str:
        return as_text(self.half_chips)

    # A template's look-ups are most of a full bracket's time, so these two spare each row several.
    @property
    def look(self) -> str:
        if self.goes:
            return f" goes-{self.goes}"
        if self.is_bettered:
            return " beaten bettered"
        return " beaten" if (self.out or self.is_over) and not self.is_listed else ""

    @property
    def spoken(self) -> str:
        """What the lines and colours say, for a screen reader."""
        origin = f"From {self.origin}. " if self.origin else ""
        if self.is_bettered:
            return f"{origin}Does not count: they have a better attempt."
        if self.goes == Berth.Goes.WILDCARD_GAME:
            return f"{origin}Goes to a wildcard game."
        return origin + (("Wins." if self.in_final else "Goes on.") if self.goes else "")


class Card(NamedTuple):
    number: int
    state: str  # "planned", "waiting", "seated", "live", "finished" or "stopped"
    progress: str = ""
    code: str = ""  # of the stored table; there is none in person
    rows: tuple[Row, ...] = ()
    open_seats: tuple[str, ...] = ()  # of a planned table: who will take each
    title: str = ""
    name: str = ""  # with its round and session
    is_final_table: bool = False
    round_id: int = 0
    session: Session | None = None  # if that is worth naming
    timer_ends_at: datetime | None = None
    lot: int | None = None
    has_chances: bool = False  # Their column stays while the next ones are worked out.
    chances_of: str = ""

    @property
    def notes(self) -> list[str]:
        return [mark.note for row in self.rows for mark in row.marks if mark.note]

    @property
    def time_is_up(self) -> bool:
        return self.timer_ends_at is not None and self.timer_ends_at <= clock.now()


def title_of(overview: Overview, spot: int, *, is_final_table: bool) -> str:
    name = overview.table_name(spot)
    if not is_final_table:
        return f"Table {name}"
    return f"Final table ({name})" if overview.event.table_names else "Final table"


def full_name(overview: Overview, round_: Round, session: Session | None, spot: int) -> str:
    """Such as "Final", "Preliminary, table 3" or "Qualifier, session 2, table Red"."""
    is_named = round_.has_sessions or (session and session.playoff)
    if not is_named and round_.table_count == 1:
        return round_.title
    within = f"{str(session).lower()}, " if is_named else ""
    return f"{round_.title}, {within}table {overview.table_name(spot)}"


def numbered(wanted: Mapping[int, range]) -> QuerySet[Match]:
    """The tables with the wanted numbers, which are given by round id."""
    windows = Q(pk=None)
    for round_id, numbers in wanted.items():
        windows |= Q(round=round_id, number__gte=numbers.start, number__lt=numbers.stop)
    return Match.objects.filter(windows).order_by("number")


def load(overview: Overview, found: QuerySet[Match]) -> list[Card]:
    label = Concat(Value(TABLE_LOT), Cast(OuterRef("number"), CharField()))
    lot = Lot.objects.filter(round=OuterRef("round"), label=label).order_by().values("pk")
    matches = list(found.values(*_MATCH_FIELDS, *_TABLE_FIELDS, lot=Subquery(lot)))
    berths: dict[int, list[Mapping[str, Any]]] = defaultdict(list)
    at_these = Berth.objects.filter(match__in=[match["pk"] for match in matches])
    for berth in at_these.values(*_BERTH_FIELDS):
        berths[berth["match"]].append(berth)
    facts = player_facts.of_berths(at_these)
    through = _through_playoffs(matches)

    chances = _chances(overview, matches)
    cards = []
    for match in matches:
        round_ = overview.by_id[match["round"]]
        stored = {name: match[f"session__{name}"] for name in _OF_SESSION}
        session = Session(seed="", round=round_, **stored)
        rows = [
            _row(overview, one, overview.judge.verdict(facts[one["pk"]]), round_)
            for one in berths[match["pk"]]
        ]
        if session.playoff:  # The seat that it decides is stored with the score.
            won = {entrant for round_id, entrant in through if round_id == round_.pk}
            rows = [one._replace(goes=Berth.Goes.ON.value * (one.entrant in won)) for one in rows]
        stacks = (match["table__summary"] or {}).get("seats")
        if stacks and not match["finished"]:
            rows = [_as_now(one, facts[one.berth].live_seat, stacks) for one in rows]
        if not match["finished"] and (_hands_played(match) or match["counted_after"]):
            rows = _ranked(rows)
        rows.sort(key=lambda one: (one.place or 99, bool(one.out), one.seat or 0, one.entrant))
        card = _card(overview, match, session, rows)
        cards.append(_with_chances(card, chances[match["pk"]]) if match["pk"] in chances else card)
    return cards


def _chances(
    overview: Overview, matches: Collection[Mapping[str, Any]]
) -> dict[int, hooks.TableChances]:
    if not overview.event.show_chances:
        return {}
    playing = [match["pk"] for match in matches if not match["finished"]]
    return {pk: found for ask in hooks.chances for pk, found in ask(playing).items()}


def _with_chances(card: Card, chances: hooks.TableChances) -> Card:
    rows = tuple(
        row._replace(chance=_percent(chances.by_seat[row.seat]))
        if row.seat in chances.by_seat and not row.out
        else row
        for row in card.rows
    )
    return card._replace(rows=rows, has_chances=True, chances_of=chances.goal)


def _percent(chance: float) -> str:
    """An estimate is never shown as a certainty."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _card(overview: Overview, match: Mapping[str, Any], session: Session, rows: list[Row]) -> Card:
    round_ = session.of_round
    state, progress = _progress(overview, match, session, rows)
    if overview.judge.phase is not Phase.PLAY and state != "finished":
        state, progress = "stopped", "Stopped"
    is_timed = state == "live" and not overview.event.paused_at
    minutes = session.table_rules.minutes if is_timed else 0
    is_final_table = round_.is_final and not round_.leaders
    return Card(
        match["number"],
        state,
        progress,
        match["table__code"] or "",
        tuple(one._replace(is_over=True) for one in rows) if state == "finished" else tuple(rows),
        title=title_of(overview, match["spot"], is_final_table=is_final_table),
        name=full_name(overview, round_, session, match["spot"]),
        is_final_table=is_final_table,
        round_id=round_.pk,
        session=session if round_.has_sessions or session.playoff else None,
        timer_ends_at=programme.timer_ends_at(session.started_at, minutes),
        lot=match["lot"],
    )


def _through_playoffs(matches: Collection[Mapping[str, Any]]) -> set[tuple[int, int]]:
    """Round ids and entrant numbers, of those at these playoffs who have gone on."""
    over = [match["pk"] for match in matches if match["session__playoff"] and match["finished"]]
    tied = Berth.objects.filter(match__in=over).values("entrant")
    going = Berth.objects.filter(entrant__in=tied, goes=Berth.Goes.ON, entrant__disqualified=False)
    return set(going.values_list("round", "entrant__number")) if over else set()


def _row(overview: Overview, berth: Mapping[str, Any], verdict: Verdict, round_: Round) -> Row:
    routes: dict[int, str] = {
        Berth.Route.WILDCARD_GAME: "wildcard",
        Berth.Route.WILDCARD_SEAT: "drawn" if round_.fill == Round.Fill.DRAW else "best",
    }
    has_score = round_.leaders and berth["attempt"] and berth["place"] and not verdict.forfeit
    return Row(
        berth=berth["pk"],
        entrant=berth["entrant__number"],
        name=berth["entrant__user__name"],
        is_bot=berth["entrant__user__kind"] == User.Kind.BOT,
        seat=berth["seat"],
        place=berth["place"],
        half_chips=2 * berth["chips"] if berth["half_chips"] is None else berth["half_chips"],
        out=verdict.left.label if verdict.left else "",
        forfeited=bool(verdict.forfeit),
        goes=verdict.goes,
        tickets=verdict.tickets,
        mark=routes.get(berth["route"], ""),
        marks=marks.of_berth(berth),
        came_from=berth["came_from"],
        origin=_origin(overview, berth),
        is_listed=verdict.standing is Standing.ON_THE_BOARD,
        is_bettered=bool(has_score and not berth["counts"]),
        in_final=round_.is_final,
    )


def _origin(overview: Overview, berth: Mapping[str, Any]) -> str:
    earlier = overview.by_id.get(berth["came_from__round"])
    if earlier is None:
        return ""
    number = berth["came_from__match__session__number"]
    session = Session(seed="", number=number) if earlier.has_sessions else None
    return full_name(overview, earlier, session, berth["came_from__match__spot"])


def _as_now(row: Row, seat: int | None, stacks: list[dict[str, Any]]) -> Row:
    if seat is None:  # Withdrew before the round, and has no seat at the stored table.
        return row
    return row._replace(seat=seat, half_chips=round(2 * stacks[seat - 1]["chips"]))


def _ranked(rows: list[Row]) -> list[Row]:
    stacks = sorted((row.half_chips for row in rows if not row.out), reverse=True)
    return [
        row._replace(place=None if row.out else stacks.index(row.half_chips) + 1) for row in rows
    ]


def _hands_played(match: Mapping[str, Any]) -> int:
    return int((match["table__summary"] or {}).get("hand", 0))


def _ended_undealt(match: Mapping[str, Any]) -> bool:
    return bool(match["table__summary"]) and not _hands_played(match)


def _progress(
    overview: Overview, match: Mapping[str, Any], session: Session, rows: list[Row]
) -> tuple[str, str]:
    status, counted = match["table__status"], match["counted_after"]
    going_on = next(iter(session.cuts), 0)  # A table with no cut is played by however few.
    if match["finished"] or status == Table.Status.FINISHED:
        is_bye = going_on and (len(rows) <= going_on or _ended_undealt(match))
        return "finished", "Bye" if is_bye else "Finished"
    if status == Table.Status.ABANDONED:
        return "stopped", "Stopped"
    if status is None and going_on and sum(not row.forfeited for row in rows) <= going_on:
        return "seated", "Bye"
    if status is None and session.is_undealt and not counted:
        takes_turns = session.of_round.has_sessions or session.playoff
        if takes_turns and session not in overview.programme.called:
            return "waiting", "Waiting its turn"
        return "seated", "Called" if takes_turns else "Taking seats"
    if status == Table.Status.GATHERING:
        return "seated", "Taking seats"
    hands = session.table_rules.hands
    if status is None:
        return "live", f"After hand {counted} of {hands}" if counted else "Playing"
    if match["table__deadline"] is None:
        return "live", "Paused"
    if match["table__summary"]["tiebreak"]:
        return "live", "Tie-break"
    return "live", f"Hand {min(_hands_played(match) + 1, hands)} of {hands}"

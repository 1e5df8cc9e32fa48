"""A bracket's tables as they are shown: plain values, loaded in three queries."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Q

from accounts.models import User
from blackjack.chips import as_text
from bracket.models import Berth, Match, Round
from bracket.rounds import player_facts
from bracket.rounds.player_standing import Judge, Phase, Verdict
from tables.models import Table

_MATCH_FIELDS = ("pk", "round", "number", "finished", "counted_after")
_TABLE_FIELDS = ("table__code", "table__status", "table__summary", "table__deadline")
_BERTH_FIELDS = (
    *("pk", "match", "route", "moved", "seat", "chips", "place", "half_chips"),
    *("entrant__number", "entrant__user__name", "entrant__user__kind"),
    *("came_from", "came_from__round", "came_from__match__number"),
)


class Row(NamedTuple):
    berth: int
    entrant: int
    name: str
    is_bot: bool
    seat: int | None
    place: int | None  # while the table plays: by the stacks as they stand
    half_chips: int
    out: str
    forfeited: bool
    goes: str
    tickets: int  # held now
    mark: str  # "wildcard", "drawn" or "best", unless they came straight on
    reseated: bool
    came_from: int | None
    origin: str

    @property
    def chips(self) -> str:
        return as_text(self.half_chips)


class Card(NamedTuple):
    number: int
    state: str  # "planned", "seated", "live", "finished" or "stopped"
    progress: str = ""
    code: str = ""  # of the stored table; there is none in person
    rows: tuple[Row, ...] = ()
    open_seats: tuple[str, ...] = ()  # of a planned table: who will take each


def table_name(round_: Round, number: int) -> str:
    return round_.title if round_.table_count == 1 else f"{round_.title}, table {number}"


def load(judge: Judge, wanted: Mapping[int, range]) -> dict[int, list[Card]]:
    """The tables with the wanted numbers. Both mappings are by round id."""
    rounds = judge.layout.by_id
    windows = Q(pk=None)
    for round_id, numbers in wanted.items():
        windows |= Q(round=round_id, number__gte=numbers.start, number__lt=numbers.stop)
    found = Match.objects.filter(windows).order_by("number")
    matches = list(found.values(*_MATCH_FIELDS, *_TABLE_FIELDS))
    berths: dict[int, list[Mapping[str, Any]]] = defaultdict(list)
    at_these = Berth.objects.filter(match__in=[match["pk"] for match in matches])
    for berth in at_these.values(*_BERTH_FIELDS):
        berths[berth["match"]].append(berth)
    facts = player_facts.of_berths(at_these)

    cards = defaultdict(list)
    for match in matches:
        round_ = rounds[match["round"]]
        rows = [
            _row(one, judge.verdict(facts[one["pk"]]), round_, rounds)
            for one in berths[match["pk"]]
        ]
        stacks = (match["table__summary"] or {}).get("seats")
        if stacks and not match["finished"]:
            rows = [_as_now(one, facts[one.berth].live_seat, stacks) for one in rows]
        if not match["finished"] and (_hands_played(match) or match["counted_after"]):
            rows = _ranked(rows)
        rows.sort(key=lambda one: (one.place or 99, bool(one.out), one.seat or 0, one.entrant))
        state, progress = _progress(match, round_, rows)
        if judge.phase is not Phase.PLAY and state != "finished":
            state, progress = "stopped", "Stopped"
        card = Card(match["number"], state, progress, match["table__code"] or "", tuple(rows))
        cards[round_.pk].append(card)
    return cards


def _row(
    berth: Mapping[str, Any], verdict: Verdict, round_: Round, rounds: Mapping[int, Round]
) -> Row:
    marks: dict[int, str] = {
        Berth.Route.WILDCARD_GAME: "wildcard",
        Berth.Route.WILDCARD_SEAT: "drawn" if round_.fill == Round.Fill.DRAW else "best",
    }
    earlier = rounds.get(berth["came_from__round"])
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
        mark=marks.get(berth["route"], ""),
        reseated=bool(berth["moved"]),
        came_from=berth["came_from"],
        origin=table_name(earlier, berth["came_from__match__number"]) if earlier else "",
    )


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


def _progress(match: Mapping[str, Any], round_: Round, rows: list[Row]) -> tuple[str, str]:
    hands, status = round_.table_rules.hands, match["table__status"]
    if match["finished"] or status == Table.Status.FINISHED:
        return "finished", "Bye" if len(rows) <= round_.advance or _ended_undealt(
            match
        ) else "Finished"
    if status == Table.Status.ABANDONED:
        return "stopped", "Stopped"
    if status is None and sum(not row.forfeited for row in rows) <= round_.advance:
        return "seated", "Bye"
    undealt = status is None and round_.status in (Round.Status.SEATING, Round.Status.SEATED)
    if undealt or status == Table.Status.GATHERING:
        return "seated", "Taking seats"
    if status is None:
        counted = match["counted_after"]
        return "live", f"After hand {counted} of {hands}" if counted else "Playing"
    if match["table__deadline"] is None:
        return "live", "Paused"
    if match["table__summary"]["tiebreak"]:
        return "live", "Tie-break"
    return "live", f"Hand {min(_hands_played(match) + 1, hands)} of {hands}"

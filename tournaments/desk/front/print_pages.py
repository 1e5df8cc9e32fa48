"""Sheets to print for a room. The browser lays them out, so they suit any paper."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Min, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from blackjack.rules import Rules
from bracket.models import Berth, Match, Round, Session
from core import clock, searching
from tournaments.desk.pages import StaffRequest, show
from tournaments.events import rule_text, terms
from tournaments.models import AddOn, Entry, Event, Item
from tournaments.money import owing, prize_pool, won_seats

# More would leave no room to write on upright paper, so they go on in a second grid.
COUNTS_A_GRID = 4


class Part(NamedTuple):
    """What a sheet covers: a round, or one of its sessions."""

    round: Round
    session: Session | None

    @property
    def matches(self) -> QuerySet[Match]:
        found = self.round.matches.select_related("session")
        return found.filter(session=self.session) if self.session else found

    @property
    def berths(self) -> QuerySet[Berth]:
        found = self.round.berths.all()
        return found.filter(match__session=self.session) if self.session else found


class RoundSheet(NamedTuple):
    name: str
    title: str
    details: Callable[[Part], dict[str, Any]]

    def view(self, request: StaffRequest, event: Event) -> HttpResponse:
        """For `?round=N`, or else the latest round that is seated. `&session=N` narrows it."""
        rounds = {str(one.number): one for one in _seated_rounds(event)}
        round_ = rounds.get(request.GET.get("round") or next(reversed(rounds), ""))
        sessions = {str(one.number): one for one in _seated_sessions(round_)} if round_ else {}
        wanted = request.GET.get("session")
        if round_ is None or (wanted and wanted not in sessions):
            return redirect("admin:desk_print", event.pk)
        part = Part(round_, sessions.get(wanted or ""))
        details = self.details(part) | {
            "verdicts": event.judge().of_berths(part.berths),
            "extras": _extras(event, part),
            "names_sessions": round_.has_sessions or len(sessions) > 1,
            "seats_are_chosen": _seats_are_chosen(event, round_),
        }
        return _sheet(request, event, self.name, self.title, **part._asdict(), **details)


def _seated_rounds(event: Event) -> list[Round]:
    rounds = (one for one in event.bracket.rounds.all() if one.is_seated)
    return list(rounds) if event.dealing.uses_score_sheets else []


def _seated_sessions(round_: Round) -> list[Any]:
    """Each is a session with `open_tables`."""
    seated = round_.sessions.filter(matches__isnull=False).exclude(status=Session.Status.SEATING)
    counted = seated.annotate(open_tables=Count("matches", filter=Q(matches__finished=False)))
    return list(counted.order_by("number"))


def _seats_are_chosen(event: Event, round_: Round) -> bool:
    return bool(event.seat_choice) and round_.number > 1


def _extras(event: Event, part: Part) -> dict[int, list[str]]:
    """What each holds at their table, by berth id (E15). The add-on shows in their chips."""
    held: defaultdict[tuple[int, int | None], list[str]] = defaultdict(list)
    sold = AddOn.objects.filter(entry__event=event, round_number=part.round.number, extra__gt=0)
    rows = sold.order_by("extra").values_list("entry__entrant", "attempt", "name")
    for entrant, attempt, name in rows:
        held[entrant, attempt].append(name)
    berths = part.berths.values_list("pk", "entrant", "attempt")
    return {pk: held[entrant, attempt] for pk, entrant, attempt in berths}


def _by_name(part: Part) -> dict[str, Any]:
    berths = part.berths.select_related("entrant__user").prefetch_related(
        Prefetch("match", part.matches.prefetch_related("round__bracket"))
    )
    by_seat = berths.order_by("match__number", "seat")
    return {"berths": sorted(by_seat, key=lambda berth: searching.fold(berth.entrant.user.name))}


def _by_table(part: Part, *order: Any) -> dict[str, Any]:
    berths = Berth.objects.select_related("entrant__user", "came_from").order_by(*order, "seat")
    return {"matches": part.matches.prefetch_related(Prefetch("berths", berths))}


def _counts(part: Part) -> dict[str, Any]:
    def grids(rules: Rules) -> list[list[int]]:
        hands = [hand for hand in rules.count_after if hand < rules.hands]
        starts = range(0, len(hands), COUNTS_A_GRID)
        return [hands[start : start + COUNTS_A_GRID] for start in starts] or [[]]

    return {"tables": [(one, grids(one.table_rules)) for one in _by_table(part)["matches"]]}


def _by_score(part: Part) -> dict[str, Any]:
    """Equal scores keep the order of the seats that the lot gave."""
    return _by_table(part, F("came_from__half_chips").desc(nulls_last=True))


ROUND_SHEETS = (
    RoundSheet("names", "Seating by name", _by_name),
    RoundSheet("tables", "Seating by table", _by_table),
    RoundSheet("cards", "Table cards", _by_table),
    RoundSheet("counts", "Count sheets", _counts),
    RoundSheet("choosing", "Choosing seats", _by_score),
)


def _sheet(
    request: StaffRequest, event: Event, name: str, title: str, /, **context: Any
) -> HttpResponse:
    frame = {"event": event, "title": title, "printed_at": clock.now()}
    return render(request, f"admin/desk/front/sheets/{name}.html", frame | context)


def index(request: StaffRequest, event: Event) -> HttpResponse:
    rounds = []
    for round_ in reversed(_seated_rounds(event)):
        sheets = [
            (f"admin:desk_print_{one.name}", one.title)
            for one in ROUND_SHEETS
            if one.name != "choosing" or _seats_are_chosen(event, round_)
        ]
        sessions = _seated_sessions(round_)
        named = round_.has_sessions or len(sessions) > 1
        any_over = named and not all(one.open_tables for one in sessions)
        rounds.append((round_, sheets, named, sessions if named else [], any_over))
    return show(request, event, "front/print", f"Sheets for {event.name}", rounds=rounds)


def rules_sheet(request: StaffRequest, event: Event) -> HttpResponse:
    return _sheet(request, event, "rules", "Rules", **rule_text.sheet(event))


class Prize(NamedTuple):
    place: int | None  # none for the top score, until somebody has it
    amount: int
    things: Sequence[Item | str]
    winner: Entry | None = None
    owed: owing.Owing | None = None


def prize_sheet(request: StaffRequest, event: Event) -> HttpResponse:
    """The winners; or until there are any, the posted prizes with room for names."""
    field = terms.advertised_field(event)
    rows = _winners(event) if event.has_ended else _posted(event, field)
    return _sheet(
        *(request, event, "prizes", "Prizes"),
        rows=rows,
        total=sum(one.amount for one in rows),
        has_things=any(one.things for one in rows),
        expected=field if event.expected_entries and field > terms.attempts_sold(event) else None,
    )


def _seat_prizes(event: Event) -> dict[int, list[str]]:
    """By place."""
    slugs = dict(enumerate((one.seat_in for one in prize_pool.paid_places(event)), start=1))
    names = _in_words(slugs.values())
    return {place: names[slug] for place, slug in slugs.items() if slug}


def _in_words(slugs: Collection[str]) -> dict[str, list[str]]:
    names = dict(Event.objects.filter(slug__in=set(slugs)).values_list("slug", "name"))
    return {slug: [f"A seat in {names.get(slug, slug)}"] for slug in slugs}


def _winners(event: Event) -> list[Prize]:
    slugs = dict(won_seats.won_in(event).filter(overturned=False).values_list("entry", "slug"))
    has_an_item = Exists(Item.objects.filter(entry=OuterRef("pk")))
    won = Q(prize__gt=0) | Q(has_an_item) | Q(pk__in=list(slugs))
    winners = (
        terms.entered(event).filter(won).select_related("user", "event").prefetch_related("items")
    )
    winners = winners.annotate(
        best_item=Min("items__place", filter=Q(items__place__gt=0, items__owed_back=False))
    )
    listed = list(winners.order_by("place", F("best_item").asc(nulls_last=True), "position"))
    owed, names = owing.by_user(event), _in_words(slugs.values())
    seat_of = {pk: names[slug] for pk, slug in slugs.items()}
    return [
        Prize(
            one.place,
            one.prize,
            [*one.items.all(), *seat_of.get(one.pk, ())],
            one,
            owed.get(one.user_id),
        )
        for one in listed
        if one.prize or one.items.all() or one.pk in seat_of
    ]


def _posted(event: Event, field: int) -> list[Prize]:
    seats = _seat_prizes(event)
    return [
        Prize(one.place, one.amount, [one.item] * bool(one.item) + seats.get(one.place, []))
        for one in prize_pool.prize_table(event, field)
    ] + [Prize(None, 0, [event.top_score_item])] * bool(event.top_score_item)

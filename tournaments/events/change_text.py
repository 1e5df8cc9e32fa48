"""A change of settings, in words for the audit log."""

from collections.abc import Callable, Mapping
from typing import Any

from blackjack.wording import counted
from bracket.models import Round, Session
from bracket.planning import plans
from tournaments.events import editing, rule_text, structure
from tournaments.models import Event
from tournaments.money import prizes
from wallet.money import format_money

_LABELS = {
    "expected_entries": "expected entries",
    "tables_at_once": "tables at once",
    "table_names": "table names",
    "sales_minutes": "cut-off",
    "reentry": "re-entry",
    "reservations": "pay at the door",
    "show_chances": "chances for the public",
    "seat_choice": "seats after the first round",
    "house_rules": "house rules",
    "added": "added by the house",
    "fee_to": "the fee goes to",
    "round_prizes_to": "prizes rounded to",
    "top_score_item": "prize for the top score",
}


def describe(name: str, old: Event, new: Event) -> str:
    return f"{_LABELS.get(name, name)}: {_setting(old, name)} → {_setting(new, name)}"


def _setting(event: Event, name: str) -> str:
    if name == "director":  # By key, since the log must hold no names.
        return f"user {event.director_id}"
    value = getattr(event, name)
    if name in ("buy_in", "fee", "guarantee", "added", "round_prizes_to"):
        return format_money(value)
    if name in editing.TIMES and value:
        return f"{value.astimezone(event.zone):%Y-%m-%d %H:%M %Z}"
    if name in ("fee_to", "seat_choice"):
        return str(getattr(event, f"get_{name}_display")()).lower()
    if name in ("shares", "rules", "final_rules", "stages") and not value:
        return "usual"
    if value in (None, "", []):
        return "none"
    return _WORDS[name](event) if name in _WORDS else str(value)


def _rules(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {rule_text.in_words(value)}" for name, value in settings.items())


def _stage(stage: plans.Stage, *, last: bool) -> str:
    if stage.auto:
        parts = ["as many rounds as needed"]
    elif stage.leaders:
        parts = [f"leaderboard of {stage.leaders:,}"]
    else:
        parts = ["final" if last else f"{stage.advance} on from each table"]
    if stage.wildcard_games:
        parts.insert(0, "wildcard games")
    if stage.seats or stage.drawn:
        seats = (
            f"filled to {stage.seats:,}" if stage.seats else counted(stage.drawn, "wildcard seat")
        )
        draw = f"a draw, tickets: {Round.Tickets(stage.tickets).label.lower()}"
        parts.append(f"{seats} by {draw if stage.fill == plans.DRAW else 'the best stacks'}")
    return ", ".join(filter(None, [*parts, _rules(stage.rules)]))


def _stages(event: Event) -> str:
    return " then ".join(
        f"({_stage(plans.stage_from(one), last=number == len(event.stages))})"
        for number, one in enumerate(event.stages, start=1)
    )


def _sessions(event: Event) -> str:
    if event.sessions == structure.AS_THEY_FILL:
        return "as they fill"
    times = []
    for one in event.sessions:
        kept_for = Session.For(one.get("for", Session.For.ANYONE))
        note = "" if kept_for == Session.For.ANYONE else f" ({kept_for.label.lower()})"
        times.append(f"{one['minutes']}{note}")
    return f"{', '.join(times)} minutes after the start"


def _reentry(event: Event) -> str:
    most, (buy_in, fee) = event.reentry.get("attempts"), structure.price(event, 2)
    limit = f"up to {most} attempts" if most else "no limit"
    return f"{limit}, at {format_money(buy_in)} and a fee of {format_money(fee)}"


def _place(place: Mapping[str, Any]) -> str:
    parts = [
        place.get("amount") and format_money(place["amount"]),
        place.get("share") and f"{prizes.percent(place['share'])}%",
        place.get("item") and f"“{place['item']}”",
        place.get("seat_in") and f"a seat in {place['seat_in']}",
    ]
    worth = f" (item worth {format_money(place['value'])})" if place.get("value") else ""
    repeats = f" for {place['count']} places" if place.get("count", 1) > 1 else ""
    return " + ".join(filter(None, parts)) + worth + repeats


def _prizes(event: Event) -> str:
    return " ".join(
        f"({f'from {start:,} entries: ' if (start := one.get('from')) else ''}"
        f"{', then '.join(map(_place, one['places']))})"
        for one in event.prizes
    )


def _extra(extra: structure.Extra) -> str:
    gives = [counted(extra.chips, "chip")] * bool(extra.chips)
    gives += [counted(extra.power_chips, "Power Chip")] * bool(extra.power_chips)
    text = f"“{extra.name}” at {format_money(extra.price)} for the {extra.to}"
    return f"{text} ({' and '.join(gives)})" if gives else text


_WORDS: dict[str, Callable[[Event], str]] = {
    "shares": lambda event: ", ".join(f"{prizes.percent(one)}%" for one in event.shares),
    "rules": lambda event: _rules(event.rules),
    "final_rules": lambda event: _rules(event.final_rules),
    "table_names": lambda event: ", ".join(event.table_names),
    "sales_minutes": lambda event: f"{counted(event.sales_minutes or 0, 'minute')} after the start",
    "extras": lambda event: ", ".join(map(_extra, structure.extras(event))),
    "stages": _stages,
    "sessions": _sessions,
    "reentry": _reentry,
    "prizes": _prizes,
}

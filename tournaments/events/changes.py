"""Changing the settings of an event that exists."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import placing, waitlist
from tournaments.events import editing, locks, rule_text, structure, terms
from tournaments.models import Event
from tournaments.money import prizes
from tournaments.running import chores, planning, previews
from tournaments.running.locking import changing, lock
from tournaments.staff import log
from wallet.money import format_money

_PLANNED_FROM = {"rules", "final_rules", "stages", "tables_at_once", "prizes"}


class PlanOvertakenError(NotAllowedError):
    """Somebody else has saved the plan since the editor was opened."""


@contextmanager
def held(event_id: int) -> Iterator[Event]:
    """Locked, so that nobody enters between the checking of changes and their saving."""
    with transaction.atomic():
        yield lock(event_id)


def save_changes(edited: Event, by: User) -> None:
    """Store the settings that differ, and bring whatever follows from them into line."""
    with changing(edited.pk) as event:
        editable = {*editing.SETTINGS, *editing.TIMES, "slug"} - locks.reasons(event).keys()
        changed = sorted(name for name in editable if getattr(event, name) != getattr(edited, name))
        detail = "; ".join(
            f"{name}: {_as_logged(event, name)} → {_as_logged(edited, name)}" for name in changed
        )
        was_laid_out_for = _layout_of(event)
        for name in changed:
            setattr(event, name, getattr(edited, name))
        if "starts_at" in changed:
            event.minutes_skipped = 0
        if "chat" in changed:
            _switch_chat(event)
        if not event.has_begun and _layout_of(event) != was_laid_out_for:
            placing.lay_out(event)
        elif not event.has_begun:
            placing.set_times(event)
        if _PLANNED_FROM & set(changed) and terms.field_is_fixed(event):
            planning.fix_plan(event)
        waitlist.make_offers(event)
        if changed and event.status != Event.Status.DRAFT:
            log.record(event, by, "Changed settings", detail=detail)


def _layout_of(event: Event) -> object:
    """If this changes, the seats that were drawn no longer fit."""
    if not structure.is_sold(event):
        return None
    kinds = [one.kept_for for one in structure.fixed_sessions(event)]
    return (
        kinds,
        event.tables_at_once,
        structure.first_rules(event).table_size,
        event.dealing.has_desk,
    )


def _listed(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name} {rule_text.in_words(value)}" for name, value in settings.items())


def _as_logged(event: Event, name: str) -> str:
    if name == "director":  # By key, since the log must hold no names.
        return f"user {event.director_id}"
    value = getattr(event, name)
    if name in ("buy_in", "fee", "guarantee", "added", "round_prizes_to"):
        return format_money(value)
    if name in editing.TIMES and value:
        return f"{value.astimezone(event.zone):%Y-%m-%d %H:%M %Z}"
    if name == "shares":
        return ", ".join(f"{prizes.percent(share)}%" for share in value) or "usual"
    if name in ("rules", "final_rules"):
        return _listed(value) or "usual"
    if name == "stages":
        rounds = (
            {key: one for key, one in stage.items() if key != "rules"} | stage.get("rules", {})
            for stage in value
        )
        return " then ".join(f"({_listed(one)})" for one in rounds) or "usual"
    return "none" if value in (None, "", []) else str(value)


def plan_version(stages: list[dict[str, Any]]) -> str:
    return previews.fingerprint([json.dumps(stages, sort_keys=True)])


def save_plan(event_id: int, stages: list[dict[str, Any]], by: User, *, replaces: str) -> None:
    """No stages bring the format's own plan back. `replaces` is the version that was edited."""
    with held(event_id) as event:
        if locked := locks.reasons(event).get("stages"):
            raise NotAllowedError(f"The plan was not saved. {locked}")
        if plan_version(event.stages) not in (replaces, plan_version(stages)):
            raise PlanOvertakenError("Somebody else has saved the plan since you opened it.")
        event.stages = stages
        save_changes(event, by)


def _switch_chat(event: Event) -> None:
    event.bracket.chat = event.chat
    event.bracket.save(update_fields=["chat"])
    chores.add(event, Event.Chore.CHAT)

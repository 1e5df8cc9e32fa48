"""Changing the settings of an event that exists."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from django.db import transaction

from accounts.models import User
from bracket.planning.plans import PlanError, stage_from
from core.errors import NotAllowedError
from core.realtime.pages import refresh_pages
from tournaments.entries import placing, waitlist
from tournaments.events import change_text, editing, files, fit_checks, locks, structure, terms
from tournaments.models import Event
from tournaments.running import chores, planning, previews
from tournaments.running.locking import changing, lock
from tournaments.staff import log

_PLANNED_FROM = {"rules", "final_rules", "stages", "tables_at_once", "prizes", "expected_entries"}
REDRAWN = "Those who have entered were placed in sessions again, and any seats were drawn afresh."


class PlanOvertakenError(NotAllowedError):
    """Somebody else has saved the plan since the editor was opened."""


@contextmanager
def held(event_id: int) -> Iterator[Event]:
    """Locked, so that nobody enters between the checking of changes and their saving."""
    with transaction.atomic():
        yield lock(event_id)


def save_changes(edited: Event, by: User) -> bool:
    """Store the settings that differ, and bring whatever follows from them into line.

    Says whether anybody was placed again.
    """
    with changing(edited.pk) as event:
        editable = {*editing.SETTINGS, *editing.TIMES, "slug"} - locks.reasons(event).keys()
        changed = sorted(name for name in editable if getattr(event, name) != getattr(edited, name))
        detail = "; ".join(change_text.describe(name, event, edited) for name in changed)
        was_planned_for = structure.planned_tables(event)
        was_laid_out_for = _layout_of(event)
        if "season" in changed:
            refresh_pages(*(one.page for one in (event.season, edited.season) if one))
        for name in changed:
            setattr(event, name, getattr(edited, name))
        if "starts_at" in changed:
            event.minutes_skipped = 0
        if "chat" in changed:
            _switch_chat(event)
        has_entries = terms.entered(event).exists()
        is_new_layout = not event.has_begun and _layout_of(event) != was_laid_out_for
        # A new guess at the field is no reason to take back a seat that has been drawn.
        is_new_guess = structure.planned_tables(event) != was_planned_for
        if is_new_layout or (is_new_guess and not (has_entries or event.has_begun)):
            placing.lay_out(event)
        elif not event.has_begun:
            placing.set_times(event)
        if _PLANNED_FROM & set(changed) and terms.field_is_fixed(event):
            planning.fix_plan(event)
        waitlist.make_offers(event)
        if changed and event.status != Event.Status.DRAFT:
            log.record(event, by, "Changed settings", detail=detail)
        if redrawn := is_new_layout and has_entries:
            log.record(event, by, "Placed the players again", detail=REDRAWN)
    return redrawn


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


def plan_version(stages: list[dict[str, Any]]) -> str:
    return previews.fingerprint([json.dumps(stages, sort_keys=True)])


def plan_problem(stored: Event, stages: list[dict[str, Any]]) -> str:
    """Why the event cannot have these stages, whatever its field."""
    edited = copy(stored)
    try:
        edited.stages = files.read_field("stages", stages)
        problems = fit_checks.play_problems(edited) or locks.broken_promises(stored, edited)
        if not problems:
            terms.plan(edited, terms.least_field(edited))
    except (files.BadFileError, PlanError) as error:
        return str(error)
    return " ".join(problems.values())


def save_plan(event_id: int, stages: list[dict[str, Any]], by: User, *, replaces: str) -> bool:
    """No stages bring the format's own plan back. `replaces` is the version that was edited.

    Says whether anybody was placed again.
    """
    with held(event_id) as event:
        if problem := locks.reasons(event).get("stages") or plan_problem(event, stages):
            raise NotAllowedError(f"The plan was not saved. {problem}")
        if list(map(stage_from, stages)) == list(map(stage_from, event.stages)):
            return False
        if plan_version(event.stages) != replaces:
            raise PlanOvertakenError("Somebody else has saved the plan since you opened it.")
        event.stages = stages
        return save_changes(event, by)


def _switch_chat(event: Event) -> None:
    event.bracket.chat = event.chat
    event.bracket.save(update_fields=["chat"])
    chores.add(event, Event.Chore.CHAT)

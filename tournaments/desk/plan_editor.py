"""Previewing an event's plan and prizes for any field, editing the plan, and publishing."""

from contextlib import suppress
from copy import copy
from itertools import takewhile
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from bracket.models import Session
from bracket.planning import fitting
from bracket.planning.plans import MAX_ENTRANTS, MAX_STAGES, PlanError, RoundPlan, Stage, stage_from
from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.desk.stage_form import FINAL, StageForm
from tournaments.events import changes, editing, locks, structure, terms
from tournaments.models import Event
from tournaments.money import prize_pool


class FieldForm(forms.Form):
    players = forms.IntegerField(min_value=2, max_value=MAX_ENTRANTS)


def _stages_to_edit(event: Event, field: int) -> list[Stage]:
    """Its own, or else the default ones, in a form that can be saved as they are."""
    if event.stages:
        return list(map(stage_from, event.stages))
    with suppress(PlanError):
        if structure.is_sold(event):
            return fitting.opening(structure.shape(event), field)
        return [planned.stage for planned in terms.plan(event, field)]
    return [Stage()]


def _stage_forms(
    event: Event, field: int, data: Any, spare_at: int = MAX_STAGES
) -> list[StageForm]:
    *earlier, final = _stages_to_edit(event, field)
    rows: list[Stage | None] = [*earlier]
    if len(rows) < MAX_STAGES - 1:
        rows.insert(spare_at, None)
    if data is not None:
        rows = [None for index in range(MAX_STAGES) if f"{index}-fill" in data]
    usual = structure.rules(event)
    rounds = [
        StageForm(data, str(index), stage, usual, is_first=not index)
        for index, stage in enumerate(rows)
    ]
    return [*rounds, StageForm(data, FINAL, final, structure.final_rules(event), is_first=False)]


def _field(request: StaffRequest, event: Event) -> int:
    fixed = terms.fixed_field(event)
    asked = FieldForm(request.POST or request.GET)
    if fixed and structure.is_sold(event):
        return terms.advertised_field(event)
    if fixed or event.sit_and_go:
        return fixed or terms.capacity(event)
    if asked.is_valid():
        return int(asked.cleaned_data["players"])
    guess = terms.entered(event).count() or event.expected_entries or event.capacity
    return terms.planning_field(event, guess or 4 * structure.rules(event).table_size)


def _sessions(event: Event) -> dict[str, Any]:
    """How a first round that is sold session by session is laid out."""
    if not structure.is_sold(event) or event.starts_at is None:
        return {}
    fixed = [
        (event.starts_at + one.after_start, Session.For(one.kept_for).label)
        for one in structure.fixed_sessions(event)
    ]
    seats = structure.session_seats(event) if structure.session_tables(event) else None
    return {"fixed": fixed, "seats": seats, "sales_end_at": terms.sales_end_at(event)}


def _save(request: StaffRequest, event: Event, field: int, version: str) -> HttpResponse:
    try:
        if changes.save_plan(event.pk, event.stages, request.user, replaces=version):
            messages.warning(request, changes.REDRAWN)
    except changes.PlanOvertakenError:
        raise
    except NotAllowedError as error:
        messages.error(request, str(error))
    else:
        done = "The plan is saved." if event.stages else "The default plan is back."
        messages.success(request, done)
    return redirect(f"{request.path}?players={field}")


def _plan_or_none(event: Event, field: int) -> list[RoundPlan] | None:
    with suppress(PlanError):
        return terms.plan(event, field)
    return None


def plan_page(request: StaffRequest, event: Event) -> HttpResponse:
    field, locked, step = (
        _field(request, event),
        locks.reasons(event).get("stages"),
        request.POST.get("step"),
    )
    version = request.POST.get("version", changes.plan_version(event.stages))
    overtaken: dict[str, Any] = {}
    spare_at = request.POST.get("add_before", "")
    editing = (step in ("preview", "save") or bool(spare_at)) and not locked
    stage_forms = _stage_forms(event, field, request.POST if editing else None)
    valid = editing and all([form.is_valid() for form in stage_forms])  # noqa: C419
    stored, refusal = copy(event), ""
    if valid:
        event.stages = [stage._asdict() for form in stage_forms if (stage := form.stage())]
        refusal = changes.plan_problem(stored, event.stages)
        kept = takewhile(lambda form: form.prefix != spare_at, stage_forms)
        stage_forms = _stage_forms(event, field, None, sum(bool(form.stage()) for form in kept))
    elif step == "reset":
        event.stages = []
    problem = refusal or terms.plan_misfit(event, field)
    if step == "reset" or (step == "save" and (locked or (valid and not problem))):
        try:
            return _save(request, event, field, version)
        except changes.PlanOvertakenError as error:
            # The editor keeps what was typed. Sending it again is then a choice to replace this.
            stored = Event.objects.get(pk=event.pk)
            version = changes.plan_version(stored.stages)
            overtaken = {"error": error, "plan": _plan_or_none(stored, field)}
            if step == "reset":
                event = stored
    plan: list[RoundPlan] = []
    departures: list[str] = []
    try:
        if locked:
            plan = terms.current_plan(event)
        elif not refusal:
            plan, departures = terms.fitted(event, field)
    except PlanError as error:
        problem = problem or str(error)
    # Those who paid and never checked in have no seat, but their buy-ins are in the pool.
    is_counted = terms.field_is_fixed(event) and not structure.is_sold(event)
    paying = terms.entered(event).count() if is_counted else field
    workable = stored if refusal else event
    timed = event.dealing.runs_by_the_clock
    return show(
        request,
        event,
        "plan",
        "Plan and prizes",
        field=field,
        field_errors=FieldForm(request.GET).errors.get("players")
        if "players" in request.GET
        else (),
        field_is_fixed=event.sit_and_go or terms.field_is_fixed(event),
        plan=plan,
        problem=problem,
        departures=departures,
        sessions=_sessions(workable),
        stretches=structure.stretches(event),
        seats=terms.capacity(workable),
        unsaved=editing,
        version=version,
        overtaken=overtaken,
        has_errors=editing and not valid,
        locked=locked,
        stage_forms=stage_forms,
        running_time=terms.running_time(event, plan) if plan and timed else None,
        pool=prize_pool.pool_for(event, paying),
        prizes=prize_pool.prize_table(event, paying),
    )


@require_POST
def publish(request: StaffRequest, event: Event) -> HttpResponse:
    try:
        editing.publish(event.pk, request.user)
    except NotAllowedError as error:
        messages.error(request, str(error))
        return redirect("admin:tournaments_event_change", event.pk)
    messages.success(request, "The event is published.")
    return redirect("admin:desk_control", event.pk)

"""Previewing an event's plan and prizes for any field, editing the plan, and publishing."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from blackjack.rules import MAX_SEATS, Rules
from bracket.models import Round
from bracket.planning.plans import MAX_ENTRANTS, PlanError, RoundPlan, Stage, stage_from
from core.errors import NotAllowedError
from tournaments.desk import rule_fields
from tournaments.desk.pages import StaffRequest, show
from tournaments.events import changes, editing, locks, structure, terms
from tournaments.models import Event
from tournaments.money import prize_pool

MAX_ROUNDS = 20
SPARE_ROUNDS = 1


class FieldForm(forms.Form):
    players = forms.IntegerField(min_value=2, max_value=MAX_ENTRANTS)


class StageForm(forms.Form):
    advance = forms.IntegerField(
        label="Go on from each table", min_value=1, max_value=MAX_SEATS - 1, required=False
    )
    drawn = forms.IntegerField(
        label="Wildcard seats", min_value=0, max_value=MAX_ENTRANTS, required=False
    )
    fill = forms.ChoiceField(label="Filled by", choices=Round.Fill.choices)
    wildcard_games = forms.BooleanField(
        label="Wildcard games", help_text="For the runners-up of the round before.", required=False
    )

    def __init__(self, data: Any, prefix: str, stage: Stage | None, usual: Rules) -> None:
        super().__init__(data, prefix=prefix, initial=stage._asdict() if stage else {})
        self.has_own_rules = bool(stage and stage.rules)
        self.fields |= rule_fields.rule_fields("rule_", usual, stage.rules if stage else {})
        if prefix == "final":
            del self.fields["advance"], self.fields["wildcard_games"]

    def choices(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("rule_")]

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("rule_")]

    def stage(self) -> dict[str, Any]:
        data = self.cleaned_data
        return Stage(
            data.get("advance", 1),
            data["drawn"] or 0,
            data["fill"],
            data.get("wildcard_games", False),
            rule_fields.read_changes("rule_", data),
        )._asdict()


def _stage_forms(event: Event, field: int, data: Any) -> list[StageForm]:
    stages = list(map(stage_from, event.stages))
    if not stages:
        stages = [planned.stage for planned in _plan_or_none(event, field) or ()]
    *earlier, final = stages or [Stage()]
    rows: list[Stage | None] = [*earlier, *[None] * SPARE_ROUNDS]
    if data is not None:
        rows = [None for index in range(MAX_ROUNDS) if f"{index}-fill" in data]
    usual = structure.rules(event)
    rounds = [StageForm(data, str(index), stage, usual) for index, stage in enumerate(rows)]
    return [*rounds, StageForm(data, "final", final, structure.final_rules(event))]


def _field(request: StaffRequest, event: Event) -> int:
    fixed = terms.fixed_field(event)
    asked = FieldForm(request.POST or request.GET)
    if fixed or event.sit_and_go:
        return fixed or terms.capacity(event)
    if asked.is_valid():
        return int(asked.cleaned_data["players"])
    entered = terms.entered(event).count()
    return terms.planning_field(
        event, entered or event.capacity or 4 * structure.rules(event).table_size
    )


def _save(request: StaffRequest, event: Event, field: int, version: str) -> HttpResponse:
    try:
        changes.save_plan(event.pk, event.stages, request.user, replaces=version)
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
    editing = step in ("preview", "save") and not locked
    stage_forms = _stage_forms(event, field, request.POST if editing else None)
    valid = editing and all([form.is_valid() for form in stage_forms])  # noqa: C419
    if valid:
        event.stages = [stage for form in stage_forms if (stage := form.stage())["advance"]]
        stage_forms = _stage_forms(event, field, None)
    elif step == "reset":
        event.stages = []
    problem = terms.plan_misfit(event, field)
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
    try:
        plan = terms.current_plan(event) if locked else terms.plan(event, field)
    except PlanError as error:
        plan, problem = [], problem or str(error)
    # Those who paid and never checked in have no seat, but their buy-ins are in the pool.
    paying = terms.entered(event).count() if terms.field_is_fixed(event) else field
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

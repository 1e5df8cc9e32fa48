import json
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.test import override_settings

from blackjack.wording import counted
from bracket.planning.planner import default_plan
from bracket.planning.plans import DRAW, PlanError, RoundPlan, describe_tables
from core import clock
from core.commands import BadInputError
from tournaments.events import terms
from tournaments.management import arguments
from tournaments.models import Event
from wallet.money import PLAY


class Command(BaseCommand):
    help = "Show the plan of a format, or of an event file, for each field size."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_shared_arguments(parser, several_fields=True)

    def handle(self, *args: Any, **options: Any) -> None:
        # The venue's choices are in the database, which a plan does without.
        code, zone = settings.CUTCARD_CURRENCY or PLAY, settings.TIME_ZONE
        with override_settings(CUTCARD_CURRENCY=code, CUTCARD_TIME_ZONE=zone):
            self._show(options)

    def _show(self, options: dict[str, Any]) -> None:
        name, event = options["format"], None
        if arguments.is_a_file(name):
            flags = {"sit_and_go": True} if options["sit_and_go"] else {}
            event = Event(**arguments.read_event_file(name, clock.now(), **flags))
        else:
            arguments.read_format(name)
        lines = []
        for entrants in map(arguments.read_entrants, options["entrants"]):
            try:
                if event:
                    rounds = self._of_event(event, entrants)
                else:
                    rounds = default_plan(name, entrants, sit_and_go=options["sit_and_go"])
            except PlanError as error:
                raise BadInputError(f"ENTRANTS {entrants}", error) from None
            field = rounds[0].players
            if options["json"]:
                lines.append(
                    json.dumps({"entrants": field, "rounds": [one.as_json() for one in rounds]})
                )
            else:
                lines += [f"{field:,} entrants", *map(_describe, rounds)]
        self.stdout.write("\n".join(lines))

    def _of_event(self, event: Event, entrants: int) -> list[RoundPlan]:
        note = partial(self.stderr.write, style_func=str)
        field = arguments.field_within(event, entrants, note)
        rounds, departures = terms.fitted(event, field)
        if misfit := terms.plan_misfit(event, field):
            departures = [f"The default plan is used. {misfit}"]
        for departure in departures:
            note(f"With {field:,}: {departure}")
        return rounds


def _describe(plan: RoundPlan) -> str:
    text, stage = f"  {plan.title:<14} {describe_tables(plan.tables)}", plan.stage
    if len(plan.sessions) > 1:
        text += f" in {counted(len(plan.sessions), 'session')}"
    if stage.drawn:
        text += f", {stage.drawn:,} {'drawn' if stage.fill == DRAW else 'by best stack'}"
    if plan.is_final:
        return text
    going = f"the best {stage.leaders:,} on" if stage.leaders else f"{stage.advance} on from each"
    return f"{text}; {going}"

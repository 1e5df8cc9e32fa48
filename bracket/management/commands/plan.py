import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from bracket.management.arguments import add_shared_arguments, read_entrants, read_format
from bracket.planning.planner import default_plan
from bracket.planning.plans import PlanError, RoundPlan, describe_tables
from core.commands import BadInputError


class Command(BaseCommand):
    help = "Show the default plan for each field size."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_shared_arguments(parser, several_fields=True)

    def handle(self, *args: Any, **options: Any) -> None:
        format_name = read_format(options["format"])
        lines = []
        for entrants in map(read_entrants, options["entrants"]):
            try:
                rounds = default_plan(format_name, entrants, sit_and_go=options["sit_and_go"])
            except PlanError as error:
                raise BadInputError(f"ENTRANTS {entrants}", error) from None
            if options["json"]:
                plan = {"entrants": entrants, "rounds": [one.as_json() for one in rounds]}
                lines.append(json.dumps(plan))
            else:
                lines += [f"{entrants:,} entrants", *map(_describe, rounds)]
        self.stdout.write("\n".join(lines))


def _describe(plan: RoundPlan) -> str:
    text = f"  {plan.title:<14} {describe_tables(plan.tables)}"
    if plan.stage.drawn:
        text += f", {plan.stage.drawn:,} drawn"
    return text if plan.is_final else f"{text}; {plan.stage.advance} on from each"

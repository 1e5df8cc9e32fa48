import json
import secrets
from argparse import ArgumentParser
from datetime import UTC, datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand

from bracket.management.arguments import add_shared_arguments, read_entrants, read_format
from bracket.models import Berth, Round
from bracket.planning.planner import default_plan
from bracket.planning.plans import PlanError
from config.sandbox import sandbox
from core import clock, entropy
from core.commands import BadInputError
from tournaments.models import Event
from tournaments.running import simulation
from wallet.money import format_money, parse_money

START = datetime(2030, 1, 1, 18, tzinfo=UTC)


class Command(BaseCommand):
    help = "Rehearse a whole event with bots and no waiting, in a throwaway database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_shared_arguments(parser, several_fields=False)
        parser.add_argument("--buy-in", default="10", metavar="AMOUNT", help="in play money")
        parser.add_argument("--seed", metavar="N", help="the same seed gives the same output")

    def handle(self, *args: Any, **options: Any) -> None:
        format_name, entrants = read_format(options["format"]), read_entrants(options["entrants"])
        sit_and_go, seed = options["sit_and_go"], _read_seed(options["seed"])
        try:
            default_plan(format_name, entrants, sit_and_go=sit_and_go)
        except PlanError as error:
            raise BadInputError(f"ENTRANTS {entrants}", error) from None
        with sandbox(), entropy.seeded(seed), clock.manual(START) as time:
            buy_in = _read_amount(options["buy_in"])
            self._progress(f"Entering {entrants:,} bots, with seed {seed}")
            event = simulation.open_with_bots(
                entrants,
                name="Rehearsal",
                format=format_name,
                sit_and_go=sit_and_go,
                capacity=entrants,
                starts_at=None if sit_and_go else START + timedelta(hours=1),
                buy_in=buy_in,
            )
            self._play(event, time)
            if options["json"]:
                self.stdout.write(json.dumps(simulation.outcome(event)))
            else:
                self._print_bracket(event)
                self._print_payouts(simulation.outcome(event))

    def _progress(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def _play(self, event: Event, time: clock.ManualClock) -> None:
        playing = event.bracket.rounds.filter(status=Round.Status.PLAYING)
        simulation.play_until(event, time, playing.exists)
        while round_ := playing.first():
            self._progress(f"{round_.title}: {round_.berths.count():,} players")
            simulation.play_until(event, time, playing.filter(number__gt=round_.number).exists)

    def _print_bracket(self, event: Event) -> None:
        for round_ in event.bracket.rounds.all():
            self.stdout.write(round_.title)
            for match in round_.matches.all():
                berths = match.berths.select_related("entrant__user").order_by("place", "seat")
                self.stdout.write(f"  Table {match.number}: {', '.join(map(_describe, berths))}")

    def _print_payouts(self, outcome: dict[str, Any]) -> None:
        self.stdout.write(
            f"Payouts: {format_money(outcome['pool'])}, after {outcome['hands']:,} hands"
        )
        for row in outcome["standings"]:
            if row["prize"] or row["place"] == 1:
                self.stdout.write(
                    f"  {row['place']}. {row['player']}  {format_money(row['prize'])}"
                )


def _describe(berth: Berth) -> str:
    notes = ["drawn"] if berth.route == Berth.Route.WILDCARD_SEAT else []
    if berth.goes and not berth.round.is_final:
        notes.append(berth.goes)
    return f"{berth.place}. {berth.entrant.user.name}" + (f" ({', '.join(notes)})" if notes else "")


def _read_seed(text: str | None) -> int:
    try:
        return secrets.randbelow(10**6) if text is None else int(text)
    except ValueError:
        raise BadInputError("--seed", "must be a whole number") from None


def _read_amount(text: str) -> int:
    try:
        return parse_money(str(text))
    except ValidationError as error:
        raise BadInputError("--buy-in", *error.messages) from None

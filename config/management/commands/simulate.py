import json
import secrets
from argparse import ArgumentParser
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand
from django.utils.text import capfirst

from accounts.models import User
from bracket.models import Berth, Round
from bracket.planning.planner import default_plan
from bracket.planning.plans import PlanError
from config.sandbox import sandbox
from core import clock, entropy
from core.commands import BadInputError
from tournaments.entries import waitlist
from tournaments.events import editing, terms
from tournaments.management import arguments
from tournaments.models import Event
from tournaments.running import rehearsal, simulation
from wallet.money import format_money, parse_money

START = datetime(2030, 1, 1, 18, tzinfo=UTC)
PLAY_STARTS = START + timedelta(hours=1)


class Command(BaseCommand):
    help = "Rehearse a whole event with bots and no waiting, in a throwaway database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_shared_arguments(parser, several_fields=False)
        parser.add_argument("--buy-in", metavar="AMOUNT", help="in play money; 10, or the file's")
        parser.add_argument("--seed", metavar="N", help="the same seed gives the same output")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["format"]
        if not (is_a_file := arguments.is_a_file(name)):
            arguments.read_format(name)
        entrants, seed = arguments.read_entrants(options["entrants"]), _read_seed(options["seed"])
        if not is_a_file:
            try:
                default_plan(name, entrants, sit_and_go=options["sit_and_go"])
            except PlanError as error:
                raise BadInputError(f"ENTRANTS {entrants}", error) from None
        with sandbox(), entropy.seeded(seed), clock.manual(START) as time:
            settings = (
                _from_file(name, options) if is_a_file else _of_format(name, entrants, options)
            )
            event = editing.publish(editing.create(**settings).pk)
            simulation.make_up_targets(event)
            entrants = arguments.field_within(event, entrants, self._progress)
            if (seats := waitlist.free_seats(event, up_to=entrants)) < entrants:
                self._progress(f"Only {seats:,} of its seats are for first attempts")
            self._progress(f"Entering {seats:,} bots, with seed {seed}")
            rehearsal.enter_bots(event, seats)
            cast = rehearsal.Cast(User.objects.create_user(None, "Director", None), Random(seed))
            self._play(event, time, cast)
            outcome = simulation.outcome(event, cast.hands)
            if options["json"]:
                self.stdout.write(json.dumps(outcome))
            else:
                self._print_bracket(event)
                self._print_payouts(outcome)

    def _progress(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def _play(self, event: Event, time: clock.ManualClock, cast: rehearsal.Cast) -> None:
        playing = event.bracket.rounds.filter(status=Round.Status.PLAYING)
        simulation.play_until(event, time, playing.exists, cast)
        while round_ := playing.first():
            players = terms.entered(event).count() if round_.is_sold else round_.berths.count()
            self._progress(f"{round_.title}: {players:,} players")
            simulation.play_until(
                event, time, playing.filter(number__gt=round_.number).exists, cast
            )

    def _print_bracket(self, event: Event) -> None:
        for round_ in event.bracket.rounds.all():
            self.stdout.write(round_.title)
            for match in round_.matches.all():
                berths = match.berths.select_related("entrant__user").order_by("place", "seat")
                seats = ", ".join(map(_describe, berths))
                self.stdout.write(f"  {capfirst(match.name)}: {seats}")

    def _print_payouts(self, outcome: dict[str, Any]) -> None:
        paid = sum(row["prize"] for row in outcome["standings"])
        self.stdout.write(f"Payouts: {format_money(paid)}, after {outcome['hands']:,} hands")
        for row in outcome["standings"]:
            money = [format_money(row["prize"])] * bool(row["prize"] or not row["items"])
            if row["prize"] or row["items"] or row["place"] == 1:
                self.stdout.write(
                    f"  {row['place']}. {row['player']}  {'; '.join(money + row['items'])}"
                )


def _of_format(name: str, entrants: int, options: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": "Rehearsal",
        "format": name,
        "sit_and_go": options["sit_and_go"],
        "capacity": entrants,
        "starts_at": None if options["sit_and_go"] else PLAY_STARTS,
        "buy_in": _read_amount("10" if options["buy_in"] is None else options["buy_in"]),
    }


def _from_file(path: str, options: dict[str, Any]) -> dict[str, Any]:
    flags: dict[str, Any] = {"sit_and_go": True} if options["sit_and_go"] else {}
    if options["buy_in"] is not None:
        flags["buy_in"] = _read_amount(options["buy_in"])
    return arguments.read_event_file(path, PLAY_STARTS, **flags)


def _describe(berth: Berth) -> str:
    wildcard = "drawn" if berth.round.fill == Round.Fill.DRAW else "best stack"
    notes = [wildcard] if berth.route == Berth.Route.WILDCARD_SEAT else []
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

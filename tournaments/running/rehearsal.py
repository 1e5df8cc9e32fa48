"""Bots in place of an event's players, and of its director and scorekeeper, for a rehearsal."""

from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from django.db.models import F

from accounts.bots import bot_users
from accounts.models import User
from bracket.in_person import rehearsing
from bracket.models import Match, Round, Session
from bracket.planning import plans
from bracket.rounds import progress, sessions
from core import clock, entropy
from core.errors import NotAllowedError
from tournaments.entries import applicants, entering, reentering
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.running import agenda, scorekeeping, timetable
from tournaments.running.locking import changing
from tournaments.running.orders import giving
from wallet import play_money

REENTRY_CHANCE = 0.5


def enter_bots(event: Event, count: int) -> None:
    """They pay from their wallets, check in, and spread over any fixed sessions as planned."""
    bots, picked = bot_users(count), list[int | None]()
    fixed = enumerate(structure.fixed_sessions(event), start=1)
    numbers = [number for number, one in fixed if one.kept_for != Session.For.REENTRIES]
    layout = structure.usual_sessions(event, count)
    if numbers and len(layout) <= len(numbers):
        picked = [
            number for number, own in zip(numbers, layout, strict=False) for _ in range(sum(own))
        ]
    with changing(event.pk) as event:
        for bot in bots if event.cost else ():
            play_money.grant(bot, event.cost, f"bot-stake:{event.pk}:{bot.pk}")
        is_here = event.dealing.has_desk
        admissions = [
            entering.Admission(bot, None, entropy.new_token(), session=number, checked_in=is_here)
            for bot, number in zip(applicants.of(bots), picked or [None] * count, strict=True)
        ]
        entering.admit(event, admissions, cashier=None)


class Cast:
    """See `simulation.People`."""

    def __init__(self, director: User, dice: Random, cashier: User | None = None) -> None:
        """With a cashier, re-entries are paid in cash. Otherwise they are paid in play money."""
        self.director, self.dice, self.cashier = director, dice, cashier
        self.hands = 0  # dealt in the room
        self._asked: set[int] = set()  # berths whose player has had the chance to buy again

    def act(self, event: Event) -> bool:
        if timetable.has_come(event.due_at):
            return False
        if self._buy_again(event):
            return True
        if event.dealing.uses_score_sheets and (self._post_a_result(event) or self._call(event)):
            return True
        return self._end_sales(event)

    def next_at(self, event: Event, due: datetime | None) -> datetime | None:
        times = [due]
        if event.dealing.uses_score_sheets:
            times += [self._ends_at(match) for match in self._being_dealt(event)]
            times.append(None if event.has_begun else event.starts_at)
            if session := self._next_fixed(event):
                times.append(None if timetable.has_come(session.starts_at) else session.starts_at)
        return min(filter(None, times), default=None)

    def _order(self, event: Event, name: str, session: Session | None = None) -> bool:
        answers, aim = {"reason": "Rehearsal"}, session.pk if session else None
        return bool(giving.give(name, event.pk, self.director, answers, session_id=aim))

    def _buy_again(self, event: Event) -> bool:
        if not (event.reentry and event.on_sale):
            return False
        first = event.bracket.rounds.get(number=1)
        decided = first.berths.filter(match__finished=True, attempt=F("entrant__attempts"))
        fresh = [
            pk
            for pk in decided.order_by("pk").values_list("pk", flat=True)
            if pk not in self._asked
        ]
        self._asked.update(fresh)
        bought = False
        for pk in fresh:
            entry = terms.entered(event).select_related("user").get(entrant__berths=pk)
            if (offer := reentering.offer(event, entry)) and self.dice.random() < REENTRY_CHANCE:
                self._buy(event, entry.user, offer)
                bought = True
        return bought

    def _buy(self, event: Event, user: User, offer: reentering.Offer) -> None:
        if self.cashier is None:
            play_money.grant(
                user, offer.price.total, f"bot-stake:{event.pk}:{user.pk}:{offer.number}"
            )
        with suppress(NotAllowedError):  # The last sale may have ended them.
            reentering.buy(
                event.pk, user, offer.number, value=entropy.new_token(), cashier=self.cashier
            )

    def _being_dealt(self, event: Event) -> list[Match]:
        matches = Match.objects.filter(round__bracket=event.bracket_id, finished=False)
        dealt = matches.filter(session__status=Session.Status.STARTED)
        return list(dealt.select_related("session", "round__bracket"))

    def _ends_at(self, match: Match) -> datetime:
        rules = match.table_rules
        length = timedelta(seconds=plans.table_seconds(rules, rules.table_size))
        return (match.session.started_at or clock.now()) + length

    def _post_a_result(self, event: Event) -> bool:
        for match in self._being_dealt(event):
            if timetable.has_come(self._ends_at(match)):
                lines, hands = rehearsing.play(match, self.dice)
                scorekeeping.enter(event.pk, match.pk, match.version, lines, self.director)
                self.hands += hands
                return True
        return False

    def _next_fixed(self, event: Event) -> Session | None:
        round_ = progress.current_round(event.bracket)
        if not (round_ and round_.is_sold and structure.fixed_sessions(event)):
            return None
        waiting = agenda.players_waiting(event, round_)
        return next((session for session, players in waiting.items() if players), None)

    def _call(self, event: Event) -> bool:
        if not event.has_begun:
            return timetable.has_come(event.starts_at) and self._order(event, "start")
        round_ = progress.current_round(event.bracket)
        if round_ is None:
            return False
        if round_.status == Round.Status.NEXT:
            return progress.next_due(round_) is None and self._order(event, "start")
        if called := sessions.called(round_):
            return self._order(event, "start", called[0])
        session = self._next_fixed(event)
        if session and timetable.has_come(session.starts_at) and not self._being_dealt(event):
            return self._order(event, "start", session)
        return False

    def _end_sales(self, event: Event) -> bool:
        """Once nothing is being played or waited for, if no time will end them."""
        is_idle = not Match.objects.filter(round__bracket=event.bracket_id, finished=False).exists()
        if event.on_sale and is_idle and not (event.due_at or self._next_fixed(event)):
            return self._order(event, "end-sales")
        return False

"""How a player stands. Every page, sheet and API answer asks here, so that none can disagree."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet, TextChoices

from blackjack.table.state import FORFEITS, Exit
from bracket.models import Berth, Draw, Entrant, Round
from bracket.rounds import advancing, draws, feeders, player_facts, proofs
from bracket.rounds.dealing import Dealing
from bracket.rounds.player_facts import Facts
from core.prepared import prepared


class Standing(TextChoices):
    """The values are public, in the API."""

    ENTERED = "entered", "entered"
    CHECKED_IN = "checked_in", "checked in"
    NOT_CHECKED_IN = "not_checked_in", "not checked in"
    PLAYING = "playing", "playing"
    GOES_ON = "goes_on", "goes on"
    WILDCARD_GAME = "wildcard_game", "goes to a wildcard game"
    HOPING = "hoping", "may get a wildcard seat"
    ON_THE_BOARD = "on_the_board", "on the leaderboard"
    MISSED = "missed", "missed their session"
    WON = "won", "won"
    SHARES_FIRST = "shares_first", "still in when play stopped"
    OUT = "out", "out"
    BROKE = Exit.BROKE.value, "broke"
    ELIMINATED = Exit.ELIMINATED.value, "eliminated"
    KNOCKED_OUT = Exit.KNOCKED_OUT.value, "knocked out"
    NO_SHOW = Exit.NO_SHOW.value, "no-show"
    SAT_OUT = Exit.SAT_OUT.value, "sat out"
    DISQUALIFIED = Exit.DISQUALIFIED.value, "disqualified"
    GAVE_UP = "gave_up", "gave up"
    LEFT_TABLE = "left_table", "left the table"
    WITHDREW = "withdrew", "withdrew"
    CANCELLED = "cancelled", "event cancelled"


NOT_SEATED_YET = {Standing.ENTERED, Standing.CHECKED_IN}
_AT_THE_TOP = {Standing.GOES_ON, Standing.WON, Standing.SHARES_FIRST}
STILL_IN = {Standing.PLAYING, Standing.GOES_ON, Standing.WILDCARD_GAME, Standing.HOPING}
STILL_IN |= {Standing.ON_THE_BOARD, *NOT_SEATED_YET}
_FORFEITED = {Standing.GAVE_UP, Standing.LEFT_TABLE, Standing.WITHDREW, *map(Standing, FORFEITS)}
# Beside a place, or on a page that says the event is cancelled, these add little.
_GOES_WITHOUT_SAYING = {Standing.OUT, Standing.HOPING, Standing.WON, Standing.CANCELLED}
_GOES_WITHOUT_SAYING |= NOT_SEATED_YET


class Phase(Enum):
    """Of the event, which a bracket does not know by itself."""

    PLAY = auto()  # or still to begin
    FINISHED = auto()
    CANCELLED = auto()


class Verdict(NamedTuple):
    standing: Standing
    left: Standing | None = None  # how, if early. Somebody who went broke can still go on
    round: Round | None = None  # the one that they are in, wait for, or hope for
    draw: Draw | None = None  # the one that they hope in, or that gave them their seat
    tickets: int = 0  # held now, for that draw
    session_id: int | None = None  # the one that they wait to be seated in

    @property
    def goes(self) -> str:
        """As `Berth.goes`, but only while the seat or the win is still theirs."""
        if self.standing is Standing.WILDCARD_GAME:
            return Berth.Goes.WILDCARD_GAME.value
        return Berth.Goes.ON.value if self.standing in _AT_THE_TOP else ""

    @property
    def forfeit(self) -> str:
        """In words, if they have given up their chance or lost it by a ruling."""
        return self.left.label if self.left in _FORFEITED and self.left else ""

    @property
    def note(self) -> str:
        """In words, for beside their place: as the standings and their CSV give it."""
        standing = Standing.GOES_ON if self.standing is Standing.WILDCARD_GAME else self.standing
        said = self.left or standing
        return "" if said in _GOES_WITHOUT_SAYING else said.label


class Layout(NamedTuple):
    rounds: list[Round]
    by_id: dict[int, Round]
    draws: list[Draw]


@prepared
def rounds_of(bracket_id: int) -> QuerySet[Round]:
    return Round.objects.filter(bracket=bracket_id)


@prepared
def _draws_of(bracket_id: int) -> QuerySet[Draw]:
    return Draw.objects.filter(bracket=bracket_id)


class Judge:
    """Gives verdicts in one bracket. It reads its rounds and draws once, and only if needed."""

    def __init__(self, bracket_id: int, dealing: Dealing, phase: Phase = Phase.PLAY) -> None:
        self.bracket_id, self.dealing, self.phase = bracket_id, dealing, phase

    def of_entrants(self, entrants: QuerySet[Entrant]) -> dict[int, Verdict]:
        """By entrant id."""
        return {pk: self.verdict(one) for pk, one in player_facts.of_entrants(entrants).items()}

    def of_entrant(self, entrant_id: int) -> Verdict:
        return self.verdict(player_facts.by_id([entrant_id])[entrant_id])

    def of_berths(self, berths: QuerySet[Berth]) -> dict[int, Verdict]:
        """By berth id. An earlier table tells what came of it, unless a ruling has undone that."""
        return {pk: self.verdict(one) for pk, one in player_facts.of_berths(berths).items()}

    def verdict(self, facts: Facts) -> Verdict:
        if facts.waiting and facts.round and self._is_to_be_seated(facts):
            facts = facts._replace(round=None, out=None, goes=None)
        left = self._left(facts)
        if self.phase is Phase.CANCELLED and not facts.seated_since:
            return Verdict(Standing.CANCELLED, left)
        if left and left in _FORFEITED:
            return Verdict(left, left)
        if facts.seated_since:
            return Verdict(_earned(facts) or left or Standing.OUT, left)
        if self.phase is Phase.FINISHED:
            found = Verdict(_at_the_end(facts) or left or Standing.OUT, left)
        else:
            found = self._in_play(facts, left)
        had_a_chance = found.standing in STILL_IN or (facts.goes and not facts.in_final)
        if facts.withdrawn and had_a_chance:
            return Verdict(Standing.WITHDREW, Standing.WITHDREW)
        return found

    def _is_to_be_seated(self, facts: Facts) -> bool:
        """Then nothing that their earlier attempts came to is the last word."""
        first = self.layout.rounds[0]
        return self.phase is Phase.PLAY and first.status != Round.Status.FINISHED and not facts.goes

    def _left(self, facts: Facts) -> Standing | None:
        if facts.disqualified:
            return Standing.DISQUALIFIED
        if facts.out == Exit.NO_SHOW and facts.withdrawn:
            return Standing.WITHDREW
        return self.way_out(facts.out) if facts.out else None

    def way_out(self, out: str) -> Standing:
        """What a table's exit means, for somebody whom the director has not disqualified."""
        if self.dealing.uses_score_sheets:
            return Standing.LEFT_TABLE if out == Exit.SAT_OUT else Standing(out)
        return Standing.GAVE_UP if out == Exit.DISQUALIFIED else Standing(out)

    def _in_play(self, facts: Facts, left: Standing | None) -> Verdict:
        rounds = self.layout.rounds
        if facts.round is None:
            return self._before_their_first_table(facts, next(iter(rounds), None))
        played = self.layout.by_id[facts.round]
        if not facts.finished:
            standing = left if left and not facts.in_tiebreak else Standing.PLAYING
            return Verdict(standing, left, played)
        if earned := _earned(facts):
            return Verdict(earned, left, feeders.destination(played, facts.goes, rounds))
        if played.leaders and played.status != Round.Status.FINISHED and facts.counts:
            return Verdict(Standing.ON_THE_BOARD, left, played)
        hope = self._hope(facts, played, left) if facts.tickets else None
        return hope or Verdict(left or Standing.OUT, left)

    def _before_their_first_table(self, facts: Facts, first: Round | None) -> Verdict:
        if self.dealing.has_desk and not facts.checked_in:
            return Verdict(Standing.NOT_CHECKED_IN)
        standing = Standing.CHECKED_IN if self.dealing.has_desk else Standing.ENTERED
        if first and _has_gone_by(first, facts):
            return Verdict(Standing.MISSED)
        return Verdict(standing, round=first, session_id=facts.session)

    def _hope(self, facts: Facts, played: Round, left: Standing | None) -> Verdict | None:
        for round_ in self.layout.rounds[played.number :]:
            fed = round_.drawn and played in feeders.feeders(round_, self.layout.rounds)
            if not fed or not round_.awaits_players:
                continue
            draw = self._draws.get(round_.pk)
            # The result is theirs to see in the draw itself first.
            if draw is None or draw.pk not in self._drawn:
                held = (facts.tickets or 0, facts.attempts, facts.extra_tickets)
                tickets = advancing.tickets(round_.tickets, *held) if draw else 0
                return Verdict(Standing.HOPING, left, round_, draw, tickets)
            if facts.number in self._drawn[draw.pk]:
                standing = Standing.WILDCARD_GAME if round_.wildcard_games else Standing.GOES_ON
                return Verdict(standing, left, round_, draw)
        return None

    @cached_property
    def layout(self) -> Layout:
        rounds = rounds_of(self.bracket_id)
        by_id = {round_.pk: round_ for round_ in rounds}
        all_draws = _draws_of(self.bracket_id) if any(one.drawn for one in rounds) else []
        for draw in all_draws:
            draw.round = by_id[draw.round_id]
        return Layout(rounds, by_id, all_draws)

    @cached_property
    def drawn_for_now(self) -> set[int]:
        """The numbers of those whose tickets have won a seat that they have yet to take."""
        return {number for winners in self._drawn.values() for number in winners}

    @cached_property
    def _draws(self) -> dict[int, Draw]:
        """Those that stand, by round id."""
        return {draw.round_id: draw for draw in self.layout.draws if not draw.void_reason}

    @cached_property
    def _drawn(self) -> dict[int, set[int]]:
        """By id of each draw that is over, and whose round is to come: its winners' numbers."""
        coming = (draw for draw in self._draws.values() if draw.round.awaits_players)
        over = filter(proofs.draw_is_over, coming)
        return {draw.pk: {ticket.id for ticket in draws.winners(draw)} for draw in over}


def _has_gone_by(first: Round, facts: Facts) -> bool:
    """For somebody who has had no seat in it, and is here now."""
    if first.is_sold:
        return facts.session is None or first.status == Round.Status.FINISHED
    return not first.awaits_players


def _earned(facts: Facts) -> Standing | None:
    if facts.goes == Berth.Goes.WILDCARD_GAME:
        return Standing.WILDCARD_GAME
    if facts.goes:
        return Standing.WON if facts.in_final else Standing.GOES_ON
    return None


def _at_the_end(facts: Facts) -> Standing | None:
    if facts.in_final and facts.goes:
        return Standing.WON
    if facts.shares_first:
        return Standing.SHARES_FIRST
    if facts.round is None:
        return Standing.MISSED if facts.checked_in else Standing.NOT_CHECKED_IN
    return None

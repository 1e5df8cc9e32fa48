"""Playing on against bots from any decision at a finished table."""

from itertools import takewhile
from random import Random

from django.db import transaction

from accounts.bots import bot_users
from accounts.eligibility import check_good_standing
from accounts.models import User
from blackjack.chips import as_text
from blackjack.commands import Command, Forfeit, Move, StartHand
from blackjack.formats import FORMATS
from blackjack.redrawing import HandSoFar, redraw
from blackjack.table.state import Table as Game
from core import entropy
from core.errors import NotAllowedError
from study.reviews import stakes
from tables import history, loading, opening, practice
from tables.live.orders import read_order, write_order
from tables.models import Seat, Table
from tables.preludes import Prelude


def open_retry(user: User, source: Table, seq: int) -> Table:
    """`seq` is that of the move to make again. A double click opens one table."""
    if source.status != Table.Status.FINISHED:
        raise NotAllowedError("A table can be tried again once it has finished.")
    logged = source.moves.filter(seq=seq).first()
    if logged is None or not isinstance(move := read_order(logged.order), Move):
        raise NotAllowedError("No decision was made at that point of the table.")
    origin = f"{source.code}/{seq}"
    if same := _unplayed(user, origin):
        return same
    practice.count_new_table(user)  # Before the work, which takes a while.
    seats = sorted(loading.seats_of(source), key=lambda seat: seat.number or 0)
    table = _new_table(user, source, seats, seq, seats[move.seat - 1], origin)
    practice.add_company(table, experts=source.has_experts, coach=source.has_coach)
    with transaction.atomic():
        # The lock makes two requests count this person's tables one after the other.
        check_good_standing(User.objects.select_for_update().get(pk=user.pk))
        if same := _unplayed(user, origin):
            return same
        practice.check_room(user)
        players = _stand_ins(seats)
        players[move.seat - 1] = user
        copies = [
            Seat(user=player, entrant=at, chips=was.chips, extra_power_chips=was.extra_power_chips)
            for at, (player, was) in enumerate(zip(players, seats, strict=True), start=1)
        ]
        opening.open_tables([(table, copies)], least_seconds=0)
    return table


def _stand_ins(seats: list[Seat]) -> list[User]:
    """A bot keeps its own seat."""
    there = [seat.user for seat in seats]
    spare = (bot for bot in bot_users(len(seats)) if bot not in there)
    return [user if user.is_bot else next(spare) for user in there]


def _unplayed(user: User, origin: str) -> Table | None:
    waiting = practice.open_tables_of(user).filter(status=Table.Status.GATHERING)
    return waiting.filter(prelude__origin=origin).first()


def _new_table(
    user: User, source: Table, seats: list[Seat], seq: int, own: Seat, origin: str
) -> Table:
    assert own.number is not None
    first = loading.opening(source, seats).table
    cards, commands, before, hand, game = _played_before(source, first, seq)
    if game.main.players[own.number - 1].forfeiting:
        raise NotAllowedError("That seat had been given up by then.")
    hand = redraw(before, hand, own.number, Random(entropy.new_seed()))
    standing = stakes.standing_score(own)
    score = stakes.score_to_beat(source, standing)
    prelude = Prelude(
        origin=origin,
        button=first.main.button,
        cards=" ".join([*cards, *hand.cards]),
        orders=list(map(write_order, [*commands, *hand.commands])),
        score_to_beat=standing,
    )
    # Not the other table's title, which may be a private event's.
    title = f"Practice: {FORMATS[source.format].title}, again from hand {game.main.hand_number}"
    return Table(
        title=title,
        format=source.format,
        rules=source.rules,
        cuts=source.cuts,
        goal="" if score is None else f"Score to beat: {as_text(round(2 * score))}",
        first_hand=source.first_hand,
        prelude=prelude,
        practice_owner=user,
        listed=False,
    )


def _played_before(
    source: Table, game: Game, seq: int
) -> tuple[list[str], list[Command], Game, HandSoFar, Game]:
    """The settled hands' cards and commands, and the table then; the open hand, and the table."""
    cards: list[str] = []
    commands: list[Command] = [Forfeit(one.seat) for one in game.main.players if one.forfeiting]
    before, begun = game, 0
    for step in takewhile(lambda step: step.live.seq < seq, history.all_steps(source)):
        if isinstance(step.order, StartHand):
            cards += game.hand.drawn if game.hand else ()
            before, begun = game, len(commands)
        if isinstance(step.order, Move | StartHand | Forfeit):
            commands.append(step.order)
        game = step.live.table
    assert game.hand is not None
    return cards, commands[:begun], before, HandSoFar(game.hand.drawn, (*commands[begun:],)), game

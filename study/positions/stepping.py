"""From a position to the next."""

from blackjack import engine, views
from blackjack.chips import as_number
from blackjack.commands import Action, MoveSyntaxError, RefusedError, StartHand, parse_move
from study.positions import observing
from study.positions.laying import Laid, PositionError, lay
from study.positions.position import UNSEEN, Position


def as_allowed(laid: Laid, text: str) -> str:
    """The move as the table would take it, with its amount rounded."""
    if (mover := laid.mover) is None:
        raise PositionError("This hand is over.")
    try:
        move = parse_move(mover["seat"], text)
        _, events = engine.apply(laid.table, move)
    except MoveSyntaxError:
        raise PositionError("Choose a move, with its amount as a number.") from None
    except RefusedError as refusal:
        raise PositionError(refusal.reason) from None
    return observing.as_move(views.see_event(events[0], mover["seat"]))


def after(position: Position, text: str, card: str = "") -> Position:
    """`card` is the next in the shoe, if it is chosen."""
    laid = lay(position)
    text, mover = as_allowed(laid, text), laid.mover
    assert mover is not None
    position, move = _pinned(position, laid), parse_move(mover["seat"], text)
    if move.action is Action.BET:
        spots, amount = list(position.spots), as_number(int(2 * (move.amount or 0)))
        spots[move.seat - 1] = spots[move.seat - 1]._replace(bet=amount, secret=move.secret)
        position = position._replace(spots=tuple(spots))
    else:
        position = position._replace(moves=(*position.moves, text), draws=position.draws + card)
    laid = lay(position)
    return _pinned(position, laid) if laid.mover else position


def next_hand(position: Position, laid: Laid) -> Position | None:
    """None unless the hand is settled, and the table goes on."""
    if laid.mover or laid.table.over:
        return None
    table, _ = engine.apply(laid.table, StartHand())
    found = observing.written_down(position.format, table, [], position.score)
    return found if table.tiebreak else _with_rules_of(position, found)


def _pinned(position: Position, laid: Laid) -> Position:
    """With what each seat knows of itself written down, since its turn may come."""
    seen = [views.see_event(event, event.seat) for event in laid.events]
    found = observing.written_down(position.format, laid.table, seen, position.score)
    # A card that was chosen for a face-down double stays chosen.
    chosen = position.draws.ljust(len(found.draws), UNSEEN)
    draws = (old if new == UNSEEN else new for new, old in zip(found.draws, chosen, strict=False))
    return _with_rules_of(position, found)._replace(draws="".join(draws))


def _with_rules_of(position: Position, found: Position) -> Position:
    """A script has its own way with some of them, which is no business of the next position."""
    rules = position.rules
    spots = tuple(
        one._replace(
            secret_spent=one.secret_spent
            or bool(rules.secret_bets and not found.rules.secret_bets),
            power_spent=one.power_spent or bool(rules.power_chips and not found.rules.power_chips),
        )
        for one in found.spots
    )
    changes = dict(position.changes)
    if found.rules.knockout_cards != rules.knockout_cards:
        changes["knockout_cards"] = found.rules.knockout_cards
    return found._replace(changes=changes, spots=spots)

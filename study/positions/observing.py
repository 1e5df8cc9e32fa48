"""Writing down a hand in play from what a viewer was shown of it, and from nothing else (X5)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from blackjack import views
from blackjack.bots.race import good_score
from blackjack.chips import as_number
from blackjack.events import Event
from blackjack.rules import Rules
from blackjack.table.state import Player, Table
from study.positions.position import UNSEEN, Position, Spot, changes_from

# What a secret bettor did is not known, and any move that looks the same will do.
_STANDS_FOR = {"insurance_answered": "decline", "done": "stand"}
_MOVES = {"insure", "decline", "hit", "stand", "surrender", "double", "split", "swap", "keep"}
_MOVES |= {"redraw", *_STANDS_FOR}


def dealt_in(table: Table) -> list[Player]:
    """A position has only these, and numbers them from 1."""
    hand = table.open_hand
    return [one for one in table.contest.remaining if hand and hand.box_of(one.seat)]


def seen_by(
    viewer: int, format_name: str, table: Table, events: Iterable[Event], score: float | None = None
) -> Position:
    """`events` are those of the open hand. A tie-break is written as the small table that it is."""
    return written_down(format_name, table, [views.see_event(e, viewer) for e in events], score)


def written_down(
    format_name: str, table: Table, seen: Sequence[Mapping[str, Any]], score: float | None
) -> Position:
    players, view, contest = dealt_in(table), views.see_centre(table), table.contest
    rules, cards = _rules(table, players), _Cards(len(players), seen)
    bets = {event["seat"]: event for event in seen if event["kind"] == "bet"}
    spots = tuple(
        Spot(
            as_number(one.chips),
            bets.get(one.seat, {}).get("amount"),
            bets.get(one.seat, {}).get("secret", False),
            cards.dealt_to(one.seat),
            secret_spent=one.secret_bets < min(rules.secret_bets, 1),
            power_spent=one.power_chips < min(rules.power_chips, 1),
        )
        for one in players
    )
    from_button = (at for at, one in enumerate(players, start=1) if one.seat >= view["button"])
    if score is None:
        score = round(good_score(table.rules).chips)
    return Position(
        format_name,
        changes_from(format_name, rules),
        hand=contest.hand_number,
        button=next(from_button, 1),
        spots=spots,
        cut=contest.cuts[0] if contest.cuts else 1,
        score=None if contest.cuts else score,
        knockout_due=bool(view["knockout_due"] and rules.knockout_cards and cards.dealer),
        dealer=cards.dealer,
        moves=tuple(as_move(event) for event in seen if event["kind"] in _MOVES),
        draws=cards.draws,
    )


def as_move(event: Mapping[str, Any]) -> str:
    """The move that gave this event, with its amount as the table rounded it."""
    if event["kind"] == "swap":
        return f"swap {event['position'] + 1}"
    words = [_STANDS_FOR.get(event["kind"], event["kind"]), event.get("amount")]
    words += [name for name in ("secret", "power") if event.get(name)]
    return " ".join(str(word) for word in words if word)


def _rules(table: Table, players: list[Player]) -> Rules:
    """With what is left of its specials, in place of what it began with."""
    rules, left = table.rules, len(table.main.players) - len(table.main.remaining)
    if table.tiebreak:
        return table.rules_in_force._replace(
            hands=table.contest.last_hand,
            elimination_hands=(),
            secret_bets=0,
            power_chips=0,
            knockout_cards=0,
        )
    is_live = views.see_centre(table)["knockout_live"]
    return rules._replace(
        secret_bets=max(one.secret_bets for one in players) or rules.secret_bets,
        power_chips=max(one.power_chips for one in players) or rules.power_chips,
        knockout_cards=max(rules.knockout_cards - left, 1) if is_live else 0,
    )


class _Cards:
    """A hand's cards in the order drawn. One that is shown later is filled in."""

    def __init__(self, seats: int, seen: Sequence[Mapping[str, Any]]) -> None:
        self._seats = seats
        self._ranks: list[str] = []
        self._owners: list[int | None] = []
        holes: dict[int, int] = {}
        before = ""
        for event in seen:
            kind, seat, rank = event["kind"], event["seat"], (event.get("card") or UNSEEN)[0]
            if kind == "card" and before == "keep":
                self._ranks[-1] = rank
            elif kind == "hole_card" and seat in holes:
                self._ranks[holes[seat]] = rank
            elif kind in ("card", "dealer_card", "swap", "preview"):
                if rank == UNSEEN and kind != "preview":
                    holes[seat] = len(self._ranks)
                self._ranks.append(rank)
                self._owners.append(seat)
            before = kind

    @property
    def _in_the_deal(self) -> int:
        return 2 * self._seats + 2

    def dealt_to(self, seat: int) -> str:
        dealt = zip(self._ranks[: self._in_the_deal], self._owners, strict=False)
        return "".join(rank for rank, owner in dealt if owner == seat)

    @property
    def dealer(self) -> str:
        return "".join(self._ranks[self._seats : self._seats + 1])

    @property
    def draws(self) -> str:
        return "".join(self._ranks[self._in_the_deal :])

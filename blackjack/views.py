"""The only place that decides what a viewer may see (X5).

Everything here lists what is shown. A field or an event that is not listed reaches nobody.
A viewer is a seat number, or None for spectators and staff.
"""

from typing import Any

from blackjack.cards import total
from blackjack.chips import as_number
from blackjack.commands import Action
from blackjack.engine import decision
from blackjack.events import Event
from blackjack.hand import checks
from blackjack.hand.state import Box, Ending, Hand, Holding, Lie, Phase
from blackjack.table.removals import next_elimination_hand
from blackjack.table.state import Player, Table, Tiebreak
from blackjack.view_types import (
    BoxView,
    CentreView,
    DealerView,
    HoldingView,
    OptionView,
    OwnView,
    SeatView,
    TableView,
    TiebreakView,
)

_SHOWN_FACTS: dict[str, tuple[str, ...]] = {
    "hand_started": ("number", "tiebreak", "button"),
    "bet": ("amount", "secret", "auto"),
    "insure": ("amount",),
    "decline": ("auto",),
    "hit": ("hand",),
    "stand": ("hand", "auto"),
    "surrender": ("hand",),
    "double": ("hand", "amount", "power"),
    "split": ("hand",),
    "keep": ("auto",),
    "redraw": (),
    "card": ("hand",),
    "swap": ("hand", "position"),
    "preview": (),
    "dealer_card": (),
    "hole_card": ("card",),
    "no_blackjack": (),
    "dealer_reveals": ("card", "blackjack"),
    "result": ("net", "bet", "secret", "insurance", "outcomes"),
    "late_penalty": ("amount",),
    "hand_settled": ("number", "tiebreak", "chips"),
    "count": ("number", "chips"),
    "cut_card": (),
    "new_shoe": (),
    "knockout_card": (),
    "spared": ("reason",),
    "forfeit": (),
    "out": ("reason",),
    "tiebreak": ("seats", "for_lowest", "place", "hands", "repeat"),
    "tiebreak_over": ("order",),
    "table_over": ("places",),
}

# Facts that are cards, and so are shown only as the card lies.
_CARD_FACTS = {
    "card": ("card",),
    "swap": ("old", "card"),
    "preview": ("card",),
    "dealer_card": ("card",),
}

# X1: what a secret bettor's moves look like to everybody else.
_SECRET_MOVES: dict[str, tuple[str, tuple[str, ...]]] = {
    "bet": ("bet", ("secret",)),
    "insure": ("insurance_answered", ()),
    "decline": ("insurance_answered", ()),
    "stand": ("done", ("hand",)),
    "surrender": ("done", ("hand",)),
    "double": ("double", ("hand", "power")),
    "keep": ("keep", ()),
}


def see_event(event: Event, viewer: int | None) -> dict[str, Any]:
    kind, seat, facts = event
    owner = viewer is not None and viewer == seat
    names = _SHOWN_FACTS[kind]
    if kind in _SECRET_MOVES and facts["secret"] and not owner:
        kind, names = _SECRET_MOVES[kind]
    shown: dict[str, Any] = {"kind": str(kind), "seat": seat}
    for name in names:
        shown[name] = facts[name]
    for name in _CARD_FACTS.get(kind, ()):
        shown[name] = facts[name] if _visible(facts["lie"], owner=owner) else None
    return shown


def see_table(table: Table) -> TableView:
    """What everybody sees."""
    return {**see_centre(table), "seats": see_seats(table)}


def see_seats(table: Table, since: Table | None = None) -> list[SeatView]:
    """All of them, or at least those that look different from how they did at an earlier state.

    Within a hand, a seat's view changes only with its box, and most moves change one box.
    """
    players, hand, earlier = table.main.players, table.open_hand, since and since.open_hand
    if hand and since and earlier and table.main is since.main and table.tiebreak is since.tiebreak:
        boxes = zip(hand.boxes, earlier.boxes, strict=True)
        return [_see_seat(table, players[box.seat - 1]) for box, was in boxes if box is not was]
    return [_see_seat(table, player) for player in players]


def see_centre(table: Table) -> CentreView:
    """What everybody sees, apart from the seats."""
    turn, main = decision(table), table.main
    harmless = max(len(main.players) - len(main.remaining), table.knockouts_spent)
    return {
        "phase": "over" if table.over else str(table.hand.phase) if table.hand else "waiting",
        "hand": main.hand_number,
        "hands": main.last_hand,
        "cuts": list(main.cuts),
        "button": table.contest.button,
        "next_elimination": next_elimination_hand(table),
        "knockout_live": table.rules.knockout_cards > harmless and main.drops_lowest,
        "knockout_due": _knockouts_shown(table) > harmless and main.drops_lowest,
        "tiebreak": _see_tiebreak(table.tiebreak) if table.tiebreak else None,
        "turn": turn and {"seat": turn.seat, "hand": turn.holding, "seconds": turn.seconds},
        "dealer": _see_dealer(table.hand),
    }


def see_own(table: Table, seat: int) -> OwnView:
    """What only this seat sees."""
    hand = table.open_hand
    box = hand.box_of(seat) if hand else None
    if hand is None or box is None:
        return see_nothing(seat)
    to_move = box is hand.box
    private = box.secret or hand.rules.player_hole_card or (to_move and hand.phase is Phase.PREVIEW)
    return {
        "seat": seat,
        "box": _see_box(hand, box, owner=True) if private else None,
        "options": _see_options(hand) if to_move else {},
    }


def seats_that_see_more(table: Table) -> list[int]:
    """For all the others, `see_own` gives `see_nothing`."""
    hand = table.open_hand
    if hand is None:
        return []
    to_move, hole_cards = hand.box, hand.rules.player_hole_card
    return [box.seat for box in hand.boxes if hole_cards or box.secret or box is to_move]


def see_nothing(seat: int) -> OwnView:
    return {"seat": seat, "box": None, "options": {}}


def _visible(lie: Lie, *, owner: bool) -> bool:
    return lie == Lie.UP or (owner and lie == Lie.HOLE)


def _is_previewing(hand: Hand, box: Box) -> bool:
    return hand.phase is Phase.PREVIEW and hand.box.seat == box.seat


def _knockouts_shown(table: Table) -> int:
    return table.knockouts_shown + (table.open_hand.knockouts if table.open_hand else 0)


def _see_tiebreak(tiebreak: Tiebreak) -> TiebreakView:
    contest = tiebreak.contest
    return {
        "seats": [player.seat for player in contest.remaining],
        "for_lowest": tiebreak.for_lowest,
        "place": tiebreak.best_place,
        "cuts": list(contest.cuts),
        "hand": contest.hand_number,
        "hands": contest.last_hand,
        "repeat": tiebreak.repeat,
    }


def _see_dealer(hand: Hand | None) -> DealerView:
    if hand is None or not hand.dealer:
        return {"cards": [], "total": None}
    if hand.phase is Phase.SETTLED:
        return {"cards": list(hand.dealer), "total": total(hand.dealer).points}
    return {"cards": [hand.dealer[0], None], "total": total(hand.dealer[:1]).points}


def _see_seat(table: Table, player: Player) -> SeatView:
    hand = table.hand
    box = hand.box_of(player.seat) if hand else None
    tied = table.tiebreak.contest.player(player.seat) if table.tiebreak else None
    holder = box if box and not table.tiebreak and table.open_hand else player
    return {
        "seat": player.seat,
        "chips": as_number(player.chips),
        "tiebreak_chips": as_number(tied.chips) if tied else None,
        "out": player.out,
        "place": table.places[player.seat - 1] if table.places else None,
        "absent": player.absent,
        "secret_bets": holder.secret_bets,
        "power_chips": holder.power_chips,
        "box": _see_box(hand, box, owner=False) if hand and box else None,
    }


def _see_box(hand: Hand, box: Box, *, owner: bool) -> BoxView:
    settled = hand.phase is Phase.SETTLED
    wagers = settled or owner or not box.secret
    lies = [dealt.lie for dealt in box.holdings[0].cards]
    return {
        "behind": as_number(box.stack + box.net if settled else box.free if wagers else box.stack),
        "bet": as_number(box.bet) if wagers else None,
        "secret": box.secret,
        "insurance": as_number(box.insurance) if wagers else None,
        "hands": [
            _see_holding(holding, owner=owner, wagers=wagers)
            for holding in box.holdings
            if holding.cards
        ],
        "net": as_number(box.net) if settled else None,
        "hole": lies.index(Lie.HOLE) if Lie.HOLE in lies else None,
        "preview": hand.preview if owner and _is_previewing(hand, box) else None,
    }


def _see_holding(holding: Holding, *, owner: bool, wagers: bool) -> HoldingView:
    cards = [dealt.card if _visible(dealt.lie, owner=owner) else None for dealt in holding.cards]
    points, soft = (None, False) if None in cards else total(filter(None, cards))
    return {
        "cards": cards,
        "total": points,
        "soft": soft,
        "blackjack": points == 21 and holding.as_dealt,
        "doubled": holding.doubled > 0,
        "double": as_number(holding.doubled) if wagers else None,
        "ending": holding.ending if wagers else holding.ending and Ending.DONE,
        "outcome": holding.outcome,
    }


def _see_options(hand: Hand) -> dict[str, OptionView]:
    shown: dict[str, OptionView] = {}
    for action, limits in checks.options(hand).items():
        option: OptionView = {}
        if limits.step:
            least, most, step = map(as_number, limits)
            option = {"min": least, "max": most, "step": step}
        if action is Action.BET:
            option["secret"] = hand.box.secret_bets > 0
        if action is Action.DOUBLE:
            option["power"] = hand.box.power_chips > 0
        shown[str(action)] = option
    return shown

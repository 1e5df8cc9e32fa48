"""Shorthand for table scripts. A card may leave out its suit, and moves are joined by commas."""

from blackjack.scripts.playing import opening_table, play_script, script_result
from blackjack.scripts.reading import read_script
from blackjack.views import see_event, see_own, see_table


class Run:
    """A script played to where it stops. Any refusal that was not announced fails the test."""

    def __init__(self, format_name, *hands, refusals=0, rules=None, **fields):
        script = read_script(
            {"format": format_name, "rules": rules or {}, "hands": list(hands), **fields}
        )
        self.steps = list(play_script(script))
        self.table = self.steps[-1].table if self.steps else opening_table(script)
        self.result = script_result(script)
        self.reasons = [step.refusal.reason for step in self.steps if step.refusal]
        assert len(self.reasons) == refusals, self.reasons
        self.hands, self.next = self.result["hands"], self.result["next"]
        self.out, self.places = self.result["out"], self.result["places"]
        self.view = see_table(self.table)

    @property
    def chips(self):
        """After the last settled hand."""
        return self.hands[-1]["chips"]

    @property
    def net(self):
        """What seat 1 won in the last settled hand."""
        return [event["net"] for event in self.seen("result") if event["seat"] == 1][-1]

    @property
    def moves(self):
        return " ".join(self.next["moves"])

    def seen(self, *kinds, by=None):
        events = [see_event(event, by) for step in self.steps for event in step.events]
        return [event for event in events if not kinds or event["kind"] in kinds]

    def box(self, seat=1, by=None):
        own = see_own(self.table, seat)["box"] if by == seat else None
        return own or self.view["seats"][seat - 1]["box"]

    def cards(self, seat=1, by=None):
        """The ranks of each of a seat's hands, with ? for a hidden card."""
        hands = self.box(seat, by)["hands"]
        return ["".join(card[0] if card else "?" for card in held["cards"]) for held in hands]


def hand(cards="", moves="", **fields):
    return {
        "cards": " ".join(card if len(card) == 2 else f"{card}S" for card in cards.split()),
        "moves": moves.split(", ") if moves else [],
        **fields,
    }


def solo(cards, moves, format_name="cruise", *, chips=500, refusals=0, **rules):
    """One hand for seat 1 alone, at limits of 5 to 200. Seat 2 is late, so it gets no cards.

    `cards` reads "player's two / dealer's two / later cards", such as "T6 / 98 / 5".
    """
    player, dealer, *later = cards.replace(" ", "").split("/")
    order = [player[0], dealer[0], player[1], dealer[1], *"".join(later)]
    limits = {"min_bet": 5, "max_bet": 200, "bet_step": 5, "double_step": 5, "late_penalty": 1}
    own_moves = ", ".join(f"1 {move}" for move in moves.split(", ") if move)
    return Run(
        format_name,
        hand(" ".join(order), own_moves, absent=[2]),
        chips=[chips, 500],
        rules=limits | rules,
        refusals=refusals,
    )


def showdown(bets, *, knockouts=0, **fields):
    """A hand in which all stand against 19, written in betting order.

    "2+500 3-500 1=500" has seat 2 win, 3 lose and 1 push. With no amount, as in "3-", the seat is
    absent and is played for. "3late" is absent and not dealt in.
    """
    entries = [(entry[0], entry[1], entry[2:]) for entry in bets.split() if "late" not in entry]
    seconds = [{"+": "T", "=": "9", "-": "8"}[sign] for _, sign, _ in entries]
    cards = ["KO"] * knockouts + ["T"] * len(entries) + ["T", *seconds, "9"]
    moves = [f"{seat} bet {amount}" for seat, _, amount in entries if amount]
    moves += [f"{seat} stand" for seat, _, amount in entries if amount]
    absent = [int(entry[0]) for entry in bets.split() if not entry[-1].isdigit()]
    return hand(" ".join(cards), ", ".join(moves), absent=absent, **fields)


def table(*hands, chips, cuts=(1,), first_hand=1, button=1, refusals=0, **rules):
    """A table with limits of 5 to 200 and no special rule, unless one is named."""
    plain = {"late_penalty": 0, "tiebreak": "playoff", "count_after": []}
    if "last_hand" in rules:
        plain["hands"] = rules.pop("last_hand")
    return Run(
        "cruise",
        *hands,
        chips=chips,
        cuts=list(cuts),
        first_hand=first_hand,
        button=button,
        refusals=refusals,
        rules=plain | rules,
    )

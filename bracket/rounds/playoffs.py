"""Playing off a tie across a leaderboard's cut, in a session of its own (E5, T9)."""

from django.db.models import Max

from blackjack.chips import halves
from blackjack.rules import MAX_CHIPS, Rules
from blackjack.table.tiebreak import FRESH_STACK_BETS
from bracket.models import Round, Session
from bracket.planning import plans
from bracket.rounds import advancing, fates, field, seating


def rules_for(rules: Rules, players: int, tied_half_chips: int) -> Rules:
    """As a tie-break inside a table has them. Half a chip is left behind by all alike."""
    rules = rules.on_hand(rules.hands)
    keeps_stack = rules.tiebreak == "extra_hands" and tied_half_chips >= halves(rules.min_bet)
    stack = tied_half_chips // 2 if keeps_stack else FRESH_STACK_BETS * rules.min_bet
    none = ("secret_bets", "power_chips", "knockout_cards", "late_penalty", "add_on_chips")
    never = ("long_hands", "count_after", "elimination_hands")
    return rules.changed(
        {"chips": min(stack, MAX_CHIPS), "hands": players, "seconds": rules.long_seconds}
        | dict.fromkeys((*none, "minutes"), 0)
        | dict.fromkeys(never, ())
    )


def begin(round_: Round, board: advancing.Board) -> None:
    """More than a table can seat play at several, and their stacks are compared."""
    tied = round_.bracket.entrants.filter(number__in=board.tied)
    score = round_.berths.filter(entrant__number=board.tied[0], counts=True)[0].half_chips or 0
    size = round_.table_rules.table_size
    layout = plans.lay_out(len(board.tied), size, round_.bracket.tables_at_once)
    rules = rules_for(round_.table_rules, layout[0][0], score)
    last = round_.sessions.aggregate(number=Max("number"), playoff=Max("playoff"))
    sessions = [
        Session.objects.create(
            bracket_id=round_.bracket_id,
            round=round_,
            number=number,
            table_count=len(tables),
            playoff=last["playoff"] + 1,
            own_cuts=[board.open_seats] if len(board.tied) <= size else [],
            own_rules=rules.as_json(),
        )
        for number, tables in enumerate(layout, start=last["number"] + 1)
    ]
    seating.begin(sessions, field.allot(sessions, field.newcomers(tied)))


def drop_needless(round_: Round) -> None:
    """Those whose tie a correction has undone."""
    if not round_.leaders:
        return
    numbers = list(fates.playoffs(round_))
    used = [numbers[index] for index in fates.board(round_).playoffs_used]
    round_.sessions.filter(playoff__gt=0).exclude(playoff__in=used).delete()

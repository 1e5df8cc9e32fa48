"""Shorthand for scripts that stop inside a hand. Cards and moves are written as in `hand`."""

from analysis.stages import Effort
from blackjack.formats import default_rules
from blackjack.scripts.playing import play_script
from blackjack.scripts.reading import read_script
from tests.blackjack.scripting import hand

LIGHT = Effort(tables=120, lessons=200, deals=150, all_amounts=4, grid=3)


def script(chips, cards="", moves="", *, name="cruise", left=1, cuts=(1,), button=1, **rules):
    """With `left` hands to play, this one included."""
    return {
        "format": name,
        "rules": rules,
        "chips": list(chips),
        "cuts": list(cuts),
        "button": button,
        "first_hand": default_rules(name).hands - left + 1,
        "hands": [hand(cards, moves)],
    }


def table_of(data):
    steps = list(play_script(read_script(data)))
    assert not any(step.refusal for step in steps)
    return steps[-1].table


def by_move(answer):
    return {move["move"]: move["chance"] for move in answer["moves"]}

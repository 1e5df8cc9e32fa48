"""The job that may make a puzzle of a decision. Only the analysis process imports this."""

from collections.abc import Mapping
from typing import Any

from study.models import Puzzle
from study.positions.advising import advise
from study.positions.position import from_json
from study.puzzles import choosing, stock


def keep_if_clear(position: Mapping[str, Any], table_id: int) -> bool:
    read, advice = from_json(position), advise(position)
    if is_clear := choosing.is_clear(read, advice):
        puzzle = stock.new_puzzle(read, advice, table_id)
        Puzzle.objects.bulk_create([puzzle], ignore_conflicts=True)
    return is_clear

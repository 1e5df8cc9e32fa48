"""The job that follows a count with real dealers. Only the analysis process imports this."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from analysis import api
from analysis.answers import Chances


def average_chances(tables: Sequence[Mapping[str, Any]], score: float | None) -> Chances:
    found = [api.chances_from_stacks(table, score_to_beat=score) for table in tables]
    by_seat = zip(*(one["chances"] for one in found), strict=True)
    return {
        "chances": [round(fmean(chances), 6) for chances in by_seat],
        "error": max(one["error"] for one in found),
    }

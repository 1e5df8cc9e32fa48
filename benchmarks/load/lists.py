"""The `lists` scene: the lobby and the API's lists, on a new site and on one with a long past."""

from benchmarks.load.scenes import Figures
from benchmarks.load.sites import site


async def lists(events: int) -> Figures:
    """Each list has three times: on an empty site, with one page of rows, and with all of them."""
    figures: Figures = {}
    for setup, database in (("embedded", "sqlite"), ("cluster", "postgresql")):
        with site(setup) as running:
            found = await running.ask("lists", events, module="benchmarks.load.history")
        ratios = {name: full / one_page for name, (_, one_page, full) in found["ms"].items()}
        worst = max(ratios, key=ratios.__getitem__)
        figures[database] = {"worst": worst, "worst_ratio": round(ratios[worst], 1), **found}
    return figures

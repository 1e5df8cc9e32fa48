"""Lots among equals, kept with what they were drawn from so that each has a proof."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack import lots
from blackjack.randomness import Stream
from bracket.models import Lot, Round


class Drawn(NamedTuple):
    label: str
    title: str
    seed: str
    order: Sequence[lots.Candidate]
    seats: int  # how many it chooses, from the top. None if it only orders them

    @property
    def chosen(self) -> list[int]:
        return [one.id for one in self.order[: self.seats]]

    @property
    def splits_equals(self) -> bool:
        order, seats = self.order, self.seats
        return 0 < seats < len(order) and order[seats - 1].rank == order[seats].rank


def draw(
    round_: Round, label: str, title: str, candidates: Sequence[lots.Candidate], seats: int = 0
) -> Drawn:
    """From the seed of the round's first session."""
    seed = round_.sessions.values_list("seed", flat=True)[0]
    order = lots.draw_order(Stream(bytes.fromhex(seed), label), candidates)
    return Drawn(label, title, seed, order, seats)


def keep(round_: Round, drawn: Sequence[Drawn], *, instead_of: Sequence[str] = ()) -> None:
    """A lot that a correction has overtaken goes, since it no longer decides anything."""
    stale = set(instead_of) - {one.label for one in drawn}
    if stale:
        stored = round_.lots.values_list("label", flat=True)
        round_.lots.filter(label__in=[label for label in stored if label in stale]).delete()
    for label, title, seed, order, seats in drawn:
        found = {"title": title, "seed": seed, "rows": list(map(list, order)), "seats": seats}
        if not round_.lots.filter(label=label, **found).exists():
            Lot.objects.update_or_create(round=round_, label=label, defaults=found)

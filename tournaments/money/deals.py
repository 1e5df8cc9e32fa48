"""A deal at the final table, as plain arithmetic (E12)."""

from collections.abc import Sequence


def in_proportion(total: int, weights: Sequence[int]) -> list[int]:
    """Odd units go to the largest remainders, and among equals to the first."""
    weights = weights if any(weights) else [1] * len(weights)
    parts = [divmod(total * weight, sum(weights)) for weight in weights]
    odd = total - sum(whole for whole, _ in parts)
    gain = sorted(range(len(parts)), key=lambda index: -parts[index][1])[:odd]
    return [whole + (index in gain) for index, (whole, _) in enumerate(parts)]


def split(total: int, weights: Sequence[int], *, least: int = 0, unit: int = 0) -> list[int]:
    """Each gets `least`, if there is that much, and the rest goes by weight.

    Amounts are whole `unit`s, so that cash can pay them. The heaviest takes what that leaves.
    """
    unit = unit or 1
    least = min(least, total // len(weights)) // unit * unit
    units, left = divmod(total - least * len(weights), unit)
    amounts = [least + count * unit for count in in_proportion(units, weights)]
    amounts[weights.index(max(weights))] += left
    return amounts


def stands(places: Sequence[int], dealt: Sequence[int | None]) -> bool:
    """Not once a correction has put somebody who was no party to it above one who was."""
    own = [place for place, amount in zip(places, dealt, strict=True) if amount is not None]
    others = [place for place, amount in zip(places, dealt, strict=True) if amount is None]
    return bool(own) and max(own) <= min(others, default=max(own))


def parties_first(places: Sequence[int], dealt: Sequence[int | None]) -> list[int]:
    """Ranks for the prize list. The parties outlasted whoever shares a place with them.

    Each has a rank of their own, as when the deal was made. Shared ranks are rounded otherwise,
    which could move a coin between the parties and the others.
    """
    pairs = enumerate(zip(places, dealt, strict=True))
    return [place if amount is None else -index for index, (place, amount) in pairs]


def settled(
    prizes: Sequence[int], places: Sequence[int], dealt: Sequence[int | None], to_play_for: int
) -> list[int]:
    """The listed prizes, with those of the deal's parties shared as they agreed.

    A later ruling can change what there is to share. The winner's part then takes the difference
    if it can, and otherwise all the amounts change in proportion.
    """
    agreed = {index: amount for index, amount in enumerate(dealt) if amount is not None}
    total, best = sum(prizes[index] for index in agreed), min(places[index] for index in agreed)
    left = total - sum(agreed.values())
    if to_play_for and left >= 0:
        won = in_proportion(left, [places[index] == best for index in agreed])
        amounts = [own + more for own, more in zip(agreed.values(), won, strict=True)]
    else:
        amounts = in_proportion(total, list(agreed.values()))
    shared = dict(zip(agreed, amounts, strict=True))
    return [shared.get(index, prize) for index, prize in enumerate(prizes)]

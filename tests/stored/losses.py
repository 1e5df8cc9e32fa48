"""What a later release has lost of what an earlier one said. It may add, and do nothing else."""

# Under this key lies what a caller must give. It is the one list that may shrink and not grow.
DEMANDS = "(demands)"


def losses(before, now, place=""):
    if isinstance(before, dict) and isinstance(now, dict):
        for key, value in before.items():
            if key not in now:
                yield f"{place} > {key}: is gone"
            elif key == DEMANDS:
                yield from (f"{place}: also demands {one}" for one in now[key] if one not in value)
            else:
                yield from losses(value, now[key], f"{place} > {key}")
    elif isinstance(before, list) and isinstance(now, list):
        if len(before) != len(now):
            yield f"{place}: had {len(before)} items, has {len(now)}"
        else:
            for index, pair in enumerate(zip(before, now, strict=True)):
                yield from losses(*pair, f"{place} > {index}")
    elif before != now or isinstance(before, bool) != isinstance(now, bool):
        yield f"{place}: was {before!r:.200}, is {now!r:.200}"

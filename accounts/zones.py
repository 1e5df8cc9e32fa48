from functools import cache
from zoneinfo import ZoneInfo, available_timezones


@cache
def known_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def zone_of(user: object) -> ZoneInfo | None:
    """None, which stands for the site's own zone, unless the user has chosen one."""
    name = getattr(user, "time_zone", "")
    return ZoneInfo(name) if name and name in known_zones() else None

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings

import venue


@cache
def known_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def site_zone() -> ZoneInfo:
    """For people and events that have chosen none. The variable wins over the venue's choice."""
    chosen = "" if settings.CUTCARD_TIME_ZONE else venue.current().time_zone
    return ZoneInfo(chosen or settings.TIME_ZONE)


def zone_of(user: object) -> ZoneInfo | None:
    """None, which stands for the site's own zone, unless the user has chosen one."""
    name = getattr(user, "time_zone", "")
    return ZoneInfo(name) if name and name in known_zones() else None

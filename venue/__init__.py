"""Who runs this site: its name, its look, its currency and its time zone."""

from venue.profile import Profile, current, last_known, stored

__all__ = ["Profile", "current", "last_known", "stored"]

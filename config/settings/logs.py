"""Logs go to standard error."""

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import DEMO
from config.settings.reading import text

_level = text("CUTCARD_LOG_LEVEL").upper() or ("WARNING" if DEMO else "INFO")
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured(f"CUTCARD_LOG_LEVEL is {_level!r}. Use INFO, WARNING or ERROR.")
_OURS = ("accounts", "bracket", "config", "core", "tables", "tournaments", "venue", "wallet")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "config.logs.DiscreetFormatter"}},
    "filters": {"repeats": {"()": "config.logs.RepeatFilter"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["repeats"]}
    },
    # Below WARNING, libraries log SQL and socket frames, which hold seeds and hidden cards.
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # config.hosts names our setting.
        **{name: {"level": _level} for name in _OURS},
    },
}
DEFAULT_EXCEPTION_REPORTER = "config.logs.DiscreetReporter"

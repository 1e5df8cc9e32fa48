"""X5 for logs and error reports: an error's text and variables may hold a seed or a hidden card.

So they show where an error happened and of what kind it is, and its text only for kinds that
speak of the machine and never of a game.
"""

import logging
import re
import time
import traceback
from collections.abc import Iterator
from typing import Any

import psycopg
from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.db import InterfaceError, OperationalError
from django.template import TemplateDoesNotExist, TemplateSyntaxError
from django.urls import NoReverseMatch
from django.views.debug import ExceptionReporter
from redis import RedisError

WITHHELD = "(text withheld)"
REPEAT_SECONDS = 10
# Django logs the path of a request that fails, and such a link has then not been used up.
_KEY_IN_A_PATH = re.compile(
    r"(/setup/|/accounts/(?:join|confirm-email|password/reset/key)/)[^/\s]+(?=/)"
)
_HARMLESS = (
    *(OSError, RedisError, InterfaceError, OperationalError, psycopg.OperationalError),
    *(ImportError, NameError, ImproperlyConfigured, DisallowedHost),
    *(TemplateDoesNotExist, TemplateSyntaxError, NoReverseMatch),
)


def safe_text(error: BaseException) -> str:
    # PostgreSQL's later lines quote the statement and its rows.
    return str(error).partition("\n")[0] if isinstance(error, _HARMLESS) else WITHHELD


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message, report = record.getMessage(), ""
        for index, error in enumerate(
            _with_causes(record.exc_info[1] if record.exc_info else None)
        ):
            kind, text = type(error).__name__, safe_text(error)
            # Celery and asyncio repeat the error in their own message.
            message = message.replace(repr(error), kind)
            frames = "".join(traceback.format_tb(error.__traceback__))
            report += f"\n{'Caused by' if index else 'Traceback'}:\n{frames}{kind}: {text}"
        if record.name == "asyncio":  # Its later lines abridge the error, and the arguments.
            message = message.partition("\n")[0]
        message = _KEY_IN_A_PATH.sub(r"\1(key)", message)
        # One line, so that nobody's text can pose as another entry.
        start = f"{self.formatTime(record)} {record.levelname} {record.name}[{record.process}]"
        return f"{start}: {' '.join(message.split())}{report}"


class RepeatFilter(logging.Filter):
    """An outage or a flood says the same thing over and over. Once in a while is enough."""

    def __init__(self) -> None:
        super().__init__()
        self._window = 0
        self._said: set[tuple[str, str]] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        window, line = int(time.monotonic() // REPEAT_SECONDS), (record.name, record.getMessage())
        if window != self._window:
            self._window, self._said = window, set()
        is_new = line not in self._said
        self._said.add(line)
        return is_new


class DiscreetReporter(ExceptionReporter):
    """Django's debug page."""

    def get_traceback_data(self) -> dict[str, Any]:
        data = super().get_traceback_data()
        for frame in data["frames"]:
            frame["vars"] = []
            if frame["exc_cause"]:
                frame["exc_cause"] = type(frame["exc_cause"]).__name__
        if self.exc_value:
            data |= {"exception_value": safe_text(self.exc_value), "template_info": None}
        return data | {"unicode_hint": "", "exception_notes": "", "settings": {}}

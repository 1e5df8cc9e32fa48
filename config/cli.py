import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from core.database import cannot_store


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        # Django would put off a bad setting, and fail later with a stranger error.
        settings.INSTALLED_APPS  # noqa: B018
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OperationalError as error:
        if not cannot_store(error):
            raise
        place = (
            "DATABASE_URL" if settings.DATABASE_URL else f"CUTCARD_DATA_DIR: {settings.DATA_DIR}"
        )
        cause = str(error).partition("\n")[0]
        print(f"{place}: nothing can be stored there ({cause})", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)

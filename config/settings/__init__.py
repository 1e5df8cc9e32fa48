"""Every setting comes from the environment; docs/settings.md lists them."""

import django_stubs_ext

from config.settings.accounts import *  # noqa: F403
from config.settings.api import *  # noqa: F403
from config.settings.environment import BASE_DIR, DATA_DIR, PORT, START_COMMAND  # noqa: F401
from config.settings.logs import *  # noqa: F403
from config.settings.mail import *  # noqa: F403
from config.settings.money import *  # noqa: F403
from config.settings.security import *  # noqa: F403
from config.settings.services import *  # noqa: F403
from config.settings.site import *  # noqa: F403

# Lets annotations such as ModelAdmin[Event] be evaluated.
django_stubs_ext.monkeypatch()

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

# Sockets use models, which can be imported only once Django is set up.
from config.routing import route  # noqa: E402
from core.serving import requests  # noqa: E402

application = route(requests.serve)

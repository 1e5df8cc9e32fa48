import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()

# Sockets use models, which can be imported only once Django is set up.
from config.routing import route  # noqa: E402

application = route(pages)

"""Apps, pages and static files."""

from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import ASSETS_DIR, DEMO
from config.settings.money import MONEY_APPS
from config.settings.reading import text

CUTCARD_DEMO = DEMO
# Scales the pauses between hands and the bots' thinking. It never changes a player's clock.
_pace = text("CUTCARD_PACE", "1")
if not _pace.replace(".", "", 1).isdecimal():
    raise ImproperlyConfigured(f"CUTCARD_PACE is {_pace!r}. Use a number such as 1, 0.5 or 0.")
CUTCARD_PACE = float(_pace)

INSTALLED_APPS = [
    "config",
    "study",
    "tournaments",
    "bracket",
    "tables",
    "wallet",
    "accounts",
    "venue",
    "core",
    *MONEY_APPS,
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.request_text.only_text",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.time_zone_middleware",
    "config.policy.content_security_policy",
]

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "core.serving.static.VersionedStorage"},
}

LANGUAGE_CODE = "en"
USE_I18N = False
CUTCARD_TIME_ZONE = text("CUTCARD_TIME_ZONE")  # Empty: the venue's choice.
TIME_ZONE = CUTCARD_TIME_ZONE or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, OSError, ValueError):
    raise ImproperlyConfigured(
        f"CUTCARD_TIME_ZONE is {TIME_ZONE!r}. Use a name such as Europe/London."
    ) from None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

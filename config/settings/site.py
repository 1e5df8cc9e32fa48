"""Apps, pages and static files."""

from config.settings.environment import BASE_DIR, DEMO, env, stored_secret
from config.settings.money import MONEY_APPS

CUTCARD_DEMO = DEMO
DEBUG = env.bool("CUTCARD_DEBUG", default=False)
SECRET_KEY = env.str("CUTCARD_SECRET_KEY", default="") or stored_secret("secret-key")
PORT = env.int("PORT", default=8000)
# The address that links in mail and calendar files start with.
CUTCARD_SITE_URL = env.str("CUTCARD_SITE_URL", default=f"http://127.0.0.1:{PORT}").rstrip("/")
ALLOWED_HOSTS = env.list("CUTCARD_HOSTS", default=["127.0.0.1", "localhost", "[::1]"])
# Scales the pauses between hands and the bots' thinking. It never changes a player's clock.
CUTCARD_PACE = env.float("CUTCARD_PACE", default=1.0)

INSTALLED_APPS = [
    "config",
    "tournaments",
    "bracket",
    "tables",
    "wallet",
    "accounts",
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
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.time_zone_middleware",
]

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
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
STATICFILES_DIRS = [BASE_DIR / "static"]
# Served from where they lie, so there is no build or collect step.
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0

LANGUAGE_CODE = "en"
USE_I18N = False
TIME_ZONE = env.str("CUTCARD_TIME_ZONE", default="UTC")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": env.str("CUTCARD_LOG_LEVEL", default="WARNING")},
}

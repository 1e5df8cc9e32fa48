"""The database, the Channels layer, the cache and Celery: embedded, or a cluster."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from environ import Env

from config.settings.environment import DATA_DIR
from config.settings.reading import address, text, whole_number


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ValueError("Not PostgreSQL.")
    return dict(Env.db_url_config(url))


def _redis(url: str) -> str:
    """With TLS, the address spells out its checks: Celery's default is to make none."""
    parts = urlsplit(url)
    if not url.startswith(("redis://", "rediss://")) or parts.port == 0:
        raise ValueError("Not Redis.")
    if parts.scheme == "redis":
        return url
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    if options["ssl_cert_reqs"] not in ("required", "optional", "none"):
        raise ValueError("Celery would take an unknown word for none.")
    if options["ssl_cert_reqs"] != "none":
        options.setdefault("ssl_check_hostname", "true")  # Before redis-py 6, no client does.
    return parts._replace(query=urlencode(options)).geturl()


DATABASE_URL = text("DATABASE_URL")
REDIS_URL = address("REDIS_URL", _redis, "redis://:password@host/0 or rediss://…") or ""

DATABASES: dict[str, dict[str, Any]]
if _database := address("DATABASE_URL", _postgresql, "postgres://user:password@host/name"):
    _pool = {
        "min_size": 1,
        "max_size": whole_number("CUTCARD_DB_CONNECTIONS", 12, least=6),
        "timeout": 10,
        # Give up soon and start afresh, or the pauses between attempts outlast the outage.
        "reconnect_timeout": 2,
    }
    _options = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 5}
    _database["OPTIONS"] = _options | _database.get("OPTIONS", {}) | {"pool": _pool}
    # Behind PgBouncer, no cursor outlives its transaction. See also config.planner.
    _database["DISABLE_SERVER_SIDE_CURSORS"] = True
    _database["ENGINE"] = "core.postgresql"
    DATABASES = {"default": _database | {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "core.sqlite",
            "NAME": DATA_DIR / "cutcard.sqlite3",
            "CONN_MAX_AGE": None,  # Opening one reads the whole schema again.
            "OPTIONS": {
                # A writer takes the lock up front, so it waits its turn instead of failing.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }

CHANNEL_LAYERS: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    _patience = {"socket_connect_timeout": 1, "socket_timeout": 2}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [REDIS_URL]},
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "core.cache.SharedCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": _patience,
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    # Whoever queues a task may be storing moves, and must not wait for a broker that is away.
    CELERY_BROKER_TRANSPORT_OPTIONS = _patience | {"max_retries": 0}
else:
    CHANNEL_LAYERS = {"default": {"BACKEND": "core.realtime.layer.LocalLayer"}}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 100_000},
        }
    }
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05}

# How many are kept. A cluster's processes may not share a disk, so it makes none.
CUTCARD_DAILY_BACKUPS = 0 if REDIS_URL else whole_number("CUTCARD_DAILY_BACKUPS", 7, most=365)

# In the site's own zone, Celery before 5.7 stops beating for the hour that repeats in autumn.
CELERY_TIMEZONE = "UTC"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # A sweep makes up for a task that could not be queued.
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
# The plain scheduler writes no file: every due time that matters is in the database.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": 5 * seconds}}
    for task, seconds in {
        "accounts.tasks.clear_expired_sessions": 3600,
        "config.tasks.keep_daily_backup": 300,
        "study.tasks.clear_reviews": 600,
        "study.tasks.gather_puzzles": 600,
        "study.tasks.sweep_chances": 2,
        "study.tasks.sweep_jobs": 2,
        "tables.tasks.sweep_tables": 1,
        "tables.tasks.clear_practice_tables": 60,
        "tournaments.tasks.sweep_events": 1,
        "tournaments.tasks.sweep_mail": 5,
        "tournaments.tasks.sweep_webhooks": 2,
        "tournaments.tasks.clear_old_webhook_letters": 3600,
    }.items()
}

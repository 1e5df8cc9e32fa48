"""The database, the Channels layer, the cache and Celery: embedded, or a cluster."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import DATA_DIR, env, whole_number

DATABASE_URL = env.str("DATABASE_URL", default="")
REDIS_URL = env.str("REDIS_URL", default="")

DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://, or be empty.")
    _database = env.db_url_config(DATABASE_URL)
    _pool = {
        "min_size": 1,
        "max_size": whole_number("CUTCARD_DB_CONNECTIONS", 12, least=6),
        "timeout": 10,
        # Give up soon and start afresh, or the pauses between attempts outlast the outage.
        "reconnect_timeout": 2,
    }
    _options = {
        "connect_timeout": 5,
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        # A foreign key's check keeps the plan that it made while the table was small, and would
        # scan the table for each new row as it grows. JIT would take the penalty for a big query.
        "options": "-c enable_seqscan=off -c jit=off",
    }
    _database["OPTIONS"] = _options | _database.get("OPTIONS", {}) | {"pool": _pool}
    DATABASES = {"default": _database | {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "cutcard.sqlite3",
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
    if not REDIS_URL.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://, or be empty.")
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
        "tables.tasks.sweep_tables": 1,
        "tables.tasks.clear_practice_tables": 60,
        "tournaments.tasks.sweep_events": 1,
        "tournaments.tasks.sweep_mail": 5,
    }.items()
}

import atexit
import gc
import os
import shutil
import tempfile

# At Python's default of 700, a tenth of the run goes on collecting garbage.
gc.set_threshold(50_000)

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # More would only spin, beside the other workers.

# Tests never touch the developer's own data, database or Redis.
_data_dir = tempfile.mkdtemp(prefix="cutcard-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
os.environ["CUTCARD_DATA_DIR"] = _data_dir
os.environ["DATABASE_URL"] = os.environ.get("CUTCARD_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:
    # A file, because threads must share it as they do in the embedded runner.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] = (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
    )

CUTCARD_TESTING = True
CUTCARD_PACE = 0
CUTCARD_DAILY_BACKUPS = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CELERY_TASK_ALWAYS_EAGER = True
CELERY_TASK_EAGER_PROPAGATES = True

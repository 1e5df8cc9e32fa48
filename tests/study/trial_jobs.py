"""Settings and kinds of job for a real analysis process, which shares the test's database."""

import os
import sys
import threading
from pathlib import Path

from config.settings import *  # noqa: F403
from config.settings import DATABASES, INSTALLED_APPS

if "TRIAL_DATABASE" in os.environ:
    DATABASES["default"]["NAME"] = os.environ["TRIAL_DATABASE"]
    INSTALLED_APPS.append("tests.study.trial_app.TrialConfig")


def describe():
    return {"pid": os.getpid(), "nice": os.nice(0), "numpy": "numpy" in sys.modules}


def linger(until, progress):
    while not Path(until).exists():
        progress(1, 2)
        threading.Event().wait(0.01)
    return os.getpid()


def spin():
    while True:
        pass

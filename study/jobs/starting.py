"""Where the analysis process begins. Django is not set up yet."""

import os
import signal
import sys

import django


def main(holder: str, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    if sys.platform != "win32":
        os.nice(niceness)
    # Python's threads share one core. NumPy's libraries would take them all.
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"
    django.setup(set_prefix=False)

    import analysis.api  # noqa: F401  Now, so that no job's time is spent on it.
    from core import vital
    from study.jobs import analyst

    vital.exit_on_faults()
    analyst.work_for_parent(holder, sys.stdin.buffer, answers)

"""The analysis engine against its targets. Times are the process's CPU time."""

import analysis  # noqa: F401  Before NumPy, which it keeps to one thread.

"""Lists of entrants, in and out: reading files, matching people, entering and exporting them."""

import sys

# openpyxl loads NumPy if it can, only to accept its numbers in cells. Web processes have no use
# for that, and it would cost each of them start-up time, memory and a pool of threads.
if "numpy" not in sys.modules:
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        import openpyxl  # noqa: F401
    finally:
        del sys.modules["numpy"]

"""Each seat's and each move's chance, from one viewer's view. `analysis.api` is the way in."""

import os

# The matrices are small: more threads would only take cores from live tables.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

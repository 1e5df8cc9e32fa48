"""The one way for a test to wait for another thread or process."""

import time

PATIENCE_SECONDS = 120
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.002, 0.1


def wait_for(condition, what):
    give_up, pause = time.monotonic() + PATIENCE_SECONDS, FIRST_PAUSE_SECONDS
    while not condition():
        assert time.monotonic() < give_up, f"Still waiting for {what}."
        time.sleep(pause)
        pause = min(1.5 * pause, LONGEST_PAUSE_SECONDS)

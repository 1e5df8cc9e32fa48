"""What a web process starts when a crowd comes (core.serving.renderer)."""

import gc
import os
import signal
import sys

import django

NICENESS = 5  # Moves come first.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    django.setup(set_prefix=False)

    from config import server
    from core.serving import renderer

    server.prepare_to_render()
    gc.freeze()
    gc.set_threshold(10_000)
    if sys.platform != "win32":
        os.nice(NICENESS)
    renderer.work_for_parent(sys.stdin.buffer, answers)

"""What this app does when tables and events ask."""

from study import experts
from study.jobs import working
from study.outlooks import keeping
from tables import hooks as table_hooks
from tournaments import hooks as event_hooks


def connect() -> None:
    table_hooks.experts.append(experts.think)
    table_hooks.watchers.append(keeping.watch)
    event_hooks.chances.append(keeping.at_matches)
    working.finished.connect(keeping.take_answer)

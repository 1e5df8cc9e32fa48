"""`python -m tests.services.prepare PLAYERS HANDS SECONDS`: an event that is about to start."""

import sys

import django


def main(players, hands, seconds):
    from django.conf import settings
    from django.core.management import call_command
    from django.test import Client

    from core import clock
    from tests.support.events import enter_all, make_event
    from tests.support.people import make_user
    from tournaments.running.locking import changing

    call_command("migrate", verbosity=0)
    rules = {"hands": hands, "seconds": seconds, "long_seconds": seconds, "table_size": 4}
    event = make_event(rules=rules | {"count_after": []}, break_seconds=0)
    users = [make_user(f"Player {number}", password=None) for number in range(players)]
    enter_all(event, users)
    lines = []
    for user in users:
        client = Client()
        client.force_login(user)
        lines.append(f"{user.pk} {client.session.session_key}\n")
    (settings.DATA_DIR / "sessions").write_text("".join(lines))
    with changing(event.pk) as event:
        event.closes_at = event.starts_at = clock.now()


if __name__ == "__main__":
    django.setup()
    main(*map(int, sys.argv[1:]))

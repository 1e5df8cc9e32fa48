"""Jobs of `benchmarks.load.fill` for the scenes in which a real event is played."""

from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import transaction
from django.db.models import Max

from accounts.models import User
from benchmarks import staging
from benchmarks.load.people import people, sign_in
from core import clock
from tables.models import Move, Table
from tournaments.events import editing
from tournaments.models import Event
from wallet import ledger

PASSWORD = "a benchmark's password"
BREAK_SECONDS = 15
NOTICES = 40


def big_event(players: int, entered: int, hands: int) -> dict[str, Any]:
    """Those who have `entered` are signed in already, and the event is then free."""
    call_command("migrate", verbosity=0)
    rules = {"hands": hands, "elimination_hands": [], "count_after": []}
    price = {"guarantee": 1000_00} if entered else {"buy_in": 10_00, "fee": 1_00}
    with transaction.atomic():
        *users, director = people(players + 1, password=make_password(PASSWORD))
        EmailAddress.objects.bulk_create(
            EmailAddress(user=user, email=user.email, primary=True, verified=True) for user in users
        )
        User.objects.filter(pk=director.pk).update(is_staff=True, is_superuser=True)
        terms = {"format": "elimination", "starts_at": clock.after(7200)}
        draft = editing.create(
            name="Open",
            rules=rules,
            final_rules=rules,
            break_seconds=BREAK_SECONDS,
            **terms | price,
        )
        event = editing.publish(draft.pk)
        staging.put_in(event, users[:entered])
        drafts = [
            editing.create(name=f"Notice {n}.", format="cruise", starts_at=clock.after(7000 - n))
            for n in range(NOTICES)
        ]
    return {
        "event": event.pk,
        "path": event.get_absolute_url(),
        "director": sign_in([director])[0],
        "sessions": sign_in(users[:entered]),
        "emails": [user.email for user in users[entered:]],
        "password": PASSWORD,
        "drafts": [one.pk for one in drafts],
    }


def outcome(event_id: int) -> dict[str, Any]:
    """From what was stored. A break is counted from the end of the round's last table."""
    event = Event.objects.get(pk=event_id)
    due, waits = event.starts_at, []
    for round_id in event.bracket.rounds.values_list("pk", flat=True):
        tables = Table.objects.filter(match__round=round_id)
        hands = Move.objects.filter(table__in=tables, order__startswith="hand")
        first_hands = dict(hands.order_by("-seq").values_list("table", "at"))
        waits.append(round((max(first_hands.values()) - clock.milliseconds(due)) / 1000, 1))
        due = tables.aggregate(at=Max("finished_at"))["at"] + timedelta(seconds=BREAK_SECONDS)
    return {
        "absent": Move.objects.filter(order__startswith="hand ").count(),
        "timed_out": Move.objects.filter(order__endswith=" timeout").count(),
        "restarted": Move.objects.filter(order="restart").count(),
        "seconds_to_first_deal": waits[0],
        "seconds_after_breaks": waits[1:],
        "left_in_pool": ledger.balance(ledger.pool_account(event.reference)),
    }

import re
from datetime import date

from accounts.bots import bot_users
from benchmarks import staging
from tests.support.people import make_user
from tournaments.events import terms
from tournaments.running import lifecycle
from tournaments.running.locking import changing

ODD_NAMES = ["<b>Zoë</b>", "Ｗ" * 40, "שלום עולם", "=1+1"]
BORN = date(1971, 11, 23)


def odd_people():
    return [
        make_user(name, born=BORN, email=f"private{number}@example.com")
        for number, name in enumerate(ODD_NAMES)
    ]


def staged(clock, entrants, steps=0, people=(), **settings):
    """A series of 40 takes these steps: 1 the plan is fixed, 2 the preliminaries are seated,
    3 they end, 4 the draw is held, 5 the wildcard games are seated. `None` plays to the end.
    """
    event = staging.open_event([*people, *bot_users(entrants - len(people))], clock, **settings)
    for _ in range(99 if steps is None else steps):
        if not event.has_ended:
            staging.step(event, clock)
    return event


def seated_in_person(clock, entrants):
    event = staged(clock, entrants, format="cruise", in_person=True)
    terms.entrants(event).update(checked_in=True)
    with changing(event.pk) as event:
        lifecycle.close_registration(event)
        lifecycle.start(event)
    lifecycle.advance(event.pk)
    return event


def text_of(client, path, **query):
    response = client.get(path, query)
    assert response.status_code == 200
    return response.content.decode()


def read(client, event_or_evening, name, **query):
    """The words of one of its pages."""
    slug = getattr(event_or_evening, "event", event_or_evening).slug
    html = text_of(client, f"/events/{slug}/{name}/", **query)
    return " ".join(re.sub(r"<[^>]*>", " ", html[html.index("<main") :]).split())

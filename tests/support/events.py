"""Events for tests. Those that play need the `clock` and `transactional_db` fixtures."""

from accounts.bots import bot_users
from bracket import audit as bracket_audit
from core import clock as site_clock
from tables import audit as tables_audit
from tests.support.people import make_user
from tournaments import audit as events_audit
from tournaments.entries import applicants, entering
from tournaments.events import editing
from tournaments.running import lifecycle, simulation
from wallet import audit as ledger_audit
from wallet import ledger, play_money

# Few hands keep whole events quick.
SHORT = {"hands": 3}


def make_event(**settings):
    """A published event that starts in a day, unless it is a Sit & Go."""
    defaults = {"name": "Friday Night", "format": "cruise", "buy_in": 10_00, "fee": 1_00}
    if not settings.get("sit_and_go"):
        defaults["starts_at"] = site_clock.after(24 * 3600)
    return editing.publish(editing.create(**defaults | {"rules": SHORT} | settings).pk)


def enter_all(event, users):
    return [entering.enter(event.pk, user, despite_clashes=True) for user in users]


def admit(event, user, cashier=None):
    [applicant] = applicants.hold([user])
    entering.admit(event, [entering.Admission(applicant, None)], cashier)


def enter_bots(event, count):
    bots = bot_users(count)
    for bot in bots:
        play_money.grant(bot, event.cost, f"test-stake:{event.pk}:{bot.pk}")
    return enter_all(event, bots)


def go_to(event, clock, moment):
    """Move the clock there and take the steps that are due."""
    clock.now = moment
    lifecycle.advance(event.pk)
    event.refresh_from_db()


def play(event, clock, until=None):
    """Play on to the end, or until `until()` is true. People who are entered never come."""
    simulation.play_until(event, clock, until)
    return event


def played_event(clock, entrants, until=None, **settings):
    event = make_event(**settings)
    enter_bots(event, entrants)
    return play(event, clock, until and (lambda: until(event)))


def funded_users(count, name="Player"):
    """People with the starting balance in their wallets."""
    users = [make_user(f"{name} {number}") for number in range(1, count + 1)]
    for user in users:
        play_money.ensure_starting_balance(user)
    return users


def audit_problems():
    audits = (tables_audit, bracket_audit, events_audit, ledger_audit)
    return [problem for audit in audits for problem in audit.problems()]


def pool_balance(event):
    return ledger.balance(ledger.pool_account(event.reference))


def round_is(number, status):
    """An `until` for `played_event`."""
    return lambda event: event.bracket.rounds.filter(number=number, status=status).exists()

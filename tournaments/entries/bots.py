"""Making up a field with bots. The caller holds the event's lock."""

from accounts.bots import bot_users
from core import entropy
from tournaments.entries import applicants, entering, waitlist
from tournaments.events import terms
from tournaments.models import Event
from wallet import play_money


def fill(event: Event, field: int) -> None:
    wanted = min(field - terms.entered(event).count(), waitlist.free_seats(event))
    if wanted <= 0 or terms.is_for_real_money(event):
        return
    known = set(event.entries.filter(user__kind="bot").values_list("user", flat=True))
    fresh = [bot for bot in bot_users(wanted + len(known)) if bot.pk not in known]
    if event.cost:
        for bot in fresh[:wanted]:
            play_money.grant(bot, event.cost, f"bot-stake:{event.pk}:{bot.pk}")
    admissions = [
        entering.Admission(bot, None, entropy.new_token()) for bot in applicants.of(fresh[:wanted])
    ]
    entering.admit(event, admissions, cashier=None)

"""Orders that end an event early (M6)."""

from django.template.defaultfilters import pluralize

from tournaments.events import editing, terms
from tournaments.models import Event
from tournaments.money import prize_pool
from tournaments.running import chores, endings, previews
from tournaments.running.orders.order import Answers, Order, Target, require
from wallet.money import format_money

Status = Event.Status


def cancel(target: Target) -> Order:
    event = target.event
    require(not event.has_ended, "The event has ended.")
    require(event.status != Status.DRAFT, "Delete the draft instead.")
    count = terms.entered(event).count()
    effect = [
        f"{count:,} {pluralize(count, 'entry,entries')} of {format_money(event.cost)} "
        f"{pluralize(count, 'is,are')} refunded, with every add-on.",
        "Play stops, nobody wins, and everybody is told your reason. This cannot be undone.",
    ]
    if event.dealing.has_desk:
        effect.append("What was paid in cash is owed until the desk hands it back: see Cash owed.")
    if event.sit_and_go and event.status == Status.OPEN:
        effect.append("No new Sit & Go opens in its place.")
    if event.repeats_weekly:
        effect.append("Only this week is cancelled: next week’s event is published as usual.")

    def carry_out(answers: Answers) -> None:
        if event.repeats_weekly:
            editing.open_successor(event)
        endings.cancel(event, answers["reason"], target.by)

    return Order("Cancel and refund", "Cancelled the event", effect, carry_out)


def share(target: Target) -> Order:
    event = target.event
    effect = ["Play stops, and all who are still in share first place. This cannot be undone."]
    endings.check_may_share_pool(event)
    if chores.is_small(event):
        with previews.trial(event) as copy, previews.prize_changes(copy, effect):
            endings.share_pool(copy, "Preview", target.by)
    else:  # A list of names would be too long to read, and out of date with the next hand.
        pool = format_money(prize_pool.pool(event))
        effect.append(
            f"The pool is {pool}. Those still in split the prizes of the places that they take "
            "up. Any lower prizes go to those who went out last."
        )
        effect.append("The control room lists the prizes as they are paid.")

    def carry_out(answers: Answers) -> None:
        endings.share_pool(event, answers["reason"], target.by)

    return Order("Stop and share the pool", "Shared the pool", effect, carry_out)

"""Orders that end an event early (M6)."""

from django.template.defaultfilters import pluralize

from blackjack.wording import counted
from bracket.rounds import progress
from tournaments.events import editing, structure, terms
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
    again = terms.attempts_sold(event) - count
    effect = [
        f"{count:,} {pluralize(count, 'entry,entries')} of {format_money(event.cost)} "
        f"{pluralize(count, 'is,are')} refunded, "
        f"with every add-on{' and extra' * bool(event.extras)}.",
        "Play stops, nobody wins, and everybody is told your reason. This cannot be undone.",
    ]
    if again > 0:
        price = format_money(structure.price(event, 2).total)
        sold = counted(again, "re-entry", "re-entries")
        effect.insert(1, f"So {pluralize(again, 'is,are')} {sold} of {price}, played or not.")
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
    round_ = progress.current_round(event.bracket)
    if round_ and round_.leaders and round_.is_seated:
        effect.append("Everybody who has a score on the open leaderboard counts as still in.")
    if any(place.item for place in prize_pool.paid_places(event)):
        effect.append("Items cannot be split: they go to the larger last stacks, and then by lot.")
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

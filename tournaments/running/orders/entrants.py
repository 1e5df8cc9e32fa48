"""Orders about one entrant: a refund in play, extra tickets, and seating wishes (E3, E7, E8)."""

from django import forms
from django.db.models import Max, Q, Sum

from blackjack.wording import counted
from bracket.models import Entrant, Round
from core.errors import NotAllowedError
from tournaments.entries import attempts, entering, placing
from tournaments.events import structure, terms
from tournaments.models import Entry, Event
from tournaments.money import owing
from tournaments.running import chores, planning
from tournaments.running.orders import moving
from tournaments.running.orders.order import Answers, Order, Target, entered, require
from wallet.money import format_money

MAX_EXTRA_TICKETS = 100
MAX_EXTRA_TICKETS_IN_ALL = 10_000
MAX_KEPT_APART = 8


def refund(target: Target) -> Order:
    event, entry = target.event, entered(target)
    entrant, name = entry.entrant, entry.user.name
    moving.check_seats_are_settled(event)
    require(event.has_begun, "Play has not begun. Remove the entry under Players instead.")
    number = entrant.attempts
    plays_on = number == 1 and entrant.berths.filter(round__number__gt=1).exists()
    is_unplayed = moving.is_waiting(entrant) or attempts.was_missed(entrant)
    require(is_unplayed and not plays_on, f"{name} has no unplayed entry to refund.")
    paid = owing.paid(entry, number if number > 1 else None)
    what = f"Attempt {number}" if number > 1 else "The entry"
    effect = [
        f"{what} is refunded, with whatever was bought for it, and leaves the pool.",
        "Their earlier attempts stand." if number > 1 else f"{name} is taken off the list.",
    ]
    if paid.wallet:
        effect.append(f"{format_money(paid.wallet)} goes back to their wallet.")
    if paid.cash:
        owed = f"{format_money(paid.cash)} is owed{' in cash' * (not paid.card)}"
        effect.append(f"{owed} until the desk hands it back.")
    if paid.total and not event.on_sale:
        effect.append("The prizes have been published, and may be smaller for it.")

    def carry_out(answers: Answers) -> str:
        memo = f"{what} refunded by the director of {event.name}"
        entering.release_last(event, entry, Entry.Status.WITHDRAWN, memo, target.by)
        return f"{what}, {format_money(paid.total)}"

    return Order(f"Refund {name}", "Refunded", effect, carry_out)


def _has_a_draw_to_come(event: Event) -> bool:
    if not event.has_begun:
        stages = [one.stage for one in terms.current_plan(event)]
        return any((one.drawn or one.seats) and one.fill == Round.Fill.DRAW for one in stages)
    coming = Q(status=Round.Status.WAITING, seats__gt=0, fill=Round.Fill.DRAW)
    pending = event.bracket.draws.filter(void_reason="", held_at=None)
    return pending.exists() or event.bracket.rounds.filter(coming).exists()


def tickets(target: Target) -> Order:
    event, entry = target.event, entered(target)
    entrant, name = entry.entrant, entry.user.name
    require(not event.has_ended, "The event has ended.")
    require(not (entrant.disqualified or entrant.withdrawn), f"{name} has left the event.")
    chores.check_done(event, Event.Chore.DRAW)
    held = event.bracket.draws.filter(void_reason="").exclude(held_at=None)
    on_show = held.filter(round__status=Round.Status.NEXT)
    require(not on_show.exists(), "A draw is being held, so its tickets are fixed.")
    require(_has_a_draw_to_come(event), "No draw is still to come.")
    had = entrant.extra_tickets
    effect = [
        f"{name} has {counted(had, 'extra ticket')}.",
        "They count in each draw still to come that this player is in, and are published with it.",
    ]
    count = forms.IntegerField(
        label="Extra tickets in all",
        min_value=had if held.exists() else 0,  # Those that were in a draw cannot be taken back.
        max_value=MAX_EXTRA_TICKETS,
        initial=min(had + 1, MAX_EXTRA_TICKETS),
    )

    def check(answers: Answers) -> None:
        granted = terms.entrants(event).aggregate(sum=Sum("extra_tickets"))["sum"]
        require(
            granted - had + answers["tickets"] <= MAX_EXTRA_TICKETS_IN_ALL,
            f"An event can have {MAX_EXTRA_TICKETS_IN_ALL:,} extra tickets in all.",
        )

    def carry_out(answers: Answers) -> str:
        entrant.extra_tickets = answers["tickets"]
        entrant.save(update_fields=["extra_tickets"])
        return f"From {had} to {entrant.extra_tickets}"

    title, fields = f"Extra tickets for {name}", dict[str, forms.Field](tickets=count)
    return Order(title, "Set extra tickets", effect, carry_out, True, fields, check)


def _group(event: Event, entrant: Entrant) -> list[Entrant]:
    """With them in it."""
    alike = Q(apart=entrant.apart) if entrant.apart else Q(pk=entrant.pk)
    return list(terms.entrants(event).filter(alike).select_related("user").order_by("pk"))


def _named(event: Event, name: str) -> Entrant:
    found = list(terms.entrants(event).filter(user__name__iexact=" ".join(name.split()))[:2])
    if len(found) != 1:
        who = "More than one player" if found else "No player"
        raise NotAllowedError(f"{who} in this event is called “{name}”.")
    return found[0]


def wishes(target: Target) -> Order:
    event, entry = target.event, entered(target)
    entrant, name = entry.entrant, entry.user.name
    moving.check_seats_are_settled(event)
    mates = [one for one in _group(event, entrant) if one != entrant]
    effect = [
        f"{name} is kept apart from {', '.join(one.user.name for one in mates) or 'nobody'}.",
        "The lot follows these wishes where it can. Nobody who is already at a table is moved.",
        "The seating’s public proof shows each wish, but not your reason.",
    ]
    fields: dict[str, forms.Field] = {
        "apart_from": forms.CharField(
            label="Keep apart from",
            max_length=100,
            required=False,
            help_text=f"Another player’s name. A group can have up to {MAX_KEPT_APART}.",
        )
    }
    if mates:
        fields["alone"] = forms.BooleanField(label="Leave their present group", required=False)
    if event.dealing.uses_score_sheets:
        effect.insert(1, f"Their fixed seat: {entrant.fixed_seat or 'none'}.")
        fields["fixed_seat"] = forms.IntegerField(
            label="Fixed seat, for access",
            min_value=1,
            max_value=structure.first_rules(event).table_size,
            required=False,
            initial=entrant.fixed_seat or None,
        )
    if entrant.card_id and moving.is_waiting(entrant):
        effect.append("Whoever this affects draws their seat again, and needs a new slip.")

    def group(answers: Answers) -> set[Entrant]:
        members = {entrant} if answers.get("alone") else {entrant, *mates}
        if answers["apart_from"]:
            other = _named(event, answers["apart_from"])
            require(other != entrant, "Name another player.")
            members |= set(_group(event, other))
        require(len(members) <= MAX_KEPT_APART, f"A group can have up to {MAX_KEPT_APART} players.")
        return members

    def carry_out(answers: Answers) -> str:
        members, seat = group(answers), answers.get("fixed_seat") or 0
        _grant(event, entrant, members, seat)
        return (
            f"Kept apart from {counted(len(members) - 1, 'player')}; fixed seat: {seat or 'none'}"
        )

    title = f"Seating wishes of {name}"
    return Order(title, "Set seating wishes", effect, carry_out, True, fields, group)


def _grant(event: Event, entrant: Entrant, members: set[Entrant], seat: int) -> None:
    everybody, number = Entrant.objects.filter(entry__event=event), 0
    if len(members) > 1:
        number = max(one.apart for one in members if one != entrant)
        number = number or 1 + everybody.aggregate(last=Max("apart"))["last"]
    changed = {one.pk for one in members if one.apart != number}
    everybody.filter(pk__in=changed).update(apart=number)
    if seat != entrant.fixed_seat:
        changed.add(entrant.pk)
        everybody.filter(pk=entrant.pk).update(fixed_seat=seat)
    for pk in sorted(changed, key=lambda pk: pk == entrant.pk):
        _draw_again(event, everybody.get(pk=pk))
    planning.follow_sales(event)


def _draw_again(event: Event, entrant: Entrant) -> None:
    if not (entrant.session and moving.is_waiting(entrant)):
        return
    together = entrant.apart and entrant.session.entrants.filter(apart=entrant.apart).count() > 1
    if together and structure.has_heats(event):  # A heat may be a single table.
        placing.unplace(event, entrant)
        placing.place(event, [entrant])
    elif entrant.card_id:
        placing.put_card_back(event, entrant)
        placing.draw_cards(event, Entrant.objects.filter(pk=entrant.pk))

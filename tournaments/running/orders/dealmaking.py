"""The order that records a deal at the final table (E12)."""

from functools import partial
from typing import NamedTuple

from django import forms

from bracket.models import Round
from bracket.rounds import finalists, progress
from tournaments.models import Event
from tournaments.money import add_ons, deals, prize_pool
from tournaments.running import chores, endings
from tournaments.running.orders.order import Answers, Order, Target, require
from wallet.fields import MoneyFormField
from wallet.money import format_money

MOST_CHIPS = 10**12


class _Terms(NamedTuple):
    table: list[finalists.Finalist]
    parties: list[finalists.Finalist]
    total: int  # of the prizes that are still open
    least: int  # the lowest of them, which each is already sure of
    follows_a_deal: bool  # that still stands


def open_final(event: Event) -> Round | None:
    """The last round, while it is played at one table for prizes that are fixed."""
    if event.status != Event.Status.RUNNING or event.is_paying_out or event.on_sale:
        return None
    round_ = progress.current_round(event.bracket)
    if not (round_ and round_.is_final and round_.is_seated) or round_.leaders:
        return None
    return round_ if list(round_.matches.values_list("finished", flat=True)) == [False] else None


def _terms(event: Event, final: Round) -> _Terms:
    table = finalists.at(final.matches.get())
    parties = [one for one in table if one.is_in]
    require(len(parties) > 1, "A deal needs two players who are still in.")
    by_berth = finalists.places(table)
    places = {one.berth.entrant.user_id: by_berth[one.berth.pk] for one in table}
    places |= {one.berth.entrant.user_id: place for place, one in enumerate(parties, start=1)}
    forfeited = {one.berth.entrant.user_id for one in table if not one.may_win}
    contenders = [
        one._replace(place=places.get(one.user) or max(one.place, len(table) + 1))
        for one in prize_pool.contenders(event)
        if one.user not in forfeited
    ]
    due = prize_pool.shared_out(event, contenders, without=add_ons.unused(event))
    amounts = [due.get(one.berth.entrant.user_id, 0) for one in parties]
    require(sum(amounts), "No money is still to be won.")
    stands = deals.stands([one.place for one in contenders], [one.dealt for one in contenders])
    return _Terms(table, parties, sum(amounts), min(amounts), stands)


def _fields(terms: _Terms) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {}
    for berth, _, _, half_chips in terms.parties:
        fields[f"chips_{berth.pk}"] = forms.IntegerField(
            label=f"Chips of {berth.entrant.user}",
            required=False,
            min_value=0,
            max_value=MOST_CHIPS,
            initial=None if half_chips is None else half_chips // 2,
        )
        fields[f"amount_{berth.pk}"] = MoneyFormField(label=f"Amount for {berth.entrant.user}")
    fields["to_play_for"] = MoneyFormField(
        label="Left to play for",
        required=False,
        max_value=terms.total,
        help_text="Optional. With an amount here, play goes on and the winner takes it.",
    )
    return fields


def _split(terms: _Terms, unit: int, answers: Answers, *, by_chips: bool) -> Answers:
    chips = [answers.get(f"chips_{one.berth.pk}") if by_chips else 1 for one in terms.parties]
    require(None not in chips and any(chips), "Enter everybody’s chips first.")
    amounts = deals.split(
        terms.total - (answers.get("to_play_for") or 0),
        [one or 0 for one in chips],
        least=terms.least if by_chips else 0,
        unit=unit if by_chips else 0,
    )
    return dict(zip((f"amount_{one.berth.pk}" for one in terms.parties), amounts, strict=True))


def _unnamed(party: finalists.Finalist) -> str:
    """For the log, which outlives a name. Online, a seat is stored only with the result."""
    berth = party.berth
    return f"seat {berth.seat}" if berth.seat else f"player {berth.entrant.number}"


def deal(target: Target) -> Order:
    event = target.event
    final = open_final(event)
    require(final, "A deal can be made only at the final table, once sales have ended.")
    assert final is not None
    chores.check_done(event, Event.Chore.SEATING, Event.Chore.PLACES)
    terms = _terms(event, final)
    names = ", ".join(one.berth.entrant.user.name for one in terms.parties)
    effect = [
        f"Still in, and all must agree: {names}.",
        f"They share the {format_money(terms.total)} that is still to be won.",
        "With nothing left to play for, play stops and they share first place. "
        "This cannot be undone.",
    ]
    if terms.least:
        sure = format_money(terms.least)
        effect[1] += f" By chips, each first gets the {sure} that they are already sure of."
    if event.dealing.uses_score_sheets:
        effect.insert(1, "If one of them is out already, first enter a count on the table’s sheet.")
    if any(place.item or place.seat_in for place in prize_pool.paid_places(event)):
        effect.append("Items and seats are no part of it. They go by place, then chips, then lot.")
    if event.dealing.runs_by_the_clock and not event.paused_at:
        effect.append("The table plays on meanwhile, unless you pause the event.")

    def amounts(answers: Answers) -> list[int]:
        return [answers[f"amount_{one.berth.pk}"] for one in terms.parties]

    def check(answers: Answers) -> None:
        left = answers["to_play_for"] or 0
        over = sum(amounts(answers)) + left - terms.total
        require(
            not over,
            f"That is {format_money(abs(over))} too {'much' if over > 0 else 'little'}: "
            f"it must add up to {format_money(terms.total)}.",
        )
        require(left < terms.total, "A deal must leave less than everything to play for.")

    def carry_out(answers: Answers) -> str:
        if not terms.follows_a_deal:
            event.entries.exclude(dealt=None).update(dealt=None)
        for one, amount in zip(terms.parties, amounts(answers), strict=True):
            event.entries.filter(entrant=one.berth.entrant_id).update(dealt=amount)
        event.to_play_for = answers["to_play_for"] or 0
        shares = zip(map(format_money, amounts(answers)), terms.parties, strict=True)
        agreed = ", ".join(f"{amount} to {_unnamed(one)}" for amount, one in shares)
        if event.to_play_for:
            return f"{agreed}, and {format_money(event.to_play_for)} to play for"
        chips = {one.berth.pk: answers[f"chips_{one.berth.pk}"] for one in terms.parties}
        finalists.note_the_stop(terms.table, chips)
        endings.stop_play(event, answers["reason"], target.by)
        return agreed

    split = partial(_split, terms, event.round_prizes_to)
    return Order(
        *("Record a deal", "Recorded a deal", effect, carry_out, True),
        fields=_fields(terms),
        check=check,
        fills={
            "Split equally": partial(split, by_chips=False),
            "Split by chips": partial(split, by_chips=True),
        },
    )

"""The order that records a deal at the final table (E12)."""

from functools import partial
from typing import NamedTuple

from django import forms

from blackjack.table.state import Exit
from bracket.models import Berth, Round
from bracket.rounds import progress, standings
from tables import loading
from tournaments.models import Entry, Event
from tournaments.money import add_ons, deals, prize_pool
from tournaments.running import chores, endings
from tournaments.running.orders.order import Answers, Order, Target, require
from wallet.fields import MoneyFormField
from wallet.money import format_money

MOST_CHIPS = 10**12


class _Terms(NamedTuple):
    parties: list[Entry]
    total: int  # of the prizes that are still open
    least: int  # the lowest of them, which each is already sure of


def open_final(event: Event) -> Round | None:
    """The last round, while it is played at one table for prizes that are fixed."""
    if event.status != Event.Status.RUNNING or event.is_paying_out or event.on_sale:
        return None
    round_ = progress.current_round(event.bracket)
    if not (round_ and round_.is_final and round_.is_seated) or round_.leaders:
        return None
    return round_ if list(round_.matches.values_list("finished", flat=True)) == [False] else None


def _terms(event: Event, final: Round) -> _Terms:
    berths = list(final.berths.select_related("entrant__entry__user").order_by("seat", "pk"))
    at_the_table = {pk: out for rows in standings.read_abandoned(final) for pk, out, _ in rows}
    outs = {one.entrant.entry: at_the_table.get(one.pk, one.out) for one in berths}
    parties = [
        entry
        for entry, out in outs.items()
        if not (out or entry.entrant.withdrawn or entry.entrant.disqualified)
    ]
    require(len(parties) > 1, "A deal needs two players who are still in.")
    forfeited = {entry.user_id for entry, out in outs.items() if _cannot_win(entry, out)}
    ranks = {entry.user_id: rank for rank, entry in enumerate(parties, start=1)}
    contenders = [
        one._replace(place=ranks.get(one.user) or max(one.place, len(parties) + 1))
        for one in prize_pool.contenders(event)
        if one.user not in forfeited
    ]
    due = prize_pool.shared_out(event, contenders, without=add_ons.unused(event))
    amounts = [due.get(entry.user_id, 0) for entry in parties]
    require(sum(amounts), "No money is still to be won.")
    return _Terms(parties, sum(amounts), min(amounts))


def _cannot_win(entry: Entry, out: str) -> bool:
    """As `standings` will find: they were disqualified, or never played a hand."""
    if out == Exit.DISQUALIFIED or entry.entrant.disqualified:
        return True
    return out == Exit.NO_SHOW and not entry.entrant.berths.filter(came=True).exists()


def _stacks(final: Round) -> dict[int, int]:
    """By entrant id, in whole chips: at the last count, or as the table now stands."""
    berths = list(Berth.objects.filter(round=final).select_related("entrant", "match"))
    if table_id := berths[0].match.table_id:
        [(live, seats)] = loading.several([table_id]).values()
        entrant_at = {seat.number: seat.entrant for seat in seats}
        chips = {entrant_at[one.seat]: one.chips for one in live.table.main.players}
        return {one.entrant_id: chips.get(one.entrant.number, 0) // 2 for one in berths}
    return {one.entrant_id: one.half_chips // 2 for one in berths if one.half_chips is not None}


def _fields(terms: _Terms, stacks: dict[int, int]) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {}
    for entry in terms.parties:
        fields[f"chips_{entry.pk}"] = forms.IntegerField(
            label=f"Chips of {entry.user}",
            required=False,
            min_value=0,
            max_value=MOST_CHIPS,
            initial=stacks.get(entry.entrant_id),
        )
        fields[f"amount_{entry.pk}"] = MoneyFormField(label=f"Amount for {entry.user}")
    fields["to_play_for"] = MoneyFormField(
        label="Left to play for",
        required=False,
        max_value=terms.total,
        help_text="Optional. With an amount here, play goes on and the winner takes it.",
    )
    return fields


def _split(terms: _Terms, unit: int, answers: Answers, *, by_chips: bool) -> Answers:
    chips = [answers.get(f"chips_{entry.pk}") if by_chips else 1 for entry in terms.parties]
    require(None not in chips and any(chips), "Enter everybody’s chips first.")
    amounts = deals.split(
        terms.total - (answers.get("to_play_for") or 0),
        [one or 0 for one in chips],
        least=terms.least if by_chips else 0,
        unit=unit if by_chips else 0,
    )
    return {f"amount_{entry.pk}": one for entry, one in zip(terms.parties, amounts, strict=True)}


def deal(target: Target) -> Order:
    event = target.event
    final = open_final(event)
    require(final, "A deal can be made only at the final table, once sales have ended.")
    assert final is not None
    chores.check_done(event, Event.Chore.SEATING, Event.Chore.PLACES)
    terms = _terms(event, final)
    effect = [
        f"Still in, and all must agree: {', '.join(one.user.name for one in terms.parties)}.",
        f"They share the {format_money(terms.total)} that is still to be won. By chips, each first "
        f"gets the {format_money(terms.least)} that they are sure of, and the rest goes by stack.",
        "With nothing left to play for, play stops and they share first place. "
        "This cannot be undone.",
    ]
    if any(place.item or place.seat_in for place in prize_pool.paid_places(event)):
        effect.append("Items and seats are no part of it. They go by place, then by stack.")
    if event.dealing.runs_by_the_clock and not event.paused_at:
        effect.append("The table plays on meanwhile, unless you pause the event.")

    def amounts(answers: Answers) -> list[int]:
        return [answers[f"amount_{entry.pk}"] for entry in terms.parties]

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
        if not prize_pool.deal(event):  # One that a correction has made void.
            event.entries.exclude(dealt=None).update(dealt=None)
        for entry, amount in zip(terms.parties, amounts(answers), strict=True):
            event.entries.filter(pk=entry.pk).update(dealt=amount)
        event.to_play_for = answers["to_play_for"] or 0
        agreed = ", ".join(map(format_money, amounts(answers)))
        if event.to_play_for:
            return f"{agreed}, and {format_money(event.to_play_for)} to play for"
        _note_last_stacks(final, terms, answers)
        endings.stop_play(event, answers["reason"], target.by)
        return agreed

    split = partial(_split, terms, event.round_prizes_to)
    return Order(
        *("Record a deal", "Recorded a deal", effect, carry_out, True),
        fields=_fields(terms, _stacks(final)),
        check=check,
        fills={
            "Split equally": partial(split, by_chips=False),
            "Split by chips": partial(split, by_chips=True),
        },
    )


def _note_last_stacks(final: Round, terms: _Terms, answers: Answers) -> None:
    """Whoever has agreed a deal has come, though no hand was counted. Stacks decide items."""
    for entry in terms.parties:
        berth, chips = final.berths.filter(entrant=entry.entrant_id), answers[f"chips_{entry.pk}"]
        berth.update(came=True, **({} if chips is None else {"half_chips": 2 * chips}))

"""How an event is sold, ranked and paid, in words. `rule_text` has the rules of its tables."""

from collections.abc import Sequence

from django.utils.text import get_text_list

from blackjack.wording import counted
from bracket.planning import plans
from bracket.planning.plans import RoundPlan
from tournaments.events import structure, terms
from tournaments.models import Event
from wallet.money import format_money, is_play_money

Said = dict[str, str]  # text by heading

RECIPIENTS = {
    "pool": "the prize pool",
    "house": "the house",
    "dealers": "the dealers",
    "charity": "charity",
}
_KEPT_FOR = {"first_attempts": "first attempts", "reentries": "re-entries"}
_TICKETS = {
    plans.BY_PLACE: (
        "Of those with no further seat, the last place at the largest table of the round before "
        "holds one ticket, and each place above it one more."
    ),
    plans.BY_PERSON: (
        "Everybody who played out the round before and has no further seat holds one ticket."
    ),
    plans.BY_ATTEMPT: (
        "Everybody who played out the round before and has no further seat holds one ticket for "
        "each attempt that they bought."
    ),
}


def provisional(event: Event, field: int) -> str:
    """What to say beside a plan or prizes that the real numbers may yet change (E4)."""
    is_sold = structure.is_sold(event)
    is_open = terms.is_provisional(event) and not terms.field_is_settled(event)
    if not (is_open and (is_sold or event.expected_entries)):
        return ""
    entries = f"{field:,} {'entries' if event.reentry else 'players'}"
    expected = ", as expected" if field == event.expected_entries else ""
    when = "sales end" if is_sold else "play starts"
    return f"Provisional: for {entries}{expected}. It is fixed from the real number when {when}."


def sessions(event: Event, plan: Sequence[RoundPlan]) -> Said:
    """Empty for an event in which everybody enters once and sits down at once."""
    said: Said = {}
    if fixed := structure.fixed_sessions(event):
        kept = "".join(
            f" Session {number} is kept for {_KEPT_FOR[one.kept_for]}."
            for number, one in enumerate(fixed, start=1)
            if one.kept_for in _KEPT_FOR
        )
        said["Sessions"] = (
            f"The first round has {counted(len(fixed), 'session')}, each at its own time.{kept} "
            "You may pick or change yours while it has room and neither is seated. "
            "If you miss it, the director may move you to a later one or refund you."
        )
    elif structure.has_heats(event):
        joining = " You join one as you check in." * event.dealing.has_desk
        said["Heats"] = (
            "The first round is played in sessions that start as they fill: each as soon as a "
            f"table is full and free.{joining} The director may start one short. Once sales "
            "end, the last ones do not wait to fill."
        )
    if event.tables_at_once and any(len(one.sessions) > 1 for one in plan):
        said["Tables"] = (
            f"No more than {counted(event.tables_at_once, 'table')} can play at once, so the "
            "sessions of a round take turns."
        )
    if event.reentry:
        said["Re-entry"] = _reentry(event, plan[0])
    if structure.is_sold(event):
        said["Cut-off"] = _cut_off(event)
    if event.seat_choice and event.dealing.has_desk:
        order = "best score first" if event.seat_choice == "score" else "as they arrive"
        said["Seats"] = f"After the first round, players choose their seats, {order}."
    return said


def _reentry(event: Event, first: RoundPlan) -> str:
    assert event.reentry is not None
    price, limit = structure.price(event, 2), event.reentry.get("attempts")
    parts = [(price.buy_in, "pool"), (price.fee, event.fee_to)]
    goes = " and ".join(f"{format_money(part)} to {RECIPIENTS[to]}" for part, to in parts if part)
    most = f"up to {counted(limit, 'attempt')} in all" if limit else "as often as you like"
    who = (
        "Your best score counts, and a leader may play again."
        if first.stage.leaders
        else "Somebody who has won a seat in a later round cannot play again."
    )
    return (
        f"Once an attempt is decided, you may play the first round again, {most}, while sales go "
        f"on and there is room. {f'Each costs {goes}' if goes else 'It is free'}. {who} "
        "When seats are short, first attempts go first, and a re-entry that gives way is refunded."
    )


def _cut_off(event: Event) -> str:
    if event.sales_minutes is not None:
        when = f"{counted(event.sales_minutes, 'minute')} after the start, or "
    else:
        when = "as the last session is seated, or " * bool(structure.fixed_sessions(event))
    late = "" if event.closes_at else " Until then, late arrivals may enter while there is room."
    return (
        f"Sales end {when}when the director says.{late} Attempts that were sold are still played, "
        "or refunded if no session can hold them. Any later rounds and the prizes are then fixed, "
        "from the real numbers."
    )


def money(event: Event, plan: Sequence[RoundPlan]) -> Said:
    said = {"Entry": f"For players of {event.min_age} or older. {_price(event)}"}
    if extras := structure.extras(event):
        each = "attempt, and once for each later round" if event.reentry else "round"
        said["Extras"] = f"Each is sold once for each {each}. " + " ".join(map(_extra, extras))
    if pool := _pool(event):
        said["Pool"] = pool
    said |= _wildcards(event, plan)
    said["Places"] = _places(event, plan)
    if event.top_score_item:
        said["Top score"] = (
            f"The best final stack of the first round wins “{event.top_score_item}”. "
            "A lot decides between equals."
        )
    said["Forfeits"] = _forfeits(event, plan)
    bought = "buy-in, fee, add-on and extra" if event.extras else "buy-in, fee and add-on"
    said["Cancelling"] = (
        f"Every {bought} is refunded. Once a round has ended, the director may instead share the "
        "pool, with all who are still in sharing first place."
    )
    return said


def _price(event: Event) -> str:
    if not event.cost:
        return "The first attempt is free." if event.reentry else "It is free."
    unit = " in play money" * is_play_money()
    fee = f", and the fee of {format_money(event.fee)} to {RECIPIENTS[event.fee_to]}"
    refund = (
        "Withdrawing an attempt refunds it, until its session is seated or sales end."
        if structure.is_sold(event)
        else "Withdrawing before registration closes refunds it all."
    )
    return (
        f"The buy-in of {format_money(event.buy_in)}{unit} goes to the prize pool"
        f"{fee * bool(event.fee)}. {refund}"
    )


def gives(chips: int, power_chips: int) -> str:
    """What an extra adds at the table. Empty if only the dealer knows what it does."""
    parts = [(chips, "chip"), (power_chips, "Power Chip")]
    return " and ".join(counted(count, thing) for count, thing in parts if count)


def _extra(extra: structure.Extra) -> str:
    adds = gives(extra.chips, extra.power_chips)
    price = f"costs {format_money(extra.price)}, which goes to {RECIPIENTS[extra.to]}"
    swap = " A Power Chip swaps one of your cards for the next in the shoe."
    return (
        f"“{extra.name}” {f'adds {adds} and ' * bool(adds)}{price if extra.price else 'is free'}."
        f"{swap * bool(extra.power_chips)}"
    )


def _pool(event: Event) -> str:
    if not (event.added or event.prizes or event.reentry):
        return ""
    said = []
    if event.added:
        said.append(f"The house adds {format_money(event.added)}.")
    field = terms.advertised_field(event)
    paid = terms.paid_places(event, field)
    has_shares = any(one.share for one in paid)
    if event.guarantee and has_shares:
        said.append(f"The house makes the pool up to {format_money(event.guarantee)}.")
    if any(one.amount for one in paid):
        said.append("Fixed amounts come out of the pool first, and the house makes up any lack.")
        said += ["The shares divide the rest."] * has_shares
    sources = [event.buy_in, structure.price(event, 2).buy_in, event.added]
    sources += [one.price for one in structure.extras(event) if one.to == "pool"]
    if any(sources) and not has_shares:
        said.append(f"What the prizes leave in the pool goes to {RECIPIENTS[event.fee_to]}.")
    return " ".join(said)


def _wildcards(event: Event, plan: Sequence[RoundPlan]) -> Said:
    filled = [one for one in plan[1:] if one.stage.drawn or one.stage.seats]
    drawn = [one for one in filled if one.stage.fill == plans.DRAW]
    said: Said = {}
    if kinds := list(dict.fromkeys(one.stage.tickets for one in drawn)):
        texts = []
        for kind in kinds:
            titles = get_text_list([one.title for one in drawn if one.stage.tickets == kind], "and")
            texts.append(f"For the {titles}: " * (len(kinds) > 1) + _TICKETS[kind])
        granted = " Staff may grant extra tickets, which are published before the draw."
        granted *= structure.stretches(event)
        said["Second Chance"] = f"{' '.join(texts)}{granted} Every ticket is equally likely."
    if any(one.stage.seats for one in filled if one.stage.fill == plans.BEST):
        said["Wildcard seats"] = (
            "Where the best stacks fill a round, each table’s next-placed player goes before any "
            "table’s one after, and then the larger final stack. A lot decides between equals."
        )
    return said


def _places(event: Event, plan: Sequence[RoundPlan]) -> str:
    boards = [bool(one.stage.leaders) for one in plan]
    within = "by place at that table" + ", or on a leaderboard by score" * any(boards)
    order = f"By the last round reached, then {'by score' if all(boards) else within}."
    if not terms.has_things_to_win(event):
        return f"{order} Those who share a place split the prizes of the places that they cover."
    elsewhere = (
        "It goes"
        if boards[-1]
        else "At the last table, a tie for different ones is played off. Elsewhere it goes"
    )
    return (
        f"{order} Those who share a place split any money of the places that they cover. An item "
        f"or a seat cannot be split. {elsewhere} to the larger final stack, and then by lot."
    )


def _forfeits(event: Event, plan: Sequence[RoundPlan]) -> str:
    boards = [bool(one.stage.leaders) for one in plan]
    moves_up = "cannot go on, and the next-placed player moves up"
    loses = "has no score from that table" if all(boards) else moves_up
    if any(boards) and not all(boards):
        loses += ". On a leaderboard, they have no score from that table"
    again = " Unless disqualified, they may still re-enter." * bool(event.reentry)
    return (
        f"A player who does not come, stays away or is disqualified {loses}.{again} "
        "One who is disqualified, or never plays a hand, ranks last and wins nothing."
    )

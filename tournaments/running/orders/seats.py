"""Orders about who plays a seat, and the seats that a table's players chose (E8)."""

from django import forms
from django.db.models import F

from bracket.models import Berth, Entrant
from bracket.rounds import by_hand, results
from core import clock
from core.errors import NotAllowedError
from tournaments.entries import placing
from tournaments.models import Entry, Event
from tournaments.money import add_ons
from tournaments.running import chores, planning
from tournaments.running.orders import moving
from tournaments.running.orders.order import Answers, Order, Target, entered, require

MOST_SUBSTITUTES = 300
MAX_STAND_IN_LENGTH = 60
STAND_IN, THEMSELVES = "stand-in", "themselves"


def substitute(target: Target) -> Order:
    event, entry = target.event, entered(target)
    moving.check_seats_are_settled(event)
    name, berth = entry.user.name, by_hand.open_berth(entry.entrant)
    if berth is None:
        raise NotAllowedError(f"{name} has no seat at a table that is still to be dealt.")
    others = {str(one.pk): one for one in _substitutes(berth)}
    choices = [(key, one.user.name) for key, one in others.items()]
    effect = [f"{name} has {moving.seat_of(berth)}."]
    if others:
        effect += [_what_an_entrant_takes(berth, name), moving.MARKED]
    fields: dict[str, forms.Field] = {}
    if event.dealing.uses_score_sheets and not berth.out:
        effect.append(f"A stand-in only plays the cards: the result and any prize are {name}’s.")
        choices.insert(0, (STAND_IN, "A stand-in, named below"))
        fields["stand_in"] = forms.CharField(
            label="Stand-in’s name",
            max_length=MAX_STAND_IN_LENGTH,
            required=False,
            help_text="It is shown in public.",
        )
    if berth.stand_in:
        effect.append(f"{berth.stand_in} stands in for them now.")
        choices.insert(0, (THEMSELVES, f"{name}, with no stand-in"))
    require(choices, f"Nobody is free to take {name}’s seat.")
    player = forms.ChoiceField(
        label="Who plays the seat",
        choices=[("", "Choose…"), *choices],
        error_messages={"invalid_choice": "That player is no longer free. Choose again."},
    )

    def check(answers: Answers) -> None:
        if (answers["player"] == STAND_IN) != bool(answers.get("stand_in")):
            raise NotAllowedError("Choose “A stand-in” and give their name, or do neither.")

    def carry_out(answers: Answers) -> str:
        if other := others.get(answers["player"]):
            _hand_over(event, berth, other)
            return f"Entrant {other.number} takes {moving.seat_of(berth)}"
        by_hand.name_stand_in(berth, " ".join(answers.get("stand_in", "").split()))
        return f"{'A' if berth.stand_in else 'No'} stand-in plays {moving.seat_of(berth)}"

    fields = {"player": player} | fields
    return Order(f"Substitute for {name}", "Substituted", effect, carry_out, True, fields, check)


def _substitutes(berth: Berth) -> list[Entrant]:
    """The best placed first."""
    entrants = by_hand.substitutes(berth).filter(
        entry__status=Entry.Status.ENTERED, user__is_active=True
    )
    allowed = entrants.exclude(user__excluded_until__gt=clock.now()).select_related("user")
    in_order = allowed.order_by(F("entry__place").asc(nulls_first=True), "number")
    return list(in_order[:MOST_SUBSTITUTES])


def _what_an_entrant_takes(berth: Berth, name: str) -> str:
    takes = "Another entrant takes the seat as their own, with whatever it wins."
    if berth.entrant.disqualified:
        return takes
    if berth.round.number == 1:
        return f"{takes} You can then give {name} another seat, or a refund."
    return f"{takes} {name} is then out, and is placed by the rounds that they played."


def _hand_over(event: Event, berth: Berth, entrant: Entrant) -> None:
    if berth.round.number == 1:
        placing.unplace(event, entrant)
    moving.check_in(event, entrant)
    by_hand.substitute(berth, entrant, add_ons.purchases(event, berth.round, [entrant.pk]))
    planning.follow_sales(event)
    chores.add(event, Event.Chore.PLACES)


def record_choices(target: Target) -> Order:
    event, match = target.event, target.match
    require(event.seat_choice, "In this event, seats are drawn and not chosen.")
    moving.check_seats_are_settled(event)
    if match is None or not by_hand.is_open(match):
        raise NotAllowedError("Seats are chosen only at a table that is still to be dealt.")
    require(match.round.number > 1, "The first round’s seats are drawn.")
    berths = results.berths_of(match)
    # Named, so that of two people who record one table the second is asked again.
    now = ", ".join(f"{one.seat} {one.entrant.user.name}" for one in berths)
    by_score = event.seat_choice == Event.SeatChoice.SCORE
    scores = dict(match.berths.values_list("pk", "came_from__half_chips")) if by_score else {}
    berths.sort(key=lambda one: -(scores.get(one.pk) or 0))
    turns = "in the order below, best score first" if by_score else "as they arrive"
    effect = [f"Players choose {turns}.", f"The seats are now: {now}."]
    size = match.table_rules.table_size
    fields: dict[str, forms.Field] = {
        f"seat_{one.pk}": forms.IntegerField(
            label=one.entrant.user.name,
            min_value=1,
            max_value=size,
            initial=one.seat if one.moved in (Berth.Moved.CHOICE, Berth.Moved.ACCESS) else None,
            help_text=f"Has seat {fixed} for access." if (fixed := one.entrant.fixed_seat) else "",
        )
        for one in berths
    }

    def check(answers: Answers) -> None:
        seats = [answers[key] for key in fields]
        if twice := [seat for seat in seats if seats.count(seat) > 1]:
            raise NotAllowedError(f"Seat {twice[0]} is given to more than one player.")

    def carry_out(answers: Answers) -> str:
        by_hand.record_choices(match, berths, {one.pk: answers[f"seat_{one.pk}"] for one in berths})
        return "In the order listed: " + ", ".join(str(one.seat) for one in berths)

    title = f"Record the seats at {match.name}"
    return Order(title, "Recorded chosen seats", effect, carry_out, False, fields, check)

"""An event's settings in words, for its rules page and its printed rules sheet."""

from typing import Any

from django.utils.text import get_text_list

from blackjack.rules import LimitsFrom, Rules
from blackjack.wording import counted
from bracket.planning.plans import RoundPlan
from tournaments.events import event_text, terms
from tournaments.events.event_text import Said
from tournaments.models import Event
from tournaments.money import prize_pool
from wallet.money import format_money, to_minor


def sheet(event: Event) -> dict[str, Any]:
    """The first round's rules in full, then what is different in each later round."""
    plan = terms.current_plan(event)
    first, field = _of_round(event, plan[0]), terms.advertised_field(event)
    has_own_prizes = event.prizes or event.top_score_item or event.expected_entries
    later = []
    for planned in plan[1:]:
        own = _of_round(event, planned)
        changes = {name: text for name, text in own.items() if first.get(name) != text}
        changes |= {name: "Not used in this round." for name in first if name not in own}
        if changes:
            later.append((planned.title, changes))
    return {
        "event": event,
        "plan": plan,
        "rules": first,
        "later": later,
        "provisional": event_text.provisional(event, field),
        "sessions": event_text.sessions(event, plan),
        "money": event_text.money(event, plan),
        "prizes": prize_pool.prize_table(event, field) if has_own_prizes else [],
    }


def _of_round(event: Event, planned: RoundPlan) -> Said:
    rules, leaders = planned.rules, planned.stage.leaders
    said = describe(rules, online=not event.dealing.uses_score_sheets)
    if leaders:
        said["Table"] = (
            f"{_start(rules)} Every hand is played while anybody can bet, nobody is removed for "
            "being lowest, and your final stack is your score."
        )
        said["Ties"] = (
            "Equal scores share the better place."
            if planned.is_final
            else "Only a tie across the leaderboard’s cut is played off, after the last session "
            "and at a table of its own. If that does not settle it, a lot does."
        )
        said.pop("Elimination hands", None)
        said.pop("Knockout Card", None)
    elif planned.is_final and terms.has_things_to_win(event):
        said["Ties"] = _ties(rules, "wins, or who gets which item or seat,")
    if event.reentry and "Add-on" in said:
        said["Add-on"] += " A re-entry may buy it again."
    return said


def describe(rules: Rules, *, online: bool) -> Said:
    said: Said = {}
    for part in (_table, _hand, _hidden, _leaving):
        part(rules, said)
    if online:
        _online(rules, said)
    elif rules.minutes:
        said["Timer"] = (
            f"The big screen counts down {counted(rules.minutes, 'minute')}. "
            "It ends no table by itself: the director says when play stops."
        )
    return said


def _hands(numbers: tuple[int, ...], before: int) -> str:
    """Such as "hands 8, 16 and 25"; empty if none of them is played."""
    played = [str(number) for number in numbers if number < before]
    return f"hand{'s' * (len(played) > 1)} {get_text_list(list(played), 'and')}" if played else ""


def _times(count: int) -> str:
    return {1: "Once", 2: "Twice"}.get(count, f"{count} times")


def _start(rules: Rules) -> str:
    return (
        f"Up to {rules.table_size} players start with {counted(rules.chips, 'chip')} each and play "
        f"{counted(rules.hands, 'hand')}."
    )


def _later_limits(rules: Rules) -> list[LimitsFrom]:
    return [one for one in rules.limits_from if 1 < one.hand <= rules.hands]


def _table(rules: Rules, said: Said) -> None:
    said["Table"] = f"{_start(rules)} The largest stacks at the end take the top places."
    opening = rules.on_hand(1)
    later = "".join(
        f" From hand {one.hand}, {one.min_bet:,} to {one.max_bet:,}."
        for one in _later_limits(rules)
    )
    said["Bets"] = (
        f"From {opening.min_bet:,} to {opening.max_bet:,}, in steps of {rules.bet_step:,}.{later} "
        "Players bet in turn from the button, and may not skip a hand or change a bet."
    )
    start = "a seat drawn by lot" if rules.first_button == "drawn" else "seat 1"
    play = "the button" if rules.play_from == "button" else "seat 1"
    said["Button"] = f"It starts at {start} and moves one seat each hand. Play begins at {play}."
    shuffle = (
        "for every hand"
        if rules.shuffle == "every_hand"
        else "after the hand in which the cut card shows"
    )
    said["Shoe"] = f"{counted(rules.decks, 'deck')}, shuffled {shuffle}."
    if rules.add_on_chips:
        fee = format_money(to_minor(rules.add_on_fee))
        said["Add-on"] = (
            f"Once before the round, you may buy {counted(rules.add_on_chips, 'extra chip')} "
            f"for {fee}. "
            "The fee goes to the dealers, not to the prize pool."
        )


def _hand(rules: Rules, said: Said) -> None:
    soft = "hits" if rules.hit_soft_17 else "stands on"
    said["Dealer"] = (
        f"Checks for blackjack under an ace or a ten, draws to 17, and {soft} soft 17. "
        f"Blackjack pays {rules.blackjack_pays}."
    )
    least = "the minimum bet" if rules.limits_from else f"{rules.min_bet:,}"
    amount = (
        f"any amount from {least} up to your bet, in steps of {rules.double_step:,}"
        if rules.double_for_less
        else "your whole bet"
    )
    on_21 = " You may double a two-card 21, a blackjack too." if rules.double_21 else ""
    said["Double"] = f"On any two cards, after a split too, for {amount}.{on_21}"
    said["Split"] = (
        "Two cards of equal value, up to four hands. Split aces get one card each, "
        "and 21 after a split is not a blackjack."
    )
    if rules.insurance:
        said["Insurance"] = "Under an ace, for any amount up to half your bet. It pays 2:1."
    if rules.surrender:
        said["Surrender"] = "As your first decision, give up the hand for half your bet."


def _hidden(rules: Rules, said: Said) -> None:
    face_down = {
        "always": ["every double"],
        "unbustable": ["a double that cannot bust"],
        "never": [],
    }[rules.face_down_doubles] + ["split aces"] * rules.face_down_split_aces
    if face_down:
        said["Face-down cards"] = (
            f"The card for {' and for '.join(face_down)} is dealt face down. "
            "Nobody sees it until the dealer has played."
        )
    if rules.player_hole_card:
        said["Hole card"] = "Only you see your second card, until you split, bust or reach 21."
    if rules.secret_bets:
        said["Secret Bet"] = (
            f"{_times(rules.secret_bets)} at a table, you may hide your bet. Until the hand is "
            "settled, nobody sees its size, your insurance, the size of your double, or whether "
            "you stood or surrendered."
        )
    if rules.power_chips:
        said["Power Chip"] = (
            f"{_times(rules.power_chips)} at a table, you may swap one of your cards for the next "
            "in the shoe; or see your double card first, and keep it or take the next."
        )


def _leaving(rules: Rules, said: Said) -> None:
    least = "the next minimum bet" if rules.limits_from else counted(rules.min_bet, "chip")
    said["Going broke"] = f"With under {least} after a hand, you are out."
    if hands := _hands(rules.elimination_hands, rules.hands):
        said["Elimination hands"] = (
            f"After {hands} the lowest stack is out, unless somebody went broke on that hand."
        )
    if rules.knockout_cards:
        said["Knockout Card"] = (
            f"The first shoe holds {rules.knockout_cards}. After the hand in which one comes up, "
            "the lowest stack is out, unless as many players have left as cards have come up."
        )
    if hands := _hands(rules.count_after, rules.hands):
        said["Counts"] = f"Every stack is counted and posted after {hands}."
    if rules.late_penalty:
        said["Coming late"] = (
            f"Until you come, each missed hand costs {counted(rules.late_penalty, 'chip')}. "
            "After the fifth you are out."
        )
    said["Ties"] = _ties(rules, "goes on, goes out or wins")


def _ties(rules: Rules, decides: str) -> str:
    fresh = "20 minimum bets" if rules.limits_from else f"{20 * rules.min_bet:,} chips"
    how = (
        f"with {fresh} each. If still tied, they start again"
        if rules.tiebreak == "playoff"
        else "from their tied stack. If still tied, they go on one hand at a time"
    )
    return (
        f"A tie that decides who {decides} is played off. The tied players play "
        f"as many hands as there are of them, {how}. Other ties share the better place."
    )


def _online(rules: Rules, said: Said) -> None:
    unit = (
        "each decision"
        if rules.clock_per == "decision"
        else "a bet, and as many for playing a hand"
    )
    longer = _hands(rules.long_hands, rules.hands + 1)
    long = f" It is {rules.long_seconds} in tie-breaks{f' and on {longer}' * bool(longer)}."
    said["Clock"] = (
        f"{counted(rules.seconds, 'second')} for {unit}."
        f"{long * (rules.long_seconds != rules.seconds)} "
        "When it runs out, you bet the minimum, decline insurance or stand."
    )
    said["Being away"] = (
        "While you are disconnected or sitting out, the table bets the minimum and stands for you. "
        "After five hands in a row, you are out."
    )


def in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict) and value.keys() == set(LimitsFrom._fields):
        return "{min_bet}-{max_bet} from hand {hand}".format_map(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(in_words, value)) or "none"
    return str(value).replace("_", " ")

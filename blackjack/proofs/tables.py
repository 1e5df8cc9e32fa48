"""Checking a table: its seats, its button, every card, and the play that gave the places."""

from collections.abc import Iterator

from blackjack import lots
from blackjack.commands import StartHand
from blackjack.proofs.fields import Fields, ProofError, listed, numbers
from blackjack.proofs.findings import Finding, judged, seed_and_key
from blackjack.rules import FIRST_SETTINGS, MAX_SEATS, Rules, RulesError, rules_from
from blackjack.scripts.playing import opening_table, play_script
from blackjack.scripts.reading import MAX_LIST_LENGTH, Script, ScriptError, read_script
from blackjack.shoe import ShuffledShoe, first_shoe

MAX_CARDS = MAX_MOVES = 200_000
_MAX_CARDS_TEXT = 3_000


def findings(proof: Fields) -> Iterator[Finding]:
    sitters = [lots.Sitter(one.whole("id"), one.text("value")) for one in proof.players(MAX_SEATS)]
    if not sitters:
        raise ProofError("players", "must list somebody")
    seats, places = (numbers(*proof.at(name), MAX_SEATS) for name in ("seats", "places"))
    script = Fields(*proof.at("script"))
    rules, hands, button = _rules(script), _hands(script), script.whole("button")
    key = lots.table_key(proof.digest("seed"), sitters)

    yield from seed_and_key(proof, key)
    cards = [card for hand in hands for card in hand]
    if "given_cards" in proof.data:
        given = tuple(cards[: proof.whole("given_cards", 0, len(cards))])
        yield _given(len(given), sitters, seats)
        count = f"the other {len(cards) - len(given):,} cards come from the key"
    else:
        given, count = (), f"all {len(cards):,} cards of {len(hands):,} hands come from the key"
        drawn = lots.draw_seats(key, sitters)
        problem = "" if drawn == seats else f"the key seats players {drawn}, not {seats}"
        yield judged("seats", problem, f"players {seats}, from seat 1")
        first = lots.draw_button(key, rules, len(sitters))
        problem = "" if first == button else f"it starts on seat {first}, not {button}"
        yield judged("button", problem, f"it starts on seat {button}")
    yield judged("cards", _wrong_card(first_shoe(key, rules, given), hands), count)
    try:
        played = read_script(script.data)
    except ScriptError as error:
        raise ProofError("script", str(error)) from None
    result = f"it gives places {places}"
    if any(played.extra_power_chips):
        result += f", with extra Power Chips {list(played.extra_power_chips)} from seat 1"
    yield judged("play", _wrong_play(played, places, len(seats)), result)


def _given(cards: int, sitters: list[lots.Sitter], seats: list[int]) -> Finding:
    """Given cards go unchecked, so no table of several people may claim any."""
    if sum(bool(one.value) for one in sitters) > 1 or seats != list(range(1, len(sitters) + 1)):
        return Finding("given", False, "only a practice table against bots may have given cards")
    note = f"the seats, the button and the first {cards:,} cards are given, not drawn"
    return Finding("note", True, f"{note}. That is right only if you pressed Try it again")


def _rules(script: Fields) -> Rules:
    """A proof may lack only later settings. `read_script` then reads these very rules too."""
    try:
        return rules_from(dict.fromkeys(FIRST_SETTINGS) | Fields(*script.at("rules")).data)
    except RulesError as error:
        raise ProofError("script.rules", str(error)) from None


def _hands(script: Fields) -> list[list[str]]:
    hands, cards, moves = [], 0, 0
    for hand in script.objects("hands", MAX_LIST_LENGTH):
        hands.append(hand.text("cards", _MAX_CARDS_TEXT).split())
        cards += len(hands[-1])
        moves += sum(1 for _ in listed(*hand.at("moves"), MAX_LIST_LENGTH))
        if cards > MAX_CARDS or moves > MAX_MOVES:
            raise ProofError("script.hands", f"may hold {MAX_CARDS:,} cards and as many moves")
    return hands


def _wrong_card(shoe: ShuffledShoe, hands: list[list[str]]) -> str:
    for index, cards in enumerate(hands):
        shoe = shoe.for_next_hand()
        for position, stated in enumerate(cards, start=1):
            card, shoe = shoe.draw()
            if card != stated:
                return f"card {position} of script.hands[{index}] is {card}, not {stated[:8]!a}"
    return ""


def _wrong_play(script: Script, places: list[int], seats: int) -> str:
    """A script may list spare cards. A proof may not, or a server could burn the ones it liked."""
    table = opening_table(script)
    used: list[int] = []
    try:
        for played in play_script(script):
            if played.refusal:
                return f"the rules refuse a move: {played.refusal.reason}"
            if isinstance(played.command, StartHand):
                used.append(0)
            if played.table.hand and played.table.hand is not table.hand:
                used[-1] = len(played.table.hand.drawn)
            table = played.table
    except ScriptError as error:
        return str(error)
    if table.places is None:
        return "the moves do not finish the table"
    if used != [len(hand.cards) for hand in script.hands]:
        return "it lists cards or hands that were never dealt"
    if len(script.stacks) != seats or list(table.places) != places:
        return f"it gives places {list(table.places)}, not {places}"
    return ""

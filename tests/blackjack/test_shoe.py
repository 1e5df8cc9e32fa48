"""Rule H14, and where the Knockout Card lies."""

from collections import Counter

import pytest

from blackjack import engine
from blackjack.cards import DECK, KNOCKOUT
from blackjack.commands import StartHand
from blackjack.formats import default_rules
from blackjack.shoe import first_shoe, shuffled_cards

KEY = b"k" * 32


def two_hands_from(position, **settings):
    """Two absent players are played for, with the first shoe at this position."""
    rules = default_rules("cruise").changed({"late_penalty": 0, **settings})
    shoe = first_shoe(KEY, rules)._replace(position=position)
    state, hands = engine.open_table(rules, [1000, 1000], shoe), []
    for _ in range(2):
        state, events = engine.apply(state, StartHand(frozenset({1, 2})))
        kinds = [event.kind for event in events if event.kind in ("cut_card", "new_shoe")]
        hands.append((state.hand.drawn, kinds))
    return hands


def test_H14_the_hand_with_the_cut_card_is_finished_and_the_next_has_a_new_shoe():
    (first, first_notes), (second, second_notes) = two_hands_from(258)
    assert first == shuffled_cards(KEY, 1, 6)[258:][: len(first)]
    assert second == shuffled_cards(KEY, 2, 6)[: len(second)]
    assert (first_notes, second_notes) == (["cut_card"], ["new_shoe"])


def test_H14_the_shoe_goes_on_until_the_cut_card_shows():
    (first, _), (second, notes) = two_hands_from(0)
    assert first + second == shuffled_cards(KEY, 1, 6)[: len(first + second)]
    assert notes == []


@pytest.mark.parametrize(("dealt", "shown", "next_shoe"), [(260, False, 1), (261, True, 2)])
def test_H14_the_cut_card_shows_when_the_first_card_behind_it_is_dealt(dealt, shown, next_shoe):
    shoe = first_shoe(KEY, default_rules("cruise"))._replace(position=dealt)
    assert (shoe.cut_card_shown, shoe.for_next_hand().number) == (shown, next_shoe)


def test_H14_a_shoe_that_runs_dry_goes_on_from_the_next():
    (first, notes), _ = two_hands_from(310, cut_card=1)
    assert first == (shuffled_cards(KEY, 1, 6)[310:] + shuffled_cards(KEY, 2, 6))[: len(first)]
    assert notes == ["cut_card", "new_shoe"]


def test_H14_every_hand_has_its_own_shoe_when_the_setting_says_so():
    for number, (drawn, _) in enumerate(two_hands_from(0, shuffle="every_hand"), start=1):
        assert drawn == shuffled_cards(KEY, number, 6)[: len(drawn)]


@pytest.mark.parametrize(("decks", "cut"), [(6, 260), (2, 52), (1, 26)])
def test_H14_a_shoe_holds_whole_decks_and_the_cut_card_is_at_most_half_way_in(decks, cut):
    shoe = first_shoe(KEY, default_rules("cruise").changed({"decks": decks}))
    assert (Counter(shoe.cards), shoe.cut) == (Counter(DECK * decks), cut)


def test_T3_the_knockout_card_is_equally_likely_anywhere_before_the_cut_card():
    rules = default_rules("series").changed({"decks": 1})
    places = Counter(first_shoe(b"%d" % key, rules).knockouts[0] for key in range(2700))
    assert sorted(places) == list(range(27))
    chi_squared = sum((count - 100) ** 2 / 100 for count in places.values())
    assert chi_squared < 54.05  # passed 999 times in 1,000 with 26 degrees of freedom


def test_T3_the_knockout_card_comes_once_and_displaces_no_card():
    shoe = first_shoe(KEY, default_rules("series"))
    place, drawn = shoe.knockouts[0], []
    for _ in range(625):
        card, shoe = shoe.draw()
        drawn.append(card)
    assert drawn.pop(place) == KNOCKOUT
    assert tuple(drawn) == shuffled_cards(KEY, 1, 6) + shuffled_cards(KEY, 2, 6)


def test_T3_with_a_shuffle_every_hand_the_knockout_card_counts_cards_across_shoes():
    rules = default_rules("series").changed({"shuffle": "every_hand"})
    shoe, drawn = first_shoe(KEY, rules)._replace(knockouts=(3,)), []
    for _ in range(5):
        card, shoe = shoe.for_next_hand().draw()
        drawn.append(card)
    assert drawn.index(KNOCKOUT) == 3


def test_X5_a_shoe_prints_neither_its_key_nor_its_order():
    assert repr(first_shoe(KEY, default_rules("series"))) == "ShuffledShoe(number=1)"

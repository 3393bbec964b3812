from dataclasses import replace

import numpy as np

from engine.preferences.examples import build_examples, find_change_point
from engine.preferences.parameters import PARAMETERS
from engine.storage.records import Choice
from tests.support.ratings import make_entry, make_quote


def list_labels(entries, choices=()):
    examples = build_examples(entries, choices, PARAMETERS)
    return [(each.quote.text, each.is_good, each.weight) for each in examples]


def test_run_of_good_ratings_does_not_displace_the_bad_ones():
    ratings = ["bad"] * 20 + ["good", "neutral"] * 300
    entries = [make_entry(make_quote(f"{n}."), rating) for n, rating in enumerate(ratings)]
    texts = [text for text, *_ in list_labels(entries)]
    assert texts[::-1] == [entry.text for entry in entries[:20] + entries[-200::2]]


def test_lasting_fall_in_the_good_share_is_a_change_point():
    mostly_good, mostly_bad = [0, 1, 1, 1, 1, 1], [0, 0, 0, 0, 0, 1]
    for labels in (mostly_good * 25, mostly_good * 7 + mostly_bad * 15, [], [1]):
        assert find_change_point(np.array(labels, bool), PARAMETERS) == len(labels)
    assert 37 < find_change_point(np.array(mostly_bad * 7 + mostly_good * 15), PARAMETERS) < 47


def test_quote_skipped_in_several_choices_counts_once_and_less_than_a_bad_rating():
    kept, skipped = [make_quote("One."), make_quote("Two.")], (make_quote("Three."),)
    entries = [make_entry(quote, "good") for quote in kept]
    choices = [Choice(0, entries[-1].rated_at, quote, skipped) for quote in kept]
    expected = [("One.", True, 1), ("Three.", False, 0.5), ("Two.", True, 1)]
    assert sorted(list_labels(entries, choices)) == expected


def test_original_of_an_edit_is_a_bad_example_only_if_the_edit_is_good():
    quote = replace(make_quote("New."), original="Old.")
    assert list_labels([make_entry(quote, "good")]) == [("New.", True, 1), ("Old.", False, 1)]
    assert list_labels([make_entry(quote, "bad")]) == [("New.", False, 1)]

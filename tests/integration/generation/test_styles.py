"""The join positions of each style, as recorded in a quote's pieces."""

from itertools import pairwise
from random import Random

import pytest

from engine import OptionError
from tests.support.evaluator import split_words
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
    normalize_text,
)

VOCABULARY = ["red", "green", "blue", "pink", "grey", "gold", "teal", "plum"]


def generate_color_text():
    """Return text without commas, in which a word is a token and a join is possible anywhere."""
    rng = Random(1)
    sentences = (" ".join(rng.choices(VOCABULARY, k=14)).capitalize() + "." for _ in range(200))
    return " ".join(sentences)


@pytest.mark.parametrize("fragment", [2, 3, 5])
def test_classic_joins_after_every_fragment_on_its_last_word(open_text_voice, fragment):
    voice = open_text_voice(
        generate_color_text(), style="classic", fragment=fragment, allow_copies=True
    )
    first_sizes, later_sizes = [], []
    for _ in range(20):
        quote = voice.quote(sentences=1)
        assert quote.fragment_length == fragment
        sizes = [len(split_words(piece.text)) for piece in quote.pieces[:-1]]
        first_sizes += sizes[:1]
        later_sizes += sizes[1:]
        for previous, piece in pairwise(quote.pieces):
            assert normalize_text(
                f"{split_words(previous.text)[-1]} {piece.text}"
            ) in normalize_text(piece.origin)
    # A join can target its own position, and the length limit can force an extra one.
    assert first_sizes.count(fragment) > 0.8 * len(first_sizes)
    assert later_sizes.count(fragment - 1) > 0.8 * len(later_sizes)


@pytest.mark.parametrize(
    ("options", "order"),
    [({"order": 1}, 1), ({"order": 2}, 2), ({"order": 4}, 4), ({"fragment": 4}, 3)],
)
def test_ngram_uses_exactly_its_order(open_text_voice, options, order):
    text = generate_color_text()
    voice = open_text_voice(text, style="ngram", allow_copies=True, **options)
    sentences = [split_words(voice.quote(sentences=1).text) for _ in range(40)]
    source = normalize_text(text)

    def measure_known_share(size):
        ngrams = [" ".join(s[i : i + size]) for s in sentences for i in range(len(s) - size + 1)]
        return sum(ngram in source for ngram in ngrams) / len(ngrams)

    assert measure_known_share(order + 1) > 0.98
    assert measure_known_share(max(order + 2, 4)) < 0.95


@pytest.mark.parametrize("order", [1, 2, 3, 6, 50])
def test_ngram_backs_off_to_stay_fresh_at_any_order(open_text_voice, order):
    voice = open_text_voice(SHORT_TEXT, style="ngram", order=order)
    evaluator = build_freshness_evaluator(voice)
    for _ in range(8):
        assert_invariants(voice.quote(), evaluator)


def test_allow_copies_disables_the_freshness_rule(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, style="ngram", order=50, allow_copies=True, sentences=1)
    assert {voice.quote().text for _ in range(10)} & set(voice.sentences())


def test_ngram_samples_in_proportion_to_counts(open_text_voice):
    text = " ".join(f"Team{n} wore {'red' if n % 5 else 'blue'} hats{n}." for n in range(200))
    voice = open_text_voice(text, style="ngram", order=1, allow_copies=True, sentences=1)
    colors = [split_words(voice.quote().text)[2] for _ in range(300)]
    assert colors.count("red") / len(colors) == pytest.approx(0.8, abs=0.08)


def test_smooth_is_the_default_and_has_fewer_joins(open_text_voice):
    def generate_pieces(**options):
        voice = open_text_voice(SAMPLE_TEXT, sentences=1, **options)
        return [voice.quote().pieces for _ in range(12)]

    smooth = generate_pieces(style="smooth")
    assert generate_pieces() == smooth
    assert 1.5 * sum(map(len, smooth)) < sum(map(len, generate_pieces(style="classic")))


@pytest.mark.parametrize("unit", ["North Dakota", "Lt. Gov. Smith", "(a kind man)", "“go on home”"])
def test_no_join_is_inside_a_unit(open_text_voice, style, unit):
    decoys = "We went North to a kind friend. They go on to Smith and Dakota (a long way) at home. "
    text = decoys + SHORT_TEXT.replace(" our ", f" our {unit.replace('North ', 'North##')} ")
    voice = open_text_voice(text, style=style, fragment=2)
    unit_count = 0
    for _ in range(10):
        quote = voice.quote(start="I", about="our")
        assert sum(piece.text.count(unit) for piece in quote.pieces) == quote.text.count(unit)
        unit_count += unit in quote.text
    assert unit_count


@pytest.mark.parametrize("style", ["smooth", "classic"])
def test_order_is_refused_with_another_style(open_text_voice, style):
    with pytest.raises(OptionError) as error:
        open_text_voice(SHORT_TEXT).quote(style=style, order=2)
    assert (error.value.name, error.value.value) == ("order", 2)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {"style": "classic", "seed": 1},
            "If you have a green permit, please call my full support, and I was in the parking lot "
            "C will become Lot F, and the old Lot F will become a meadow. A free shuttle will "
            "leave from one end of campus to sing it at the top of your lungs.",
        ),
        (
            {"style": "classic", "seed": 2, "fragment": 3, "about": "cannon", "sentences": 1},
            "The cannon will run out that it the right for as long as I have to change is never "
            "easy, when nobody has ever asked them in the rest of them in.",
        ),
        (
            {"style": "classic", "seed": 3, "start": "We", "ban": ("of",), "max_chars": 120},
            "We have added a second line for three generations, and I do not take that lightly.",
        ),
        (
            {"style": "ngram", "seed": 1},
            "There is no way to sugarcoat a member of the Muskrat family. Our committee looked at "
            "every option, and we followed the facts all the way from North Dakota, and they did "
            "it the right way.",
        ),
        (
            {"order": 2, "seed": 2, "sentences": 1},
            "I tell them that success is a promise that somebody is expecting you.",
        ),
        (
            {"style": "ngram", "seed": 3, "reply": "Is the shuttle late?", "max_chars": 140},
            "I have ridden that shuttle myself, and I made friendships there is room under the "
            "tent. A free shuttle myself, with our shirts tucked in.",
        ),
    ],
    ids=range(6),
)
def test_seeded_classic_and_ngram_output_equals_the_release(open_text_voice, options, expected):
    """`expected` is the fifth quote of version 0.1.0, so it also depends on the first four."""
    voice = open_text_voice(SHORT_TEXT, **options)
    assert [voice.quote().text for _ in range(5)][-1] == expected

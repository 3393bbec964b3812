"""Quotes are balanced, terminated, fresh, within bounds and reproducible for any input."""

import operator
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ConstraintError, OptionError, SourceError, Voice
from engine.config.options import STYLES
from tests.support.evaluator import split_words
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
)

PARAGRAPHS = SAMPLE_TEXT.split("\n\n")
DECORATIONS = ["({})", "“{}”", '"{}"', "[{}]", "{},", "{};", "{}—", "Dr. {}", "({}", "{})", "“{}"]


@st.composite
def generate_texts(draw):
    """Return one or two pages of prose with balanced and unbalanced punctuation added."""
    rng = random.Random(draw(st.integers(0, 10_000)))
    decoration_rate = draw(st.sampled_from([0, 0.03, 0.1]))

    def decorate_word(word):
        is_unchanged = not word.isalpha() or rng.random() >= decoration_rate
        return word if is_unchanged else rng.choice(DECORATIONS).format(word)

    paragraphs = rng.sample(PARAGRAPHS, draw(st.integers(6, 12)))
    return "\n\n".join(" ".join(map(decorate_word, paragraph.split())) for paragraph in paragraphs)


STYLE_OPTIONS = st.builds(
    operator.or_,
    st.sampled_from([*({"style": style} for style in STYLES), {"order": 1}, {"order": 4}]),
    st.fixed_dictionaries({"seed": st.integers()}, optional={"fragment": st.integers(2, 9)}),
)
BOUNDS = st.one_of(
    st.just({}),
    st.integers(1, 4).map(lambda count: {"sentences": count}),
    st.integers(80, 400).map(
        lambda min_chars: {"min_chars": min_chars, "max_chars": min_chars + 40}
    ),
)
STEERING = st.fixed_dictionaries(
    {},
    optional={
        "start": st.sampled_from(["We", "i have", "Zebras"]),
        "about": st.sampled_from(["to", "and"]),
        "ban": st.sampled_from([("of",), ("that", "you")]),
    },
)


@settings(max_examples=30)
@given(generate_texts(), STYLE_OPTIONS, BOUNDS, STEERING)
def test_feasible_request_gives_a_quote_with_the_invariants(
    open_text_voice, text, style_options, bounds, steering
):
    voice = open_text_voice(text, **style_options, **bounds, **steering)
    evaluator = build_freshness_evaluator(voice)
    for _ in range(3):
        assert_invariants(voice.quote(), evaluator, **bounds, **steering)


MALFORMED_TEXTS = st.lists(
    st.sampled_from(
        ["we ", "won ", "The ", "end", "Mr. ", "a##b ", "3", "好", "\n\n", *" .,!?\"“”‘’'()—。\x1b"]
    ),
    max_size=60,
).map("".join)
ARBITRARY_OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "start": st.one_of(MALFORMED_TEXTS.map(lambda text: text[:12]), st.text(max_size=4)),
        "about": st.one_of(st.just("won"), st.text(max_size=2)),
        "reply": st.one_of(MALFORMED_TEXTS, st.text(max_size=4)),
        "ban": st.lists(st.text(max_size=2), max_size=2),
        "max_chars": st.integers(1, 300),
        "sentences": st.integers(1, 3),
        "allow_copies": st.booleans(),
    },
)


def test_arbitrary_request_gives_a_valid_quote_or_a_documented_error(open_text_voice):
    outcomes = Counter()

    @settings(max_examples=40)
    @given(st.one_of(st.just(SHORT_TEXT), MALFORMED_TEXTS), STYLE_OPTIONS, ARBITRARY_OPTIONS)
    def check_request(text, style_options, options):
        try:
            quote = open_text_voice(text, **style_options).quote(**options)
        except ConstraintError, OptionError, SourceError:
            outcomes["error"] += 1
            return
        outcomes["quote"] += 1
        assert split_words(quote.text)
        assert "\x1b" not in quote.text
        assert len(quote.text) <= options.get("max_chars", len(quote.text))
        assert len(quote.sentences) == options.get("sentences", len(quote.sentences))
        assert quote.text == "".join(piece.text for piece in quote.pieces)

    check_request()
    assert min(outcomes["quote"], outcomes["error"]) >= 5


@settings(max_examples=6)
@given(generate_texts(), STYLE_OPTIONS, STEERING)
def test_seed_reproduces_quotes(open_text_voice, text, style_options, steering):
    first, second = (
        open_text_voice(text, byline="Us", **style_options, **steering) for _ in range(2)
    )
    for _ in range(3):
        assert first.quote() == second.quote()


def test_different_or_missing_seeds_give_different_quotes(open_text_voice):
    voices = [open_text_voice(SAMPLE_TEXT, seed=seed) for seed in (0, 1, None, None)]
    assert len({(voice.quote().text, voice.quote().text) for voice in voices}) == 4


def test_injected_rng_is_the_only_source_of_randomness(tmp_path, style):
    book = tmp_path / "book.txt"
    book.write_text(SHORT_TEXT, "utf-8")
    state = random.getstate()
    quotes = []
    for _ in range(2):
        with Voice.open(book, rng=random.Random(5)) as voice:
            quotes.append(voice.quote(style=style))
    assert quotes[0] == quotes[1]
    assert random.getstate() == state


SCRIPT = """
import sys
from engine import Options, Voice
voice = Voice.open(*sys.argv[1:], options=Options(seed=7))
for style in ("smooth", "classic", "ngram"):
    for options in ({}, {"about": "cannon", "ban": ("of", "a")}, {"reply": "A parking permit?"}):
        print(ascii(voice.quote(style=style, **options)))
"""


def test_seed_reproduces_quotes_in_another_process(tmp_path):
    books = [tmp_path / "one.txt", tmp_path / "two.txt"]
    books[0].write_text(SHORT_TEXT, "utf-8")
    books[1].write_text("\n\n".join(PARAGRAPHS[20:40]), "utf-8")
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT, *books],
            cwd=Path(__file__).parents[3],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
        )
        for hash_seed in "12"
    )
    assert first == second
    assert len(first.splitlines()) == 9

"""A sentence that is read is a substring of its source, up to the documented normalization."""

import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.corpus.build import build_corpus
from engine.readers import ContentFilter, read_bytes
from engine.text.tokenizer import DEFAULT_PATTERNS

WORDS = st.sampled_from(
    """we rowed home the ferry was late I Ann Zoë Mr. U.S. e.g. .zip .NET .300 3.5 $5 10% don't
    dogs' well-known and/or a&b C++ #tea :) 🙂 (aside) "so" 'no' 1,000 it… -5 x_y ,oops""".split()  # noqa: SIM905
)
MARKS = st.sampled_from(["", "", "", ",", ".", "!", "?", ";", ":", "..."])
GAPS = st.sampled_from([" ", " ", " ", " ", "  ", "\n", "\n\n"])


def read_sentences(text, name="a.txt"):
    result = read_bytes(text.encode(), name, ContentFilter())
    return list(build_corpus(result, "en", DEFAULT_PATTERNS).iter_sentences())


def normalize_text(text):
    """Ignore the width of whitespace, quotation marks, and the capital of a line of verse."""
    return " ".join(re.sub("[\"“”‘’']", "", text).lower().split())


@seed(1)
@settings(max_examples=150)
@given(st.lists(st.tuples(WORDS, MARKS, GAPS).map("".join), max_size=25).map("".join))
def test_every_sentence_is_a_substring_of_its_source(text):
    text = f"It rained all day. {text}"
    for sentence in read_sentences(text):
        assert normalize_text(sentence) in normalize_text(text)


@pytest.mark.parametrize(
    "lines",
    [
        ["She sent me a .zip file.", ".NET is what we use.", "He batted .300 all season."],
        ["U.S. Will Send More Barley", "Trade With U.K. To End Soon", "Acme Inc. To Buy the Ferry"],
        [
            "Down by the weir I lost my hat",
            "It sailed out to sea",
            "i never got it back",
            "So be it.",
        ],
        ["Once I had a pair of walking boots", "They were brown", "i wore them out", "Now I limp."],
    ],
)
def test_each_line_is_one_unaltered_sentence(lines):
    assert read_sentences("\n".join(lines)) == lines


def test_acronym_still_ends_a_sentence_in_prose():
    sentences = ["We sent the barley to the U.S.", "The crew was glad of it."]
    assert read_sentences(" ".join(sentences)) == sentences

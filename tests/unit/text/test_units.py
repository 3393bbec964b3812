"""The marker and the `units` patterns, which make one token of several words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.tokenizer import ProtectedPatterns, tokenize_query

MARKERS = ["##", "++", "_", "<>", "§"]


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("New##York##City,", ["new york city", ","]),
        ("Southern##Miss' coach", ["southern miss", "'", "coach"]),
        ("'Southern##Miss'", ["‘", "southern miss", "'"]),
        ("(St.##John's)", ["(", "st. john's", ")"]),
        ("U.S.##Army", ["u.s. army"]),
        ("Yahoo!##News", ["yahoo! news"]),
        ("Arts##&##Crafts", ["arts & crafts"]),
        ("rock##'n'##roll", ["rock 'n' roll"]),
        ("to--North##Dakota", ["to", "—", "north dakota"]),
        ("North####Dakota", ["north dakota"]),
        ("North##\u200fDakota", ["north dakota"]),
        ("\u200b##North##\xad##Dakota", ["north dakota"]),
        ("#North##Dakota", ["#north dakota"]),
        ("नई##दिल्ली", ["नई दिल्ली"]),
        ("北京##大学。", ["北京 大学", "。"]),
    ],
)
def test_marker_joins_words_into_one_token(text, expected, marker):
    assert tokenize_query(text.replace("##", marker), ProtectedPatterns(marker)) == expected


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("##We won## ## it##.", "We won it."),
        ("We beat Miss##, Miss##'s band and '##Miss##'.", "We beat Miss, Miss's band and 'Miss'."),
        ('We met Dwayne##"Rock"##Johnson.', 'We met Dwayne "Rock" Johnson.'),
        ("We met (##North##)##Dakota.", "We met (North) Dakota."),
        ("We won 50##% of them.", "We won 50 % of them."),
    ],
)
def test_marker_that_joins_no_words_is_removed(segment_text, text, expected, marker):
    assert segment_text(text.replace("##", marker), marker=marker) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use C# and F#, see #tag, @name and #1 in North##Dakota.", None),
        ("We hired a C###developer.", "We hired a C# developer."),
        ("We saw North###Dakota.", "We saw North Dakota."),
        ("We saw North#\xad#Dakota.", "We saw North Dakota."),
    ],
)
def test_single_hash_is_kept_unless_part_of_a_marker(segment_text, text, expected):
    assert segment_text(text) == [expected or text.replace("##", " ")]


def test_custom_marker_replaces_the_default(segment_text):
    assert segment_text("North++Dakota has a##b.", marker="++") == ["North Dakota has a##b."]


FRAGMENTS = ["##", "##", "#", " ", "we", "C", "é", "北", "n", *".,!&@-—\"“”‘’'()\u200b"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30), st.sampled_from([(), (r"\w+!?", "we")]))
def test_output_has_all_letters_and_no_marker(segment_text, fragments, patterns):
    text = "".join(fragments)
    output = " ".join(segment_text(text, patterns=patterns))
    assert "##" not in output
    assert output.isprintable()
    assert list(filter(str.isalnum, output)) == list(filter(str.isalnum, text))


def test_pattern_match_is_one_token_and_ends_no_sentence(segment_text):
    text, patterns = "We sang Go! Fight!  Win!##Together. We left.", ("Go! Fight! Win!",)
    assert segment_text(text, patterns=patterns) == [
        "We sang Go! Fight! Win! Together.",
        "We left.",
    ]
    assert "go! fight! win!" in tokenize_query(text, ProtectedPatterns(patterns=patterns))


def test_first_of_two_overlapping_patterns_applies():
    patterns = ProtectedPatterns(patterns=("New York City", "York"))
    assert tokenize_query("in New York City", patterns) == ["in", "new york city"]


@pytest.mark.parametrize("pattern", ["x*", r"\s+", ".", r"\b", ".+", "won|the"])
def test_degenerate_pattern_loses_no_text(segment_text, pattern):
    sentences = segment_text("We won the##game.\n\nIt was good.", patterns=(pattern,))
    assert " ".join(sentences) == "We won the game. It was good."


@pytest.mark.parametrize(("separator", "patterns"), [("##", ()), (" ", ("we(?: we)+",))])
def test_oversized_unit_is_split_into_its_words(separator, patterns):
    text = separator.join(["we"] * 400)
    assert tokenize_query(text, ProtectedPatterns(patterns=patterns)) == ["we"] * 400

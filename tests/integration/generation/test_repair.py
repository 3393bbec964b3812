"""Keeping, dropping and appending a sentence, and alternatives for half of one."""

import re
from pathlib import Path

import pytest

from engine import ConstraintError, OptionError, Options, Voice
from tests.support.corpora import LANGUAGE_TEXTS, SEA_TEXT
from tests.support.evaluator import split_words
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
)

POSTS = "\n".join(re.split(r"[.!?]\s+", " ".join(SAMPLE_TEXT.lower().split()))[:150])
SCENARIOS = {
    "prose": ([SAMPLE_TEXT], {}),
    "two sentences": ([SAMPLE_TEXT], {"sentences": 2}),
    "bounds and bans": ([SAMPLE_TEXT], {"min_chars": 60, "max_chars": 110, "ban": ("of", "a")}),
    "mashup": ([SHORT_TEXT, SEA_TEXT], {}),
    "posts": ([POSTS], {}),
    "Chinese": ([LANGUAGE_TEXTS["zh"]], {}),
    "classic": ([SAMPLE_TEXT], {"style": "classic"}),
}


@pytest.fixture(params=SCENARIOS)
def scenario(request):
    """A voice, and the options that its quotes must satisfy."""
    texts, options = SCENARIOS[request.param]
    paths = [Path(f"{index}.txt") for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    options = {"sentences": 1} | options
    with Voice.open(*paths, options=Options(seed=1, **options)) as voice:
        yield voice, options | {"is_post": texts == [POSTS]}


@pytest.fixture
def voice(open_text_voice):
    return open_text_voice(SAMPLE_TEXT)


def list_pieces(quote, index):
    return [(p.text.strip(), p.source, p.origin) for p in quote.pieces if p.sentence == index]


def find_typed_words(quote):
    return set(split_words(quote.text)).difference(split_words(quote.original or quote.text))


def assert_generated(quote, evaluator, **options):
    assert_invariants(quote, evaluator, **options)
    assert quote.original is None
    assert "you" not in {piece.source for piece in quote.pieces}


def assert_distinct(quote, alternatives):
    assert 1 <= len(alternatives) <= 5
    assert len({each.text for each in (quote, *alternatives)}) == len(alternatives) + 1


def test_endings_keep_the_opening(scenario):
    voice, options = scenario
    evaluator = build_freshness_evaluator(voice)
    for _ in range(2):
        quote = voice.quote()
        opening = list_pieces(quote, len(quote.sentences) - 1)[0][0]
        assert_distinct(quote, alternatives := voice.suggest_endings(quote))
        for alternative in alternatives:
            assert alternative.sentences[:-1] == quote.sentences[:-1]
            assert alternative.sentences[-1].startswith(opening)
            assert_generated(alternative, evaluator, **options)


def test_openings_keep_the_ending(scenario):
    voice, options = scenario
    evaluator = build_freshness_evaluator(voice)
    for _ in range(2):
        quote = voice.quote()
        ending = list_pieces(quote, 0)[-1][0]
        assert_distinct(quote, alternatives := voice.suggest_openings(quote))
        for alternative in alternatives:
            assert alternative.sentences[1:] == quote.sentences[1:]
            assert alternative.sentences[0].lower().endswith(ending.lower())
            assert_generated(alternative, evaluator, **options)


def test_appended_sentence_can_be_kept_or_dropped(scenario):
    voice, options = scenario
    quote = voice.quote()
    voice.set_steering(ban=options.get("ban", ()), style=options.get("style"))
    longer, count = voice.append_sentence(quote), len(quote.sentences)
    expected = {"ban": options.get("ban", ()), "is_post": options["is_post"]}
    assert_generated(longer, build_freshness_evaluator(voice), sentences=count + 1, **expected)
    assert voice.drop_sentence(longer, -1).text in (quote.text, f"{quote.text}.")
    kept = voice.keep_sentence(longer, -1)
    assert_invariants(kept, sentences=1, **expected)
    assert list_pieces(kept, 0) == list_pieces(longer, count)
    assert kept.text not in quote.sentences


@pytest.mark.parametrize("method", ["suggest_endings", "suggest_openings"])
def test_count_is_the_number_of_alternatives(voice, method):
    suggest, quotes = getattr(voice, method), [voice.quote() for _ in range(3)]
    assert [len(suggest(quote, 1)) for quote in quotes] == [1, 1, 1]
    assert max(len(suggest(quote)) for quote in quotes) == 5


@pytest.mark.parametrize("method", ["suggest_endings", "suggest_openings"])
@pytest.mark.parametrize("options", [{"about": "team"}, {"start": "We"}], ids=str)
def test_alternatives_satisfy_the_steering(open_text_voice, method, options):
    voice = open_text_voice(SAMPLE_TEXT, **options)
    for alternative in getattr(voice, method)(voice.quote()):
        assert_invariants(alternative, **options)


@pytest.mark.parametrize("index", [0, 1, 2])
def test_dropped_sentence_is_a_deletion_and_the_others_are_unchanged(voice, index):
    quote = voice.quote(sentences=3)
    result = voice.drop_sentence(quote, index)
    assert_invariants(result, sentences=2)
    expected = [list_pieces(quote, each) for each in range(3) if each != index]
    assert [list_pieces(result, each) for each in range(2)] == expected
    assert result.original == quote.text


def test_only_sentence_can_be_kept_but_not_dropped(voice):
    quote = voice.quote(sentences=1)
    assert voice.keep_sentence(quote, 0) == quote
    with pytest.raises(OptionError):
        voice.drop_sentence(quote, 0)


@pytest.mark.parametrize("method", ["keep_sentence", "drop_sentence"])
def test_index_out_of_range_is_refused(voice, method):
    with pytest.raises(IndexError):
        getattr(voice, method)(voice.quote(sentences=2), 2)


def test_appended_sentence_must_fit_max_chars(voice):
    quote = voice.quote(sentences=1)
    voice.set_steering(max_chars=len(quote.text) + 60)
    assert_invariants(voice.append_sentence(quote), sentences=2, max_chars=len(quote.text) + 60)
    voice.set_steering(max_chars=len(quote.text) + 3)
    with pytest.raises(ConstraintError, match="max_chars"):
        voice.append_sentence(quote)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Zebras yodel", "Zebras yodel."), ("Zebras yodel 😂",) * 2, ("“Zebras yodel!”",) * 2],
)
def test_typed_sentence_is_terminated_before_an_appended_one(voice, text, expected):
    longer = voice.append_sentence(voice.edit(voice.quote(sentences=1), text))
    assert longer.sentences[0] == longer.pieces[0].text == expected
    assert find_typed_words(longer) == {"zebras", "yodel"}


def test_no_generated_word_is_typed_after_a_series_of_repairs(voice):
    quote = voice.append_sentence(voice.keep_sentence(voice.quote(sentences=3), 1))
    quote = voice.suggest_openings(voice.suggest_endings(quote)[0])[0]
    entry = voice.rate(voice.drop_sentence(voice.append_sentence(quote), 1), "good")
    assert_invariants(entry.quote, sentences=2)
    assert not find_typed_words(entry.quote)


def test_repairs_keep_the_edit_of_another_sentence(voice):
    quote = voice.quote(sentences=1)
    before = voice.edit(quote, f"Zebras yodel. {quote.text}")
    after = voice.edit(quote, f"{quote.text} Zebras yodel.")
    results = *voice.suggest_endings(before), *voice.suggest_openings(after)
    for result in (*results, voice.append_sentence(after), voice.keep_sentence(before, 0)):
        assert_invariants(result)
        assert [p.text.strip() for p in result.pieces if p.source == "you"] == ["Zebras yodel."]
        assert find_typed_words(result) == {"zebras", "yodel"}


def test_endings_of_a_typed_sentence_attribute_only_its_first_half_to_the_user(voice):
    edited = voice.edit(voice.quote(sentences=1), "Purple zebras want to yodel under pink moons.")
    assert_distinct(edited, alternatives := voice.suggest_endings(edited))
    for alternative in alternatives:
        assert_invariants(alternative, start="Purple zebras want to")
        assert [p.text for p in alternative.pieces if p.source == "you"] == [
            "Purple zebras want to"
        ]
        assert find_typed_words(alternative) <= {"purple", "zebras", "want", "to"}


@pytest.mark.parametrize("text", ["Purple zebras want to yodel under pink moons.", "Zebras!"])
def test_openings_for_an_ending_that_the_text_lacks_are_refused(voice, text):
    with pytest.raises(ConstraintError, match=text.split()[-1]):
        voice.suggest_openings(voice.edit(voice.quote(sentences=1), text))


def test_endings_of_a_stored_quote_keep_the_opening(voice):
    voice.rate(voice.quote(sentences=1), "bad")
    [entry] = voice.history()
    for alternative in voice.suggest_endings(entry.quote):
        assert alternative.text.startswith(entry.quote.pieces[0].text)

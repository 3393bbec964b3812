"""Re-rolling a sentence, editing a quote, and prefetching."""

from dataclasses import replace

import pytest

from engine import ConstraintError
from tests.support.evaluator import split_words
from tests.support.invariants import SHORT_TEXT, assert_invariants, build_freshness_evaluator


@pytest.mark.parametrize("index", [0, 1, 2, -1])
def test_reroll_changes_only_one_sentence(open_text_voice, style, index):
    voice = open_text_voice(SHORT_TEXT, style=style, sentences=3)
    before = voice.quote()
    after = voice.reroll(before, index)
    assert_invariants(
        after, build_freshness_evaluator(voice), sentences=3, fragment=before.fragment_length
    )
    assert [i for i in range(3) if before.sentences[i] != after.sentences[i]] == [index % 3]
    assert [piece for piece in after.pieces if piece.sentence != index % 3] == [
        piece for piece in before.pieces if piece.sentence != index % 3
    ]


def test_reroll_satisfies_the_steering(open_text_voice, style):
    options = {"start": "We", "about": "cannon", "ban": ("of",), "min_chars": 180, "max_chars": 280}
    voice = open_text_voice(SHORT_TEXT, style=style, **options)
    quote = voice.quote()
    for step in range(8):
        quote = voice.reroll(quote, step % len(quote.sentences))
        assert_invariants(quote, **options)


def test_reroll_keeps_start_words_after_a_typed_sentence(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, start="Hello there. Zebras are")
    assert_invariants(voice.reroll(voice.quote(), 1), start="Hello there. Zebras are")


def test_edit_attributes_changed_sentences_to_the_user(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, sentences=2)
    quote = voice.quote()
    edited = voice.edit(quote, f"Zebras agree. {quote.sentences[1]}")
    assert [(p.text, p.source) for p in edited.pieces] == [
        ("Zebras agree.", "you"),
        *((p.text, p.source) for p in quote.pieces if p.sentence == 1),
    ]


def test_identical_text_is_not_an_edit(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    for _ in range(10):
        quote = voice.quote()
        assert voice.edit(quote, quote.text) == quote


def test_edit_is_segmented_like_the_source(open_text_voice):
    voice = open_text_voice(SHORT_TEXT)
    text = "“Oh! was it you who caught it?” said I."
    assert voice.edit(voice.quote(), text).sentences == (text,)


def test_reroll_keeps_the_edit_of_another_sentence(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, sentences=2)
    quote = voice.quote()
    rerolled = voice.reroll(voice.edit(quote, f"Zebras agree. {quote.sentences[1]}"), 1)
    assert rerolled.sentences[0] == "Zebras agree."
    assert rerolled.original == f"{quote.sentences[0]} {rerolled.sentences[1]}"


def test_edit_reroll_and_good_rating_learn_only_the_typed_word(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style, sentences=2)
    for word in ("zebras", "llamas", "otters"):
        quote = voice.quote()
        edited = voice.edit(quote, f"{word.title()}, {quote.text}")
        voice.rate(voice.reroll(edited, 1), "good")
        [entry] = voice.history(limit=1)
        assert set(split_words(entry.text)) ^ set(split_words(entry.original)) == {word}


def test_good_quotes_keep_their_units_whole(open_text_voice, style):
    settings = {"voice.toml": r"units = ['\d+ percent of the']"}
    voice = open_text_voice(SHORT_TEXT, settings, style=style, fragment=2)
    text = "We are going to give 110 percent of the effort that I have always believed in."
    voice.rate(voice.edit(voice.quote(), text), "good")
    assert voice.follow("give") == {"110 percent of the": 1}
    for _ in range(5):
        pieces = voice.quote(about="percent").pieces
        assert {p.source for p in pieces if "110 percent of the" in p.text} == {"good quotes"}


def test_prefetched_quotes_keep_the_invariants_between_ratings(open_text_voice, style):
    voice, sentences = open_text_voice(SHORT_TEXT, style=style, max_chars=280), []
    for step in range(8):
        evaluator = build_freshness_evaluator(voice)
        quote = voice.quote()
        assert_invariants(quote, evaluator, max_chars=280)
        sentences += quote.sentences
        voice.prepare()
        voice.rate(quote, ["good", "bad"][step % 2])
    assert len(set(sentences)) == len(sentences)


def test_prefetch_queue_is_longer_with_a_preference_model(open_text_voice):
    voice = open_text_voice(SHORT_TEXT)
    assert not voice.prepare()
    voice.rate(voice.quote(), "good")
    assert [voice.prepare() for _ in range(4)] == [True, True, False, False]


def test_prefetched_quote_is_not_used_for_other_options(open_text_voice):
    voice = open_text_voice(SHORT_TEXT)
    voice.prepare()
    assert_invariants(voice.quote(start="Zebras"), start="Zebras")
    voice.prepare()
    voice.options = replace(voice.options, start="Llamas")
    assert_invariants(voice.quote(), start="Llamas")


def test_prefetch_leaves_errors_for_quote_to_raise(open_text_voice):
    voice = open_text_voice(SHORT_TEXT, about="zebras")
    assert not voice.prepare()
    with pytest.raises(ConstraintError) as error:
        voice.quote()
    assert error.value.constraints == {"about": "zebras"}

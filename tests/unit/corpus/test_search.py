import pytest

from engine.corpus.search import (
    Blocklist,
    EmbeddedPhrase,
    Phrase,
    collect_vocabulary,
    find_phrase,
    suggest_words,
)
from tests.support.corpora import build_corpus

TEXT = "The Cannon fired. We left North##Dakota, and the cannon stayed. Our first-year team won."


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("cannon", "The CANNON fired."),
        ("Cannon", "cannon"),
        ("cannon", "The cannon’s wheel broke."),
        ("year", "A first-year student."),
        ("fire  marshal", "The Fire Marshal came."),
        ("don't", "We don’t mind."),
        ("ann", "Ask @ann."),
        ("@", "Ask @ann."),
        ("#", "We are #1."),
        (",", "Yes, we are."),
        ('"', "He said “no”."),
        ("c++", "We use C++ here."),
        ("über", "Über allem."),
        ("手机", "我的手机很好。"),
        ("iphone", "我的iPhone很好。"),
    ],
)
def test_blocklist_matches(entry, text):
    assert Blocklist(["unrelated", entry]).matches(text)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("park", "The parking lot."),
        ("king", "The parking lot."),
        ("fire marshal", "The campfire marshals came."),
        ("über", "Darüber hinaus."),
        ("a.c", "The abc of it."),
        ("@", "Ask Ann."),
    ],
)
def test_blocklist_does_not_match(entry, text):
    assert not Blocklist([entry]).matches(text)


def test_blocklist_of_blank_entries_is_empty():
    blocklist = Blocklist(["", "  "])
    assert not blocklist
    assert not blocklist.matches("Any text.")


def test_form_mask_selects_exactly_the_forms_that_contain_an_entry():
    corpus = build_corpus(TEXT)
    mask = Blocklist(["cannon", "dakota", "year", ","]).get_form_mask(corpus)
    banned = {form for form, is_banned in zip(corpus.forms, mask, strict=True) if is_banned}
    assert banned == {"Cannon", "cannon", "North Dakota", "first-year", ","}


def test_phrase_finds_every_occurrence_in_any_case():
    corpus, phrase = build_corpus(TEXT), Phrase(["the", "cannon"])
    matches = {corpus.get_text(stop - 2, stop).strip() for stop in phrase.find_stops(corpus)}
    assert matches == {"The Cannon", "the cannon"}
    assert phrase.count_occurrences([corpus, corpus]) == 4


def test_phrase_occurs_only_as_consecutive_whole_words():
    phrase = Phrase(["the", "cannon"])
    assert phrase.occurs_in("Fire THE cannon!")
    assert not phrase.occurs_in("Fire the old cannon!")
    assert not phrase.occurs_in("Fire the cannons!")


def test_find_phrase_falls_back_to_part_of_a_token():
    corpus = build_corpus(TEXT)
    assert type(find_phrase(["cannon"], [corpus])) is Phrase
    phrase = find_phrase(["dakota"], [corpus])
    assert isinstance(phrase, EmbeddedPhrase)
    [stop] = phrase.find_stops(corpus)
    assert corpus.get_text(stop - 1, stop) == " North Dakota"


@pytest.mark.parametrize("tokens", [[], ["zebra"], ["dak"], ["cannon", "team"]], ids=str)
def test_find_phrase_returns_none_without_an_occurrence(tokens):
    assert find_phrase(tokens, [build_corpus(TEXT)]) is None


def test_suggestions_are_similar_words_of_the_vocabulary():
    vocabulary = collect_vocabulary([build_corpus(TEXT)])
    assert "cannon" in suggest_words("canon", vocabulary)
    assert suggest_words("xyzzy", vocabulary) == "Try another word."

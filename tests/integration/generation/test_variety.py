"""Repetition within a quote, within a run and between runs."""

from collections import Counter

from tests.support.corpora import TINY_TEXT
from tests.support.evaluator import split_words
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
    normalize_text,
)


def test_two_pages_give_200_quotes_without_a_repeated_sentence(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    sentences = [
        normalize_text(sentence) for _ in range(200) for sentence in voice.quote().sentences
    ]
    assert len(set(sentences)) == len(sentences)


def test_separate_runs_seldom_open_alike(open_text_voice):
    texts = Counter(
        open_text_voice(SAMPLE_TEXT, seed=seed).quote(sentences=1).text for seed in range(40)
    )
    assert len(texts) >= 33


def test_exhausted_text_falls_back_to_used_sentences(open_text_voice, style):
    voice = open_text_voice(TINY_TEXT, style=style, sentences=1)
    evaluator = build_freshness_evaluator(voice)
    quotes = [voice.quote() for _ in range(6)]
    for quote in quotes:
        assert_invariants(quote, evaluator)
    assert quotes[0].text != quotes[1].text


def test_quote_repeats_no_ngram(open_text_voice, style):
    voice = open_text_voice(SAMPLE_TEXT, style=style)
    for _ in range(15):
        sentences = map(split_words, voice.quote(sentences=3).sentences)
        ngrams = [tuple(s[i : i + 4]) for s in sentences for i in range(len(s) - 3)]
        assert len(set(ngrams)) == len(ngrams)


def test_consecutive_sentences_share_keywords(open_text_voice, style):
    counts = Counter(split_words(SAMPLE_TEXT))
    voice = open_text_voice(SAMPLE_TEXT, style=style, sentences=2)
    firsts, seconds = zip(*(voice.quote().sentences for _ in range(60)), strict=True)

    def count_related_pairs(pairs):
        shared = (set(split_words(first)) & set(split_words(second)) for first, second in pairs)
        return sum(any(counts[word] < 20 for word in words) for words in shared)

    baseline_count = count_related_pairs(zip(firsts, seconds[30:] + seconds[:30], strict=True))
    assert count_related_pairs(zip(firsts, seconds, strict=True)) > max(24, 2 * baseline_count)


def test_dialogue_gives_well_formed_quotes(open_text_voice, style):
    paragraphs = [" ".join(paragraph.split()) for paragraph in SHORT_TEXT.split("\n\n")]
    dialogue = [f"“{p.replace(', ', ',” said Ann, “', 1)}”" for p in paragraphs if "“" not in p]
    voice = open_text_voice("\n\n".join(dialogue), style=style)
    evaluator = build_freshness_evaluator(voice)
    for _ in range(15):
        quote = voice.quote()
        assert_invariants(quote, evaluator)
        assert len(quote.text) < 600


def test_short_fragment_length_is_more_random_than_a_long_one(open_text_voice):
    def count_default_quotes(fragment):
        voices = (open_text_voice(SAMPLE_TEXT, fragment=each) for each in (None, fragment))
        default, other = ({voice.quote().text for _ in range(15)} for voice in voices)
        return len(default & other)

    assert count_default_quotes(2) <= 1 < count_default_quotes(50)

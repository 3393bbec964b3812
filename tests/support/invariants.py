"""The invariants of a quote, checked independently of the engine's code."""

import re
from pathlib import Path

from tests.support.evaluator import FreshnessEvaluator, count_common_subsequence, split_words

SAMPLE_TEXT = (Path(__file__).parents[2] / "input").read_text("utf-8")
SHORT_TEXT = "\n\n".join(SAMPLE_TEXT.split("\n\n")[:10])
"""About two pages."""

_PAIRS = ("()", "[]", "（）", "「」", "『』", "《》", "«»", "“”", "„“")


def is_balanced(text):
    pairs = [pair for pair in _PAIRS if pair != ("“”" if "„" in text else "„“")]
    counts_match = all(text.count(opener) == text.count(closer) for opener, closer in pairs)
    brackets = re.sub(r"[^()]", "", text)
    while "()" in brackets:
        brackets = brackets.replace("()", "")
    return counts_match and not brackets and text.count('"') % 2 == 0


def is_terminated(text):
    return bool(re.search(r"[.!?…。！？][\"'”’“«»)\]」』）]*$", text))


def contains_phrase(text, phrase):
    """Return whether `text` has `phrase`, also as part of "word's" or "catch-word"."""
    return bool(
        re.search(rf"(?<!\w){re.escape(' '.join(split_words(phrase)))}(?!\w)", normalize_text(text))
    )


def normalize_text(text):
    return " ".join(split_words(text))


def collect_ngrams(*quotes, size=8):
    """Return each sequence of `size` consecutive words within a sentence of `quotes`."""
    sentences = [split_words(sentence) for quote in quotes for sentence in quote.sentences]
    return {tuple(words[i : i + size]) for words in sentences for i in range(len(words) - size + 1)}


def separate_han_characters(text):
    """Make each Chinese character a separate word."""
    return re.sub(r"[\u3400-\u9fff]", r" \g<0> ", text)


def build_freshness_evaluator(voice):
    """Return an evaluator of consecutive overlap with the text of `voice`."""
    evaluator = FreshnessEvaluator(map(separate_han_characters, voice.sentences()))
    # Subsequences count only against the origins of the pieces, which `is_fresh` checks.
    evaluator.sentence_indices.clear()
    return evaluator


def is_fresh(quote, index, evaluator):
    sentence = separate_han_characters(quote.sentences[index])
    origins = (separate_han_characters(p.origin) for p in quote.pieces if p.sentence == index)
    words = split_words(sentence)
    common_count = max(count_common_subsequence(words, split_words(origin)) for origin in origins)
    return evaluator.is_fresh(sentence) and common_count <= 0.8 * len(words)


def assert_invariants(quote, evaluator=None, is_post=False, **options):
    """Assert that `quote` is well formed, satisfies `options` and, given `evaluator`, is fresh."""
    text = quote.text
    assert text == " ".join(text.split())
    assert text in (" ".join(quote.sentences), "".join(quote.sentences))
    assert text == "".join(piece.text for piece in quote.pieces)
    assert not re.search(r" [,;:!?]| \.(?![.\w])|\( | \)|##", text), f"wrong spacing: {text}"
    for index, sentence in enumerate(quote.sentences):
        assert is_balanced(sentence), f"unbalanced: {sentence}"
        ends_post = is_post and index == len(quote.sentences) - 1
        assert ends_post or is_terminated(sentence), f"no terminator: {sentence}"
        assert not evaluator or is_fresh(quote, index, evaluator), f"not fresh: {sentence}"
    assert options.get("min_chars", 0) <= len(text) <= options.get("max_chars", len(text)), text
    assert len(quote.sentences) == options.get("sentences", len(quote.sentences)), text
    assert quote.fragment_length == options.get("fragment", quote.fragment_length)
    separated = separate_han_characters(text)
    start_words = split_words(separate_han_characters(options.get("start", "")))
    assert split_words(separated)[: len(start_words)] == start_words, f"wrong start: {text}"
    if about := options.get("about"):
        assert contains_phrase(separated, separate_han_characters(about)), f"no {about}: {text}"
    for word in options.get("ban", ()):
        assert not contains_phrase(separated, separate_han_characters(word)), f"has {word}: {text}"

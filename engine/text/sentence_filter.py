"""Removes whole sentences from paragraphs, at the boundaries that a corpus has."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from engine.text.languages import detect_language
from engine.text.punctuation import apply_quote_style, detect_quote_style
from engine.text.segmenter import split_sentences
from engine.text.tokenizer import ProtectedPatterns, tokenize

_SAMPLE_PARAGRAPHS, _SAMPLE_CHARS = 200, 1000
# A noncharacter, so that the voice's own marker stays in the text.
_NO_UNITS = ProtectedPatterns(marker="\ufdef")


def sample_texts(paragraphs: Sequence[str]) -> list[str]:
    """Return the starts of evenly spaced `paragraphs`, for detecting language and style."""
    step = max(1, len(paragraphs) // _SAMPLE_PARAGRAPHS)
    return [paragraph[:_SAMPLE_CHARS] for paragraph in paragraphs[::step]]


def remove_sentences(
    paragraphs: Sequence[str], predicate: Callable[[str], object]
) -> tuple[list[str], int]:
    """Return `paragraphs` without the sentences that satisfy `predicate`, and their count.

    The result is parallel to `paragraphs`. A quotation that loses a sentence remains balanced.
    """
    sample = sample_texts(paragraphs)
    style = detect_quote_style(" ".join(sample))
    text = split_sentences(tokenize(paragraphs, _NO_UNITS), detect_language(sample))
    forms, ids, has_space = text.forms, text.ids.data, text.has_space.data

    def format_sentence(start: int, stop: int) -> str:
        pairs = zip(ids[start:stop], has_space[start:stop], strict=True)
        return apply_quote_style("".join([" " * space + forms[i] for i, space in pairs]), style)

    results, removed_count = [], 0
    for paragraph, (first, last) in zip(
        paragraphs, pairwise(text.paragraph_bounds.tolist()), strict=True
    ):
        bounds = text.bounds[first : last + 1].tolist()
        sentences = [format_sentence(start, stop).strip() for start, stop in pairwise(bounds)]
        retained = [sentence for sentence in sentences if not predicate(sentence)]
        removed_count += len(sentences) - len(retained)
        results.append(" ".join(retained) if len(retained) < len(sentences) else paragraph)
    return results, removed_count

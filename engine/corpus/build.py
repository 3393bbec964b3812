"""Builds a corpus from documents."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from engine.common.arrays import (
    Array,
    compute_offsets,
    count_keys,
    expand_ragged,
    gather_values,
    split_blocks,
)
from engine.common.background import run_in_background
from engine.common.progress import ProgressCallback, ignore_progress
from engine.common.sanitize import sanitize_text
from engine.common.stats import FileReport
from engine.corpus.corpus import Corpus, hash_token
from engine.corpus.ngram_index import build_trigram_table, compute_trigram_entries, encode_words
from engine.corpus.suffix_index import compute_suffix_entries
from engine.readers.document import Document, ReadResult
from engine.text import grammar, languages, punctuation
from engine.text.normalization import normalize_case, split_words
from engine.text.segmenter import SegmentedText, split_sentences
from engine.text.sentence_filter import sample_texts
from engine.text.tokenizer import DEFAULT_PATTERNS, ProtectedPatterns, tokenize

_MIN_POST_COUNT = 30
_MAX_POST_CHARS, _MAX_UNSPACED_POST_CHARS = 280, 140


def build_text_corpus(
    name: str,
    paragraphs: Sequence[str],
    language: str | None,
    patterns: ProtectedPatterns = DEFAULT_PATTERNS,
) -> Corpus:
    """Build a corpus from `paragraphs` that are not in a file."""
    return build_corpus(ReadResult([Document(name, list(paragraphs))], []), language, patterns)


def build_corpus(
    result: ReadResult,
    language: str | None,
    patterns: ProtectedPatterns,
    progress: ProgressCallback = ignore_progress,
) -> Corpus:
    """Build a corpus. Empties each document's paragraphs, so that the text is in memory once."""
    documents = result.documents
    paragraph_offsets = compute_offsets(np.array([len(each.paragraphs) for each in documents]))
    sample = sample_paragraphs(documents)
    language = language.lower().replace("_", "-") if language else languages.detect_language(sample)
    tokens = tokenize(_drain_paragraphs(documents, progress), patterns)

    progress("Finding sentences", 0)
    text = split_sentences(tokens, language)
    del tokens

    progress("Indexing", 0)
    symbols, form_word_counts, form_codes = _encode_forms(text.forms)
    [word_codes] = expand_ragged(text.ids, compute_offsets(form_word_counts), form_codes)
    # Both sorts use one buffer, because the allocator would retain a second after it was freed.
    buffer = np.empty(max(len(text.ids), len(word_codes)), np.uint64)
    trigram_entries = compute_trigram_entries(word_codes, buffer)
    with run_in_background(trigram_entries.sort):
        pos_tags = grammar.assign_pos_tags(text.forms, text.ids, languages.load_lexicon(language))
    trigram_positions, trigram_buckets = build_trigram_table(trigram_entries)
    progress("Indexing", 0.5)
    suffix_entries = compute_suffix_entries(text.ids, symbols, buffer)
    with run_in_background(suffix_entries.sort):
        remaining_words = _sum_to_sentence_stop(form_word_counts, text)
        remaining_words = remaining_words.astype(np.min_scalar_type(remaining_words.max()))
        form_lengths = np.fromiter(map(len, text.forms), np.int32, len(text.forms))
        remaining_chars = _sum_to_sentence_stop(form_lengths, text, count_spaces=True)

    word_offsets = compute_offsets(remaining_words[text.starts])
    sentence_ranges = pairwise(text.paragraph_bounds[paragraph_offsets].tolist())
    files = [
        FileReport(
            sanitize_text(document.name),
            int(word_offsets[stop] - word_offsets[start]),
            stop - start,
            dict(+document.skipped),
        )
        for document, (start, stop) in zip(documents, sentence_ranges, strict=True)
    ]
    return Corpus(
        language=language,
        quote_style=punctuation.detect_quote_style(" ".join(sample)),
        files=files,
        notices=[sanitize_text(notice) for notice in result.notices],
        speaker_aliases=sorted({*each.speaker_aliases for each in documents}),
        count_rows=[*document.counts for document in documents],
        post_chars=_measure_post_chars(sample, language),
        forms=text.forms,
        symbols=symbols,
        pos_tags=pos_tags,
        form_counts=count_keys(text.ids, len(text.forms)),
        tokens=text.ids,
        has_leading_space=text.has_space,
        nesting=text.nesting,
        parse_states=grammar.compute_parse_states(
            gather_values(pos_tags, text.ids), text.starts, text.stops
        ),
        remaining_words=remaining_words,
        remaining_chars=remaining_chars,
        starts=text.starts,
        stops=text.stops,
        bounds=text.bounds,
        first_word_forms=_find_first_word_forms(text, form_word_counts > 0),
        word_offsets=word_offsets,
        suffix_entries=suffix_entries,
        word_codes=word_codes,
        trigram_positions=trigram_positions,
        trigram_buckets=trigram_buckets,
    )


def sample_paragraphs(documents: Sequence[Document]) -> list[str]:
    return sample_texts([*document.paragraphs for document in documents])


def _measure_post_chars(sample: Sequence[str], language: str) -> int | None:
    lengths = sorted(map(len, sample))
    max_chars = _MAX_POST_CHARS if languages.has_spaces(language) else _MAX_UNSPACED_POST_CHARS
    if len(lengths) < _MIN_POST_COUNT or lengths[len(lengths) * 19 // 20] > max_chars:
        return None
    return lengths[len(lengths) // 2]


def _drain_paragraphs(documents: Sequence[Document], progress: ProgressCallback) -> Iterator[str]:
    total_count, done_count = sum(len(document.paragraphs) for document in documents), 0
    for document in documents:
        document.paragraphs.reverse()
        while document.paragraphs:
            if done_count % 1024 == 0:
                progress("Finding words", done_count / total_count)
            done_count += 1
            yield document.paragraphs.pop()


def _encode_forms(forms: Sequence[str]) -> tuple[Array, Array, Array]:
    """Return each form's symbol and word count, and the codes of all their words."""
    normalized = normalize_case("\0".join(forms)).split("\0")
    # Almost every form is one ASCII word, and `split_words` is ten times slower.
    words = [(f,) if f.isalnum() and f.isascii() else split_words(f) for f in normalized]
    return (
        np.fromiter(map(hash_token, normalized), np.uint64, len(forms)),
        np.fromiter(map(len, words), np.int32, len(forms)),
        np.array(encode_words(chain.from_iterable(words)), np.uint16),
    )


def _sum_to_sentence_stop(
    form_sizes: Array, text: SegmentedText, count_spaces: bool = False
) -> Array:
    """Return, for each token index, the sum of `form_sizes` up to its sentence's stop."""
    sums = np.zeros(len(text.ids) + 1, np.uint16)
    for block in split_blocks(len(text.stops), 2048):
        bounds = text.bounds[block.start : block.stop + 1]
        span = slice(bounds[0], bounds[-1])
        sizes = form_sizes.take(text.ids[span]) + (text.has_space[span] if count_spaces else 0)
        offsets = compute_offsets(sizes)
        stop_offsets = np.repeat(offsets[text.stops[block] - bounds[0]], np.diff(bounds))
        sums[span] = (stop_offsets - offsets[:-1]).clip(0, 0xFFFF)
    return sums


def _find_first_word_forms(text: SegmentedText, is_word: Array) -> Array:
    form_ids = np.zeros(len(text.starts), text.ids.dtype)
    pending, token_indices = np.arange(len(text.starts)), text.starts
    while len(pending):
        is_match = is_word[text.ids[token_indices]]
        form_ids[pending[is_match]] = text.ids[token_indices[is_match]]
        has_more = ~is_match & (token_indices + 1 < text.stops[pending])
        pending, token_indices = pending[has_more], token_indices[has_more] + 1
    return form_ids

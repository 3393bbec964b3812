"""One source, or a pool of sources, as token arrays."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import accumulate, chain
from operator import neg
from typing import Any, Concatenate
from zlib import adler32, crc32

import numpy as np

from engine.common.arrays import Array, compute_offsets, concatenate_ranges
from engine.common.stats import FileReport
from engine.corpus.ngram_index import MIN_NGRAM_SIZE, NgramIndex
from engine.corpus.suffix_index import SuffixIndex
from engine.text.normalization import find_first_word, normalize_case

_SAMPLE_SENTENCES = 500
_MAX_CACHED_SENTENCES = 10_000


def hash_token(normalized_token: str) -> int:
    """Return the token's symbol: a 64-bit hash that is equal in every corpus and process."""
    data = normalized_token.encode()
    return adler32(data) << 32 | crc32(data)


@dataclass(eq=False, repr=False)
class Corpus:
    """A form is a distinct token as spelled. Token index n is the boundary before token n."""

    language: str
    quote_style: str
    files: list[FileReport]
    notices: list[str]
    speaker_aliases: list[str]
    count_rows: list[tuple[int, Sequence[str]]]
    post_chars: int | None
    """The median paragraph length if the source is posts or headlines, else None."""

    # Indexed by form id.
    forms: list[str]
    symbols: Array
    pos_tags: Array
    form_counts: Array

    # Indexed by token index.
    tokens: Array
    has_leading_space: Array
    nesting: Array
    parse_states: Array
    remaining_words: Array
    """The number of words from here to the end of the sentence. The type may be `uint8`."""
    remaining_chars: Array

    # Indexed by sentence index. `SegmentedText` defines the first three.
    bounds: Array
    starts: Array
    stops: Array
    first_word_forms: Array
    """The form id of the first word, or 0 for a sentence without words."""
    word_offsets: Array
    """The index in `word_codes` of the first word."""

    suffix_entries: Array
    word_codes: Array
    trigram_positions: Array
    trigram_buckets: Array

    file_sources: list[int] = field(default_factory=list)
    """In a pool, the index of each file's source in the voice. Otherwise empty."""

    cache_key: str | None = field(init=False, default=None)
    """Identifies this content across processes. None if the corpus is not cached."""
    is_guest: bool = field(init=False, default=False)
    derived_values: dict[Hashable, Any] = field(init=False, default_factory=dict)
    """The results of `cache_per_corpus` functions."""
    suffix_index: SuffixIndex = field(init=False)
    ngram_index: NgramIndex = field(init=False)
    _sentences: dict[int, str] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.suffix_index = SuffixIndex(self.tokens, self.symbols, self.suffix_entries)
        self.ngram_index = NgramIndex(self.word_codes, self.trigram_positions, self.trigram_buckets)

    @property
    def word_count(self) -> int:
        return len(self.word_codes)

    def get_text(self, start: int, stop: int) -> str:
        """Return tokens `start` to `stop`, with the first token's leading space."""
        forms, tokens = self.forms, self.tokens[start:stop].tolist()
        pairs = zip(tokens, self.has_leading_space[start:stop].tolist(), strict=True)
        return "".join(
            [" " + forms[token] if has_space else forms[token] for token, has_space in pairs]
        )

    def get_symbols(self, start: int, stop: int) -> tuple[int, ...]:
        return tuple(map(self.symbols.data.__getitem__, self.tokens.data[start:stop]))

    def get_tags(self, token_indices: Array) -> Array:
        return self.pos_tags.take(self.tokens.take(token_indices, mode="clip"))

    def take_symbols(self, token_indices: Array) -> Array:
        return self.symbols.take(self.tokens.take(token_indices, mode="wrap"))

    def count_words(self, starts: Array, stops: Array) -> Array:
        """Return the number of words in each span, which must stop before its sentence does."""
        return self.remaining_words.take(starts).astype(np.int32) - self.remaining_words.take(stops)

    def sum_over_spans(self, form_values: Array, starts: Array, stops: Array) -> Array:
        """Return the sum of `form_values`, which is indexed by form id, over each span."""
        lengths = stops - starts
        sums = np.append(0, form_values[self.tokens[concatenate_ranges(starts, lengths)]].cumsum())
        return np.diff(sums[compute_offsets(lengths)])

    def find_sentence_index(self, token_index: int) -> int:
        return bisect_right(self.bounds.data, token_index) - 1

    def find_sentence_indices(self, token_indices: Array) -> Array:
        return self.bounds.searchsorted(token_indices, "right") - 1

    def find_words(self, codes: list[int]) -> tuple[int, int] | None:
        """Return the token range of one occurrence of three or more words, given as `codes`."""
        if len(codes) < MIN_NGRAM_SIZE:
            return None
        if (position := self.ngram_index.find_ngram(codes, len(codes))) is None:
            return None
        index = bisect_right(self.word_offsets.data, position) - 1
        start, stop = self.starts.data[index], self.stops.data[index]
        # `remaining_words` decreases through a sentence.
        counts, first = (
            self.remaining_words.data[start:stop],
            self.word_offsets.data[index + 1] - position,
        )
        offsets = (bisect_left(counts, -count, key=neg) for count in (first, first - len(codes)))
        return start + min(next(offsets), stop - start - 1), start + next(offsets)

    def get_sentence(self, sentence_index: int) -> str:
        """Cached, since quotes keep drawing on the same sentences."""
        if (text := self._sentences.get(sentence_index)) is None:
            if len(self._sentences) >= _MAX_CACHED_SENTENCES:
                self._sentences.clear()
            start, stop = self.bounds.data[sentence_index : sentence_index + 2]
            text = self._sentences[sentence_index] = self.get_text(start, stop).lstrip()
        return text

    def get_sentence_codes(self, sentence_index: int) -> Sequence[int]:
        offsets = self.word_offsets.data
        return self.word_codes[offsets[sentence_index] : offsets[sentence_index + 1]].tolist()

    def iter_sentences(self) -> Iterator[str]:
        return chain.from_iterable(map(self.iter_file_sentences, range(len(self.files))))

    def iter_file_sentences(self, file_index: int) -> Iterator[str]:
        stop = self._file_stops[file_index]
        start = stop - self.files[file_index].sentences
        indices = start + np.flatnonzero(self.first_word_forms[start:stop])
        return map(self.get_sentence, indices.tolist())

    @cached_property
    def splice_groups(self) -> Array:
        """A label for each sentence. A splice within this corpus joins two different labels.

        It is the source's index if there are several sources, and otherwise the sentence's.
        """
        if len(set(self.file_sources)) > 1:
            return np.repeat(self.file_sources, [file.sentences for file in self.files])
        return np.arange(len(self.starts), dtype=np.int32)

    def find_file_indices(self, sentence_indices: Array) -> Array:
        return np.searchsorted(self._file_stops, sentence_indices, "right")

    def get_file_name(self, sentence_index: int) -> str:
        return self.files[bisect_right(self._file_stops, sentence_index)].name

    @cached_property
    def _file_stops(self) -> list[int]:
        return list(accumulate(file.sentences for file in self.files))

    @cached_property
    def starter_forms(self) -> list[int]:
        """The ids of the forms that begin a sentence."""
        return (np.flatnonzero(np.bincount(self.first_word_forms)[1:]) + 1).tolist()

    @cached_property
    def starter_words(self) -> dict[int, str]:
        """Maps each of `starter_forms` to its first word."""
        return {form_id: find_first_word(self.forms[form_id]) for form_id in self.starter_forms}

    @cached_property
    def is_capitalized(self) -> bool:
        """Whether most sentences, in a sample of them, begin with a capital letter."""
        form_ids = self.first_word_forms[:: len(self.starts) // _SAMPLE_SENTENCES + 1].tolist()
        words = [find_first_word(self.forms[form_id]) for form_id in form_ids if form_id]
        return sum(word[0].isupper() for word in words) > len(words) / 2

    @cached_property
    def vocabulary(self) -> str:
        """Line n is form n in normalized case. Line 0 is empty."""
        return normalize_case("\n".join(["", *self.forms[1:]]))

    def find_forms(self, pattern: re.Pattern[str]) -> list[int]:
        """Return the ids of the forms in whose normalized spelling `pattern` matches."""
        form_ids, form_id, offset = [], 0, 0
        for match in pattern.finditer(self.vocabulary):
            form_id += self.vocabulary.count("\n", offset, match.start())
            offset = match.start()
            form_ids.append(form_id)
        return form_ids


def cache_per_corpus[**P, Result](
    function: Callable[Concatenate[Corpus, P], Result],
) -> Callable[Concatenate[Corpus, P], Result]:
    """Cache results on the corpus itself, so that they are freed with it."""

    @wraps(function)
    def get_result(corpus: Corpus, /, *arguments: P.args, **keywords: P.kwargs) -> Result:
        key = function, arguments, *keywords.items()
        if key not in corpus.derived_values:
            corpus.derived_values[key] = function(corpus, *arguments, **keywords)
        return corpus.derived_values[key]

    return get_result

"""What was recently shown or rated, and how much of it a sentence repeats."""

from collections.abc import Hashable, Sequence
from itertools import chain, repeat
from random import Random
from weakref import WeakKeyDictionary

import numpy as np

from engine.common.arrays import Array, compute_offsets, concatenate_ranges, find_members
from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.corpus.splices import Spans, SpliceBatch
from engine.generation.batch import Scores
from engine.generation.candidates import Span
from engine.generation.freshness import list_ngrams
from engine.generation.parameters import Parameters
from engine.generation.sampling import sample_uniform

OVERLAP_WORDS, _ENDING_WORDS = 8, 3
_SOURCE_SENTENCES_PER_COOLDOWN = 4
_TYPICAL_WORD_COUNT = 16
_MIN_UNUSED_SHARE = 0.25
_ANY_PART = 2
_WORD_BUCKETS, _PAIR_BUCKETS = 1 << 16, 1 << 18


class Novelty:
    """`codes` parameters are a sentence's words, as `encode_words` returns them."""

    def __init__(
        self, sources: Sequence[Corpus], parameters: Parameters, is_persistent: bool = False
    ) -> None:
        """`is_persistent` is whether later runs will know what this one showed."""
        self._is_persistent = is_persistent
        self._sources, self._parameters = sources, parameters
        self._source_sentence_count = sum(len(corpus.starts) for corpus in sources)
        # A short text would run out of usable n-grams if each had the whole cooldown.
        cooldown = self._source_sentence_count // _SOURCE_SENTENCES_PER_COOLDOWN
        self._cooldown, self._clock = min(cooldown, parameters.history_size), 0
        self.good_quotes: Sequence[Corpus] = ()
        self._sentence_hashes: set[int] = set()
        self._last_uses: dict[Hashable, int] = {}
        """The `_clock` of the latest sentence with each n-gram or ending."""
        self._counts = np.zeros(_WORD_BUCKETS + _PAIR_BUCKETS, np.float32)
        self._uncounted: list[Sequence[int]] = []
        self._sentence_uses = WeakKeyDictionary[Corpus, Array]()
        """By sentence, the `_clock` of the latest use of a long prefix, a long suffix, any part."""
        self._guest_orders = WeakKeyDictionary[Corpus, Array]()

    def list_guest_sentences(self, guest: Corpus, rng: Random) -> Array:
        """Return the sentences that may end a joke now: a window that moves through a shuffle.

        Offered all of a guest at once, every voice would open with the same few punchlines.
        """
        if (order := self._guest_orders.get(guest)) is None:
            # Two voices must get different orders from the same seed.
            own_rng = Random(rng.random() + sum(corpus.word_count for corpus in self._sources))
            order = self._guest_orders[guest] = sample_uniform(own_rng, len(guest.starts)).argsort()
        start = self._clock * self._parameters.guest_window_step
        return order.take(start + np.arange(self._parameters.guest_window), mode="wrap")

    @property
    def is_blank(self) -> bool:
        """Whether nothing tells this run from any other run on the same text."""
        return not (self._clock or self._is_persistent)

    def add_sentence(self, codes: Sequence[int], spans: Sequence[Span] = ()) -> None:
        self._clock += 1
        self._uncounted.append(codes)
        self._sentence_hashes.add(hash(tuple(codes)))
        self._last_uses |= dict.fromkeys(list_ngrams(codes, OVERLAP_WORDS), self._clock)
        self._last_uses[tuple(codes[-_ENDING_WORDS:])] = self._clock
        if self._clock % (4 * (size := self._parameters.history_size)) == 0:
            self._last_uses = {k: v for k, v in self._last_uses.items() if v > self._clock - size}
        for corpus, start, stop in spans:
            uses, index = self._get_sentence_uses(corpus), corpus.find_sentence_index(start)
            uses[_ANY_PART, index] = self._clock
            if stop - start >= OVERLAP_WORDS:
                uses[int(start > corpus.starts.data[index]), index] = self._clock

    def has_sentence(self, codes: Sequence[int]) -> bool:
        return hash(tuple(codes)) in self._sentence_hashes

    def has_recent_ngram(self, codes: Sequence[int]) -> bool:
        ngrams = list_ngrams(codes, OVERLAP_WORDS)
        last_use = max(map(self._last_uses.get, ngrams, repeat(0)), default=0)
        return last_use > max(self._clock - self._cooldown, 0)

    def has_recent_ending(self, codes: Sequence[int]) -> bool:
        last_use = self._last_uses.get(tuple(codes[-_ENDING_WORDS:]), 0)
        return last_use > max(self._clock - self._parameters.history_size, 0)

    def compute_unused_share(self) -> float:
        """Return the share of the source sentences that no recent quote drew on."""
        first_use = max(self._clock - self._parameters.history_size, 0)
        uses = (self._get_sentence_uses(corpus)[_ANY_PART] for corpus in self._sources)
        used_count = sum(np.count_nonzero(each > first_use) for each in uses)
        return 1 - int(used_count) / max(self._source_sentence_count, 1)

    def is_depleted(self) -> bool:
        # Recent splices cannot deplete a long text, which spares it the count.
        is_short = self._source_sentence_count < 4 * self._parameters.history_size
        return is_short and self.compute_unused_share() < _MIN_UNUSED_SHARE

    def find_likely_overlaps(self, batch: SpliceBatch) -> Array:
        """Return a mask of the splices with a long side of a recent or a good quote.

        The filters would reject them, but only after the cost of scoring and building them.
        """
        left, right = batch.prefix_corpus, batch.suffix_corpus
        prefix_words = left.count_words(batch.prefix_start, batch.prefix_end)
        suffix_words = right.remaining_words[batch.suffix_start] + batch.shared_count
        has_prefix = self._find_used_sides(left, 0, batch.prefix_sentence) & (
            prefix_words >= OVERLAP_WORDS
        )
        has_suffix = self._find_used_sides(right, 1, batch.suffix_sentence) & (
            suffix_words >= OVERLAP_WORDS
        )
        return has_prefix | has_suffix

    def measure_repetition(self, groups: Sequence[Spans], row_count: int) -> Scores:
        """Return how often each row's words and word pairs were shown.

        Both are scaled to a typical length. As plain sums they would favour short sentences.
        """
        if not self._clock:
            return {}
        self._update_counts()
        totals = np.zeros((3, row_count))
        for spans in groups:
            for total, values in zip(totals, self._sum_counts(spans), strict=True):
                total += np.bincount(spans.rows, values, row_count)
        words, pairs = _TYPICAL_WORD_COUNT * totals[:2] / np.maximum(totals[2], 1)
        return {"repeated_words": words, "repeated_pairs": pairs}

    def _find_used_sides(self, corpus: Corpus, side: int, sentence_indices: Array) -> Array:
        first_use = max(self._clock - self._cooldown, 0)
        is_used = self._get_sentence_uses(corpus)[side, sentence_indices] > first_use
        for quotes in self.good_quotes:
            is_used |= _find_quoted_sides(quotes, corpus)[side, sentence_indices]
        return is_used

    def _get_sentence_uses(self, corpus: Corpus) -> Array:
        if (uses := self._sentence_uses.get(corpus)) is None:
            uses = self._sentence_uses[corpus] = np.zeros((3, len(corpus.starts)), np.int32)
        return uses

    def _sum_counts(self, spans: Spans) -> tuple[Array, Array, Array]:
        """Return the summed counts of each span's words and of its pairs, and its word count."""
        corpus, starts, stops, _ = spans
        # A search cuts each sentence many times, so it is cheaper to sum over whole ones.
        sentences, inverse = np.unique(corpus.find_sentence_indices(starts), return_inverse=True)
        lengths = corpus.word_offsets[sentences + 1] - corpus.word_offsets[sentences]
        codes = corpus.word_codes.take(concatenate_ranges(corpus.word_offsets[sentences], lengths))
        sums = np.zeros((2, len(codes) + 1))
        np.cumsum(self._counts.take(_find_buckets(codes, lengths)), axis=1, out=sums[:, 1:])
        ends = lengths.cumsum()[inverse]
        first = ends - corpus.remaining_words[starts]
        last = ends - corpus.remaining_words[stops] * (stops < corpus.stops[sentences][inverse])
        words, pairs = sums.take(last, axis=1) - sums.take(first, axis=1)
        return words, pairs, last - first

    def _update_counts(self) -> None:
        if sentences := self._uncounted:
            self._counts *= 0.5 ** (len(sentences) / self._parameters.history_size)
            codes = np.fromiter(chain.from_iterable(sentences), np.uint16)
            buckets = _find_buckets(codes, np.array(list(map(len, sentences)))).ravel()
            np.add.at(self._counts, buckets, 1)
            self._counts[_WORD_BUCKETS], self._uncounted = 0, []
            # A word recurs so much more than a pair that only whether it was shown matters.
            self._counts[codes] = np.minimum(self._counts[codes], 1)


def _find_buckets(codes: Array, lengths: Array) -> Array:
    """Return each word's bucket, and that of the pair it ends. First words share an empty one."""
    words = codes.astype(np.intp)
    pairs = (np.roll(words, 1) * 7_368_787 + words * 2_833) & _PAIR_BUCKETS - 1
    pairs[compute_offsets(lengths)[:-1][lengths > 0]] = 0
    return np.stack([words, _WORD_BUCKETS + pairs])


@cache_per_corpus
def _find_quoted_sides(quotes: Corpus, corpus: Corpus) -> Array:
    """Return masks of the sentences that begin, and that end, with the words that a quote does."""
    return np.array(list(map(find_members, _hash_sides(corpus), _hash_sides(quotes), strict=True)))


@cache_per_corpus
def _hash_sides(corpus: Corpus) -> Array:
    """Return a hash of each sentence's first `OVERLAP_WORDS` words, and one of its last."""
    starts = np.stack([corpus.word_offsets[:-1], corpus.word_offsets[1:] - OVERLAP_WORDS])
    hashes = np.zeros(starts.shape, np.uint64)
    for offset in range(OVERLAP_WORDS):
        hashes = hashes * np.uint64(1_000_003) + corpus.word_codes.take(
            starts + offset, mode="clip"
        )
    return hashes

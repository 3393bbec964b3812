"""A sample of a source's sentences, by which its text is recognized after an edit or a move."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.corpus.ngram_index import MIN_NGRAM_SIZE

_MAX_PROBE_COUNT, _MIN_PROBE_COUNT = 64, 8
_MAX_PROBE_WORDS = 10
_WORD_DIGITS = 4


class Signature(NamedTuple):
    """Describes one source."""

    word_count: int
    file_count: int
    probes: str
    """The word hashes that start evenly spaced sentences, in hexadecimal, separated by spaces."""

    def find_probes(self, corpora: Sequence[Corpus]) -> list[bool]:
        """Return, for each probe, whether one of `corpora` contains it."""
        probes = (np.frombuffer(bytes.fromhex(each), ">u2") for each in self.probes.split())
        return [
            any(corpus.ngram_index.contains_ngram(probe.tolist(), len(probe)) for corpus in corpora)
            for probe in probes
        ]

    def count_long_matches(self, corpora: Sequence[Corpus], min_words: int) -> int:
        """Return how many distinct probes of at least `min_words` are in one of `corpora`."""
        probes = {each for each in self.probes.split() if len(each) >= _WORD_DIGITS * min_words}
        return sum(self._replace(probes=" ".join(probes)).find_probes(corpora))


def compute_signatures(corpora: Sequence[Corpus]) -> list[Signature]:
    """Return a signature for each source of the voice whose text is `corpora`, in source order."""
    ranges_by_source = defaultdict[int, list[tuple[Corpus, int, int]]](list)
    for corpus_index, corpus in enumerate(corpora):
        start = 0
        for file_index, file in enumerate(corpus.files):
            source_index = corpus.file_sources[file_index] if corpus.file_sources else corpus_index
            ranges_by_source[source_index].append((corpus, start, start + file.sentences))
            start += file.sentences
    probe_count = max(_MIN_PROBE_COUNT, min(_MAX_PROBE_COUNT, 512 // len(ranges_by_source)))
    signatures = []
    for _, ranges in sorted(ranges_by_source.items()):
        (corpus, start, _), (_, _, stop) = ranges[0], ranges[-1]
        offsets = corpus.word_offsets[start : stop + 1]
        probes = _sample_probes(corpus.word_codes, offsets, probe_count)
        signatures.append(Signature(int(offsets[-1] - offsets[0]), len(ranges), probes))
    return signatures


def _sample_probes(word_codes: Array, sentence_offsets: Array, probe_count: int) -> str:
    # Spacing by word favours long sentences, which seldom recur in an unrelated text.
    first, last = int(sentence_offsets[0]), int(sentence_offsets[-1])
    positions = (
        first + np.arange(probe_count if last > first else 0) * (last - first) // probe_count
    )
    stops = sentence_offsets.searchsorted(positions.astype(sentence_offsets.dtype), "right")
    probes = (
        word_codes[sentence_offsets[stop - 1] : sentence_offsets[stop]][:_MAX_PROBE_WORDS]
        for stop in dict.fromkeys(stops.tolist())
    )
    return " ".join(p.astype(">u2").tobytes().hex() for p in probes if len(p) >= MIN_NGRAM_SIZE)

"""Finds labelled splices in the training texts again, to compute the packaged scorer's inputs.

Labels hold text and no positions, so they survive changes to the tokenizer and to the texts.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus
from engine.generation.generators.join_search import Joins
from engine.generation.generators.splice import build_splices
from engine.training.excerpts import get_source, get_text_name
from engine.training.pool import SpliceInputs, concatenate_inputs, extract_inputs, make_request
from engine.training.samples import Sample

_MAX_MATCHES = 500


class _Sentence(NamedTuple):
    text: str
    excerpt_index: int
    start: int
    stop: int


def locate_labels(
    excerpts: Sequence[Corpus], samples: Sequence[Sample]
) -> tuple[SpliceInputs, Array]:
    """Return the inputs of the single sentences that were found, and their indices in `samples`."""
    forward, backward = defaultdict(list), defaultdict(list)
    for index, corpus in enumerate(excerpts):
        name = get_text_name(get_source(corpus))
        for start, stop in zip(corpus.starts.data, corpus.stops.data, strict=True):
            text = corpus.get_text(start, stop).lstrip().lower()
            forward[name].append(_Sentence(text, index, start, stop))
            backward[name].append(_Sentence(text[::-1], index, start, stop))
    for sentences in (*forward.values(), *backward.values()):
        sentences.sort()

    rows_by_pair = defaultdict(list)
    for row, sample in enumerate(samples):
        prefix, suffix = sample.prefix.lower(), sample.suffix.lstrip().lower()
        if sample.context or not suffix:
            continue
        prefix_sentences = _find_sentences(forward[get_text_name(sample.prefix_source)], prefix)
        donors = _find_sentences(backward[get_text_name(sample.suffix_source)], suffix[::-1])
        if prefix_sentences and donors:
            shared = min(prefix_sentences.keys() & donors.keys(), default=-1)
            prefix_sentence, donor = (
                prefix_sentences.get(shared, prefix_sentences[min(prefix_sentences)]),
                donors.get(shared, donors[min(donors)]),
            )
            left, right = excerpts[prefix_sentence.excerpt_index], excerpts[donor.excerpt_index]
            end = _find_split(left, prefix_sentence, len(prefix_sentence.text) - len(prefix))
            suffix_start = _find_split(right, donor, len(suffix))
            rows_by_pair[left, right].append((prefix_sentence.start, end, suffix_start, row))

    parts, found_rows = [], []
    for (left, right), rows in rows_by_pair.items():
        *joins, row_indices = np.array(rows).T
        batch, kept = build_splices(make_request(left, right), Joins.from_indices(*joins))
        parts.append(extract_inputs(batch))
        found_rows.append(row_indices[kept])
    return concatenate_inputs(parts), np.concatenate(found_rows)


def _find_sentences(sentences: Sequence[_Sentence], prefix: str) -> dict[int, _Sentence]:
    """Return one sentence that starts with `prefix` for each excerpt index."""
    start = bisect_left(sentences, prefix, key=lambda sentence: sentence.text)
    window = sentences[start : start + _MAX_MATCHES]
    return {
        each.excerpt_index: each for each in takewhile(lambda s: s.text.startswith(prefix), window)
    }


def _find_split(corpus: Corpus, sentence: _Sentence, remaining_chars: int) -> int:
    """Return the token index that has nearest to `remaining_chars` after it."""
    lengths = corpus.remaining_chars[sentence.start : sentence.stop].astype(int)
    return sentence.start + int(abs(lengths - remaining_chars - 0.4).argmin())

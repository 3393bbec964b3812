"""Builds a few corpora from many sources.

Generation costs time for each corpus, and two short ones seldom have a good join between them. So
sources share a corpus, a pool, if they are tokenized alike and have about the same weight for each
character. Sampling a pool's text uniformly then gives each source its weight within a factor of 2.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby

from engine.common.progress import ProgressCallback
from engine.config.sources import Source
from engine.corpus.build import build_corpus, sample_paragraphs
from engine.corpus.corpus import Corpus
from engine.readers.document import ReadResult
from engine.text.languages import detect_language
from engine.text.tokenizer import ProtectedPatterns

_MAX_POOL_CHARS = 64 << 20
_MIN_DETECTABLE_CHARS = 1000
_MIN_LANGUAGE_SHARE = 0.1


@dataclass
class _Member:
    index: int
    result: ReadResult
    char_count: int
    language: str
    is_language_uncertain: bool


def build_pools(
    sources: Sequence[Source], weights: Sequence[float], progress: ProgressCallback
) -> list[Corpus]:
    """Return the pools, the first source's first. `weights` is empty, or parallel to `sources`."""
    members = [
        _read_member(index, source, partial(_report_progress, progress, index, len(sources)))
        for index, source in enumerate(sources)
    ]
    _correct_languages([member for member in members if member.is_language_uncertain])
    groups = defaultdict[object, list[_Member]](list)
    for member, source, weight in zip(members, sources, weights or [1] * len(sources), strict=True):
        density = None
        if weight and member.char_count:
            density = math.floor(math.log2(weight) - math.log2(member.char_count))
        has_counts = any(document.counts for document in member.result.documents)
        settings = source.settings
        groups[member.language, settings.marker, settings.units, density, has_counts].append(member)
    return [
        _build_pool(pool, sources[pool[0].index], progress)
        for group in groups.values()
        for pool in _split_group(group)
    ]


def _report_progress(
    progress: ProgressCallback, index: int, source_count: int, _activity: str, fraction: float
) -> None:
    progress(f"Reading {source_count} sources", (index + fraction) / source_count)


def _read_member(index: int, source: Source, progress: ProgressCallback) -> _Member:
    result, language = source.read(progress), source.settings.options.language
    char_count = sum(sum(map(len, document.paragraphs)) for document in result.documents)
    is_uncertain = not language and char_count < _MIN_DETECTABLE_CHARS
    language = language or detect_language(sample_paragraphs(result.documents))
    return _Member(index, result, char_count, language, is_uncertain)


def _correct_languages(members: Sequence[_Member]) -> None:
    """Replace an undetermined or rare language with that of all `members` together."""
    documents = [*member.result.documents for member in members]
    common_language = detect_language(sample_paragraphs(documents))
    counts = Counter(member.language for member in members)
    for member in members:
        if member.language == "und" or counts[member.language] < _MIN_LANGUAGE_SHARE * len(members):
            member.language = common_language


def _split_group(group: Sequence[_Member]) -> list[list[_Member]]:
    """Bound each pool's size, since a corpus holds at most 2**28 tokens."""
    pairs = zip(accumulate(member.char_count for member in group), group, strict=True)
    return [
        [member for _, member in pool]
        for _, pool in groupby(pairs, lambda pair: pair[0] // _MAX_POOL_CHARS)
    ]


def _build_pool(members: Sequence[_Member], source: Source, progress: ProgressCallback) -> Corpus:
    result = ReadResult(
        [*member.result.documents for member in members],
        [*member.result.notices for member in members],
    )
    patterns = ProtectedPatterns(source.settings.marker, source.settings.units)
    corpus = build_corpus(result, members[0].language, patterns, progress)
    corpus.file_sources = [member.index for member in members for _ in member.result.documents]
    return corpus

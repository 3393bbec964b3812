"""Decides whether stored ratings belong to a voice, by comparing texts."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from engine.common.errors import VoiceError
from engine.common.progress import ignore_progress
from engine.config.options import Options
from engine.config.sources import hash_file, resolve_config
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.corpus.ngram_index import encode_words
from engine.storage.catalog import Identity, StoredVoice, compute_key
from engine.storage.signature import Signature
from engine.text.normalization import split_normalized_words

_MIN_EDITED_SHARE = 0.5
"""Of the shorter of the rated and the current text, at an unchanged path."""
_MIN_MOVED_SHARE = 0.7
"""Of each of the two texts, at a new path."""
_MIN_TRIMMED_MATCH_COUNT = 4
_MIN_PIECE_WORDS = 5
_MIN_LONG_MATCH_COUNT, _MIN_LONG_PROBE_WORDS = 3, 8
"""Unrelated texts do not share this many sampled sentences of this length."""


class Match(Enum):
    SAME = auto()
    """The ratings are this voice's."""
    REPLACED = auto()
    """They are of a text that these paths no longer hold."""
    ALL_SPEAKERS = auto()
    """They are of the same sources with every speaker, so they may contain others' words."""
    RELATED = auto()
    """They share a source or much text with this voice. Only the user can decide."""


class VoiceMatcher:
    """Compares stored voices with `collection`, which `identity` describes."""

    def __init__(self, collection: CorpusCollection, identity: Identity, load_time_ns: int) -> None:
        self._collection, self._identity, self._load_time_ns = collection, identity, load_time_ns
        self._signatures = [Signature(*values) for values in identity.signatures]

    @cached_property
    def full_identity(self) -> Identity:
        """The identity with its digest, unless a source file changed since it was loaded."""
        with suppress(OSError, VoiceError):
            files = [*source.list_files() for source in self._collection.config.sources]
            digest = compute_key(sorted(map(hash_file, files)))
            if all(file.stat().st_ctime_ns <= self._load_time_ns for file in files):
                return self._identity._replace(digest=digest)
        return self._identity

    def match_voice(self, stored: StoredVoice) -> Match | None:
        current = self._identity
        if not (identity := stored.identity or self._identities_by_key.get(stored.key)):
            # Without the old paths, a moved file is indistinguishable from a copy.
            return Match.RELATED if self._shares_text(stored) else None
        is_same_speaker = not set(identity.speakers).isdisjoint(current.speakers)
        if identity.paths != current.paths:
            return self._match_other_paths(stored, identity) if is_same_speaker else None
        if is_same_speaker and identity.column == current.column:
            return Match.SAME if self._is_edited_text(stored, identity) else Match.REPLACED
        # Naming the default column, or the only speaker, selects the same text.
        if self._is_identical_text(identity):
            return Match.SAME
        if not is_same_speaker and identity.speakers == [""]:
            return Match.ALL_SPEAKERS
        is_owner = identity.is_speaker_detected and current.speakers == [""]
        is_related = is_owner or (is_same_speaker and self._shares_text(stored))
        return Match.RELATED if is_related else None

    def has_any_source(self, identity: Identity) -> bool:
        """Return whether the voice still has a part of one of the sources of `identity`."""
        corpora, signatures = self._collection.corpora, [Signature(*v) for v in identity.signatures]
        results = [signature.find_probes(corpora) for signature in signatures]
        counts = (each.count_long_matches(corpora, _MIN_LONG_PROBE_WORDS) for each in signatures)
        return (
            sum(counts) >= _MIN_LONG_MATCH_COUNT
            or any(self._iter_kept_sources(identity, results))
            or self._has_same_files(identity)
        )

    @cached_property
    def _identities_by_key(self) -> dict[str, Identity]:
        """The identities that these paths can have in format 1, which has no voice.json."""
        current = self._identity
        return {
            compute_key([*current.paths, speaker, column]): Identity(
                current.paths, [speaker], column
            )
            for speaker in (*current.speakers, "")
            for column in (current.column, "")
        }

    def _match_other_paths(self, stored: StoredVoice, identity: Identity) -> Match | None:
        paths = self._identity.paths
        old_paths = set(identity.paths) - set(paths)
        if len(identity.paths) == len(paths) and self._is_moved_text(stored, identity):
            return Match.RELATED if self._is_still_held(stored, identity) else Match.SAME
        # A source that is opened alone is not mistaken for an intact mashup that contains it.
        if len(paths) == 1 and paths[0] in identity.paths and all(map(os.path.exists, old_paths)):
            return None
        is_related = old_paths != set(identity.paths) or self._shares_text(stored)
        return Match.RELATED if is_related else None

    def _is_identical_text(self, identity: Identity) -> bool:
        if identity.signatures:
            return identity.signatures == self._identity.signatures
        return identity.word_count == self._identity.word_count and self._has_same_files(identity)

    def _has_same_files(self, identity: Identity) -> bool:
        return bool(identity.digest) and identity.digest == self.full_identity.digest

    def _has_same_input(self, identity: Identity) -> bool:
        """Return whether only a reader or a reading option can make the texts differ."""
        current = self._identity
        is_same_part = (identity.speakers[0], identity.column) == (
            current.speakers[0],
            current.column,
        )
        return is_same_part and self._has_same_files(identity)

    def _is_edited_text(self, stored: StoredVoice, identity: Identity) -> bool:
        """Return whether each source kept its text, though text may have been added or cut."""
        if identity.signatures == self._identity.signatures or self._has_same_input(identity):
            return True
        results = _find_probes(stored, self._collection.corpora)
        return all(self._iter_kept_sources(identity, results))

    def _iter_kept_sources(self, identity: Identity, results: list[list[bool]]) -> Iterator[bool]:
        """Yield whether each source of `identity` kept its text, given its probes' `results`."""
        size_ratios = [1.0] * len(results)
        if len(identity.signatures) == len(self._signatures):
            pairs = zip(identity.signatures, self._signatures, strict=True)
            size_ratios = [new.word_count / (Signature(*old).word_count or 1) for old, new in pairs]
        return (
            _has_share(found, _MIN_EDITED_SHARE)
            or (
                sum(found) >= _MIN_TRIMMED_MATCH_COUNT
                and _has_share(found, _MIN_EDITED_SHARE * ratio)
            )
            for found, ratio in zip(results, size_ratios, strict=True)
        )

    def _is_moved_text(self, stored: StoredVoice, identity: Identity) -> bool:
        word_counts = identity.word_count, self._identity.word_count
        if min(word_counts) < _MIN_MOVED_SHARE * max(word_counts):
            return False
        # One file of a directory is not that directory's voice, nor the reverse.
        has_directory = [
            any(Signature(*values).file_count > 1 for values in each.signatures)
            for each in (identity, self._identity)
        ]
        if identity.signatures and has_directory[0] != has_directory[1]:
            return False
        results = _find_probes(stored, self._collection.corpora)
        if any(results) and all(_has_share(found, _MIN_MOVED_SHARE) for found in results):
            return True
        return word_counts[0] == word_counts[1] and self._has_same_input(identity)

    def _is_still_held(self, stored: StoredVoice, identity: Identity) -> bool:
        """Return whether a path that only `identity` has holds its text, or cannot be checked."""
        options = self._collection.config.settings.options
        options = Options(all_speakers=True, column=options.column, encoding=options.encoding)
        # A voice directory in a mashup is one path, but may have several signatures.
        has_own_signatures = len(identity.signatures) == len(identity.paths)
        current_paths = set(map(Path, self._identity.paths))
        for index, path in enumerate(map(Path, identity.paths)):
            if path in current_paths:
                continue
            try:
                if not (path.is_dir() or (path.is_file() and path.stat().st_size)):
                    continue
                corpora = CorpusCollection(resolve_config([path], options), ignore_progress).corpora
            except OSError, VoiceError:
                if path.is_file() or not os.access(path, os.R_OK):
                    return True
                continue
            results = (
                [Signature(*identity.signatures[index]).find_probes(corpora)]
                if has_own_signatures
                else _find_probes(stored, corpora)
            )
            if not any(results) or _has_any_share(results):
                return True
        return False

    def _shares_text(self, stored: StoredVoice) -> bool:
        return _has_any_share(_find_probes(stored, self._collection.corpora))


def _has_share(found: Sequence[bool], min_share: float) -> bool:
    return sum(found) >= min_share * len(found)


def _has_any_share(results: Sequence[Sequence[bool]]) -> bool:
    return any(found and _has_share(found, _MIN_EDITED_SHARE) for found in results)


def _find_probes(stored: StoredVoice, corpora: Sequence[Corpus]) -> list[list[bool]]:
    """Return, for each source of `stored`, whether `corpora` contain each sample of its text."""
    if stored.identity and stored.identity.signatures:
        return [Signature(*values).find_probes(corpora) for values in stored.identity.signatures]
    # Releases before 0.3.0 stored no signatures, so the rated pieces are the samples.
    names = {Path(path).name for path in stored.identity.paths} if stored.identity else set()
    names |= {corpus.files[0].name for corpus in corpora if len(corpus.files) == 1}
    results = defaultdict[str, list[bool]](list)
    for piece in [*entry.quote.pieces for entry in stored.ratings.newest]:
        words = split_normalized_words(piece.text)
        if len(words) >= _MIN_PIECE_WORDS and piece.source not in ("good quotes", "you", "unknown"):
            is_found = any(corpus.find_words(encode_words(words)) for corpus in corpora)
            results[piece.source if piece.source in names else ""].append(is_found)
    return list(results.values())

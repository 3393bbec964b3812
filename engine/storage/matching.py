"""Decides whether ratings that were stored under other paths or names belong to a voice."""

import os
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import islice, product
from pathlib import Path

from engine.config.sources import VoiceConfig, hash_file
from engine.storage.catalog import Identity, StoredVoice, compute_key
from engine.storage.entry import Entry
from engine.text.normalization import split_words
lazy from engine.common.provenance import is_own_export

_NON_FILE_SOURCES = frozenset({"good quotes", "you"})
_PROBE_COUNT = 12
_MIN_SAME_TEXT_SHARE, _MIN_RELATED_SHARE = 0.8, 0.4
_MAX_WORD_COUNT_RATIO = 1.5
_MAX_ADDED_FILES = 100


class Match(Enum):
    SAME = auto()
    """The ratings are this voice's."""
    ALL_SPEAKERS = auto()
    """They are of the same sources with every speaker, so they may contain others' words."""
    OWNER = auto()
    """They are of the detected owner of the sources, which this voice reads in full."""
    FIRST_FILE = auto()
    """They are of the one file that a shell pattern matched before others were added."""
    POSSIBLE = auto()
    """Only the user can decide."""


class VoiceMatcher:
    """Compares stored voices with `config`, whose text is queried through `contains_text`."""

    def __init__(
        self, config: VoiceConfig, identity: Identity, contains_text: Callable[[str], bool]
    ) -> None:
        self._config, self._identity, self._contains_text = config, identity, contains_text

    @cached_property
    def full_identity(self) -> Identity:
        """The identity with its digest, which takes reading every source file."""
        files = [*source.list_files() for source in self._config.sources]
        return self._identity._replace(digest=compute_key(sorted(map(hash_file, files))))

    def match_voice(self, stored: StoredVoice) -> Match | None:
        current = self._identity
        identity = stored.identity or self._known_identities.get(stored.key)
        if identity is None:
            if self._measure_share(stored) < _MIN_RELATED_SHARE:
                return None
            # Without the old paths, a moved file is indistinguishable from a copy.
            if (identity := self._guess_identity(stored)) is None:
                return Match.POSSIBLE
        is_same_speaker = not set(identity.speakers).isdisjoint(current.speakers)
        if not is_same_speaker and identity.speakers != [""]:
            is_whole_source = current.speakers == [""] and identity.paths == current.paths
            return Match.OWNER if is_whole_source and identity.is_speaker_detected else None
        added = set(current.paths).difference(identity.paths)
        removed = set(identity.paths).difference(current.paths)
        is_same_part = is_same_speaker and identity.column == current.column
        if not (added or removed):
            if not is_same_speaker:
                return Match.ALL_SPEAKERS
            if is_same_part and set(identity.speakers) == set(current.speakers):
                return Match.SAME
            is_comparable = is_same_part or identity.word_count in (0, current.word_count)
            if is_comparable and self._is_same_text(stored, identity):
                return Match.SAME
            return Match.POSSIBLE if is_same_part else None
        kept_count = len(identity.paths) - len(removed)
        is_orphan = bool(removed) and not any(map(os.path.exists, removed))
        # Several files of one type in one directory are presumably a shell pattern.
        is_pattern = (
            kept_count and len({(path.parent, path.suffix) for path in self._config.paths}) == 1
        )
        if is_same_part and (is_orphan or not removed):
            if is_pattern and self._are_new_files(added, stored):
                if kept_count > 1:
                    return Match.SAME
                if added and self._is_whole_pattern():
                    return Match.FIRST_FILE
            if len(added) == len(removed) and self._is_same_text(stored, identity):
                return Match.SAME
        if is_pattern and len(current.paths) > 1:
            return Match.POSSIBLE
        # Reading a database is slow, so first rule out a voice whose other sources still exist.
        if not is_orphan and identity.word_count not in (0, current.word_count):
            return None
        is_related = self._has_same_digest(identity) or (
            self._measure_share(stored) >= _MIN_RELATED_SHARE
        )
        return Match.POSSIBLE if is_related else None

    def contains_all(self, entries: Iterable[Entry]) -> bool:
        """Return whether the text contains every generated piece of `entries`."""
        return all(map(self._contains_text, _iter_probes(entries)))

    def _has_same_digest(self, identity: Identity) -> bool:
        is_same_size = identity.word_count == self._identity.word_count
        return is_same_size and identity.digest == self.full_identity.digest

    def _is_same_text(self, stored: StoredVoice, identity: Identity) -> bool:
        if self._has_same_digest(identity) and identity.column == self._identity.column:
            return True
        smaller, larger = sorted((identity.word_count, self._identity.word_count))
        is_similar_size = not smaller or larger / smaller <= _MAX_WORD_COUNT_RATIO
        return is_similar_size and self._measure_share(stored) >= _MIN_SAME_TEXT_SHARE

    def _measure_share(self, stored: StoredVoice) -> float:
        """Return the fraction of the longest recent pieces that occur in the text."""
        probes = list(islice(_iter_probes(stored.ratings.newest), _PROBE_COUNT))
        if not any(map(self._contains_text, probes[:4])):
            return 0
        return sum(map(self._contains_text, probes)) / len(probes)

    def _is_whole_pattern(self) -> bool:
        """Return whether the sources are all the files of their type in their directory."""
        first = self._config.paths[0]
        siblings = {path for path in first.parent.glob("[!.]*") if path.suffix == first.suffix}
        return first.is_file() and all(map(is_own_export, siblings - set(self._config.paths)))

    def _are_new_files(self, paths: Iterable[str], stored: StoredVoice) -> bool:
        """A file that already existed was left out on purpose, so adding it makes a new mashup."""
        if stored.identity:
            recorded_at = stored.identity_path.stat().st_mtime
        else:
            rating_times = [entry.at.timestamp() + 1 for entry in stored.ratings.newest]
            recorded_at = min([stored.database_path.stat().st_mtime, *rating_times])
        return all(Path(path).stat().st_ctime >= recorded_at for path in paths)

    @cached_property
    def _known_identities(self) -> dict[str, Identity]:
        """The identities, by key, of these paths and of these paths before files were added."""
        newest = sorted(self._config.paths, key=lambda path: -path.stat().st_ctime)
        remaining, path_lists = list(map(str, self._config.paths)), []
        for path in newest[:_MAX_ADDED_FILES]:
            path_lists.append(remaining.copy())
            remaining.remove(str(path))
        return self._index_identities(path_lists)

    def _guess_identity(self, stored: StoredVoice) -> Identity | None:
        """Find the paths that hash to the key: the rated file names, in nearby directories."""
        paths, entries = self._config.paths, stored.ratings.newest
        paths_by_name = {path.name: path for path in paths}
        file_names = {piece.source for entry in entries for piece in entry.quote.pieces}
        file_names -= _NON_FILE_SOURCES
        guesses = [file_names, set(paths_by_name), set(entries[0].byline.split(" & "))]
        if any(map(Path.is_dir, paths)):
            # One file of a directory is not that directory's voice.
            guesses = [names for names in guesses if names != file_names]
        ancestors = [*start.parents for start in {paths[0], paths[-1], Path.cwd() / "_"}]
        directories = {*ancestors, *[*path.glob("*/") for path in set(ancestors)]}
        return self._index_identities(
            list(map(str, sorted(kept.get(name, directory / name) for name in names)))
            for names, directory, kept in product(guesses, directories, ({}, paths_by_name))
        ).get(stored.key)

    def _index_identities(self, path_lists: Iterable[list[str]]) -> dict[str, Identity]:
        """Each of `path_lists` is in the order of `VoiceConfig.paths`."""
        current = self._identity
        return {
            compute_key([*paths, speaker, column]): Identity(paths, [speaker], column)
            for paths in path_lists
            for speaker, column in product({*current.speakers, ""}, {current.column, ""})
        }


def _iter_probes(entries: Iterable[Entry]) -> Iterator[str]:
    """Yield the pieces of source files that are long enough to look up, longest first."""
    pieces = [*entry.quote.pieces for entry in entries]
    texts = (piece.text for piece in pieces if piece.source not in _NON_FILE_SOURCES)
    return (text for text in sorted(texts, key=len, reverse=True) if len(split_words(text)) >= 3)

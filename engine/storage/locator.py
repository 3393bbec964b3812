"""Finds the ratings database of a voice, also after its sources were moved or renamed."""

import os
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
lazy import shlex

from engine.common.errors import Message, StorageError
from engine.common.paths import expand_user, get_sample_directory
from engine.common.sanitize import sanitize_text
from engine.config.names import format_name
from engine.config.options import ALL_SPEAKERS
from engine.config.sources import VoiceConfig
from engine.corpus.collection import CorpusCollection
from engine.storage.catalog import (
    SAMPLE_KEY,
    SOURCE_SEPARATOR,
    Identity,
    StoredVoice,
    allocate_stored_voice,
    compute_key,
    list_stored_voices,
)
from engine.storage.records import Records
from engine.storage.repository import DATABASE_NAME, RatingRepository
from engine.storage.signature import compute_signatures
lazy from engine.storage.matching import Match, VoiceMatcher

_MAX_NOTICE_COUNT = 3


class DatabaseLocator:
    """Opens the ratings of the voice whose text is `collection`."""

    def __init__(self, collection: CorpusCollection) -> None:
        self._collection, self._config = collection.load_complete_text(), collection.config
        self._options = self._config.settings.options
        self._is_sample = self._config.paths == [get_sample_directory()]
        self.notices: list[Message] = []
        """One for each database that may belong to the voice but was not used."""

    @cached_property
    def _identity(self) -> Identity:
        config, aliases = self._config, self._collection.speaker_aliases
        speaker = _format_selection(config, "speaker")
        # In a mashup, a speaker from one voice's voice.toml is not part of the key.
        has_own_speaker = any(source.settings.options.speaker for source in config.sources)
        if SOURCE_SEPARATOR in speaker or (has_own_speaker and not speaker):
            aliases = ()
        source_paths = [(source.path or Path()).resolve() for source in config.sources]
        signatures = sorted(
            zip(source_paths, compute_signatures(self._collection.corpora), strict=True)
        )
        return Identity(
            paths=list(map(str, config.paths)),
            speakers=list(dict.fromkeys(filter(None, (speaker, *aliases)))) or [""],
            column=_format_selection(config, "column"),
            word_count=self._collection.word_count,
            is_speaker_detected=bool(aliases and not speaker),
            signatures=[list(signature) for _, signature in signatures],
        )

    @cached_property
    def _key(self) -> str:
        if self._is_sample:
            return SAMPLE_KEY
        identity = self._identity
        return compute_key([*identity.paths, identity.speakers[0], identity.column])

    @cached_property
    def _matcher(self) -> VoiceMatcher:
        return VoiceMatcher(self._collection, self._identity)

    def open_repository(self) -> RatingRepository:
        is_stream = any(source.is_stream for source in self._config.sources)
        repository = RatingRepository(None) if is_stream else self._find_repository()
        if self._options.attach_ratings:
            path = expand_user(self._options.attach_ratings)
            path = path / DATABASE_NAME if path.is_dir() else path
            if not path.is_file():
                raise StorageError(t"{'attach_ratings':option}: {path} is not a file.", path)
            records, self.notices = _load_records(path), []
            try:
                repository.load()
                repository.add_missing(records)
            except StorageError:
                repository.close()
                raise
        return repository

    def _find_repository(self) -> RatingRepository:
        voices = [voice for voice in list_stored_voices() if os.path.isfile(voice.database_path)]  # noqa: PTH113
        keyed = [voice for voice in voices if voice.key == self._key]
        if self._is_sample:
            target = keyed[0] if keyed else allocate_stored_voice("sample", SAMPLE_KEY, ())
            return RatingRepository(target.database_path, target.create_directory)
        directory_database = self._config.paths[0] / DATABASE_NAME
        has_database = len(self._config.paths) == 1 and directory_database.exists()
        stored = next(filter(self._is_own_voice, keyed), None)
        if not (stored or has_database):
            stored = self._find_stored_voice(voices)
        if self._config.directory or (has_database and not stored):
            return RatingRepository(_move_ratings(stored, directory_database))
        # Without ratings, a text that is replaced before each run needs no new subdirectory.
        stored = stored or next((voice for voice in keyed if self._is_reusable(voice)), None)
        if stored and not self._is_current(stored):
            self._update_identity(stored)
        name = format_name(self._config.paths[0].name, self._options)
        target = stored or allocate_stored_voice(name, self._key, keyed)

        def create_directory() -> None:
            target.create_directory()
            target.write_identity(self._matcher.full_identity)

        return RatingRepository(target.database_path, create_directory)

    def _is_current(self, stored: StoredVoice) -> bool:
        old, new = stored.identity, self._identity
        return bool(old and (old.paths, old.signatures) == (new.paths, new.signatures))

    def _is_own_voice(self, stored: StoredVoice) -> bool:
        """Return False if `stored`, which has this voice's key, has other paths or another text."""
        if stored.identity and stored.identity.paths != self._identity.paths:
            return False
        return self._is_current(stored) or self._matcher.match_voice(stored) is Match.SAME

    def _is_reusable(self, stored: StoredVoice) -> bool:
        has_moved = stored.identity and stored.identity.paths != self._identity.paths
        return not has_moved and stored.ratings.total == 0

    def _update_identity(self, stored: StoredVoice) -> None:
        identity, old = self._matcher.full_identity, stored.identity
        # The ratings stay with their original selection if another one later gives another text.
        if old:
            identity = identity._replace(
                speakers=old.speakers,
                column=old.column,
                is_speaker_detected=old.is_speaker_detected,
            )
        stored.write_identity(identity)

    def _find_stored_voice(self, voices: list[StoredVoice]) -> StoredVoice | None:
        """Return the only stored voice that is this one, or else add notices."""
        matches = {
            voice: match
            for voice in voices
            if voice.key != SAMPLE_KEY and (match := self._matcher.match_voice(voice))
            if voice.ratings.total != 0
        }
        same = [voice for voice, match in matches.items() if match is Match.SAME]
        unmoved = [v for v in same if v.identity and v.identity.paths == self._identity.paths]
        if unmoved or len(same) == 1:
            return (unmoved or same)[0]
        closest = sorted(matches, key=lambda voice: matches[voice].value)[:_MAX_NOTICE_COUNT]
        self.notices = [self._describe_candidate(voice, matches[voice]) for voice in closest]
        return None

    def _describe_candidate(self, stored: StoredVoice, match: Match) -> Message:
        count = stored.ratings.total
        ratings = "Ratings" if count is None else f"{count:,} rating{'s' * (count != 1)}"
        path = shlex.quote(str(stored.database_path))
        attach = t"To copy them to this voice, use {'attach_ratings':option} {path}"
        if match is Match.ALL_SPEAKERS:
            return t"{ratings} of this source can be opened with {'all_speakers':option}. {attach}"
        if match is Match.REPLACED:
            name = self._config.name
            return t"{name} no longer has the text of its {ratings.lower()}. {attach}"
        paths = map(Path, stored.identity.paths[:3] if stored.identity else ())
        names = (
            ", ".join(format_name(path.name, self._options) for path in paths) or "a similar text"
        )
        return t"{ratings} of {names}, stored separately, may belong to this voice. {attach}"


def _format_selection(config: VoiceConfig, name: str) -> str:
    """Return the option "speaker" or "column" for an `Identity`, in any order of the sources."""
    options = config.settings.options
    default = getattr(options, name) or ""
    if config.directory or not any(values := getattr(options, f"source_{name}")):
        return sanitize_text(default).casefold()
    if name == "speaker" and options.all_speakers:
        default = ALL_SPEAKERS
    paths = ((source.path or Path()).resolve() for source in config.sources)
    names = (sanitize_text(value or default).casefold() for value in values)
    ordered = [each for _, each in sorted(zip(paths, names, strict=True))]
    if len(set(ordered)) > 1:
        return SOURCE_SEPARATOR.join(ordered)
    return "" if (name, ordered[0]) == ("speaker", ALL_SPEAKERS) else ordered[0]


def _load_records(path: Path) -> Records:
    """Load another voice's records. No entry is merged into this voice's files."""
    with closing(RatingRepository(path)) as repository:
        records = repository.load()
    return records._replace(entries=[replace(entry, id=0) for entry in records.entries])


def _move_ratings(stored: StoredVoice | None, destination: Path) -> Path:
    """Move any `stored` ratings into a voice directory, and return the database to use."""
    if stored:
        source, is_new = stored.database_path, not destination.exists()
        try:
            with closing(RatingRepository(destination)) as repository:
                repository.load()
                repository.add_missing(_load_records(source))
            source.rename(stored.backup_path)
        except StorageError, OSError:
            return source if is_new else destination
    return destination

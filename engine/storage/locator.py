"""Finds the ratings database of a voice, also after its sources were moved or renamed."""

import time
from contextlib import closing, suppress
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
    encode_text_identity,
    list_stored_databases,
    parse_identity,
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
        self._load_time_ns = time.time_ns()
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
        return VoiceMatcher(self._collection, self._identity, self._load_time_ns)

    def open_repository(self) -> RatingRepository:
        is_stream = any(source.is_stream for source in self._config.sources)
        attached_path = self._resolve_attached_path()
        repository = RatingRepository(None) if is_stream else self._find_repository(attached_path)
        if attached_path:
            records, self.notices = _load_records(attached_path), []
            try:
                repository.load()
                repository.add_missing(records)
            except StorageError:
                repository.close()
                raise
        return repository

    def _resolve_attached_path(self) -> Path | None:
        if not self._options.attach_ratings:
            return None
        path = expand_user(self._options.attach_ratings)
        path = path / DATABASE_NAME if path.is_dir() else path
        if not path.is_file():
            raise StorageError(t"{'attach_ratings':option}: {path} is not a file.", path)
        return path

    def _find_repository(self, attached_path: Path | None) -> RatingRepository:
        voices = list_stored_databases()
        keyed = [voice for voice in voices if voice.key == self._key]
        if self._is_sample:
            return self._find_sample_repository(keyed, attached_path)
        own_path = self._config.paths[0] / DATABASE_NAME
        own = RatingRepository(own_path)
        has_database = len(self._config.paths) == 1 and own_path.exists()
        is_usable = (has_database or self._config.directory) and self._bind_text(own, attached_path)
        stored = next(filter(self._is_own_voice, keyed), None)
        if not (stored or (has_database and is_usable)):
            stored = self._find_stored_voice(voices)
        if is_usable and (self._config.directory or not stored):
            return _move_ratings(stored, own) if stored else own
        if has_database and not is_usable:
            self.notices.append(
                t"{self._config.name} no longer has the text of its ratings.db. Until you move "
                t"that file aside, new ratings go to the data directory. To keep the old ones, "
                t"use {'attach_ratings':option} {shlex.quote(str(own_path))}"
            )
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

    def _find_sample_repository(
        self, voices: list[StoredVoice], attached_path: Path | None
    ) -> RatingRepository:
        """In a checkout, the user can replace the sample's text."""
        for voice in (*voices, allocate_stored_voice("sample", SAMPLE_KEY, voices)):
            repository = RatingRepository(voice.database_path, voice.create_directory)
            if self._bind_text(repository, attached_path):
                break
        if voice not in voices:
            others = voices[:_MAX_NOTICE_COUNT]
            self.notices = [self._describe_candidate(each, Match.REPLACED) for each in others]
        return repository

    def _bind_text(self, repository: RatingRepository, attached_path: Path | None) -> bool:
        """Let the writes of `repository` record this text. Return False if it has another's."""
        with closing(repository):
            versions = list(filter(None, map(parse_identity, repository.load_text_identities())))
        signatures, path = self._identity.signatures, repository.path
        if any(version.signatures == signatures for version in versions):
            return True
        is_attached = versions and path and attached_path and attached_path.samefile(path)
        if versions and not (is_attached or any(map(self._matcher.has_any_source, versions))):
            return False
        repository.encode_text_identity = lambda: encode_text_identity(
            signatures, self._matcher.full_identity.digest
        )
        return True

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
        path, pronoun = shlex.quote(str(stored.database_path)), "it" if count == 1 else "them"
        attach = t"To copy {pronoun} to this voice, use {'attach_ratings':option} {path}"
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


def _move_ratings(stored: StoredVoice, destination: RatingRepository) -> RatingRepository:
    """Move the `stored` ratings into a voice directory, and return the database to use."""
    with closing(destination):
        is_empty = not destination.load().entries
        try:
            destination.add_missing(_load_records(stored.database_path))
        except StorageError:
            return RatingRepository(stored.database_path) if is_empty else destination
    # Another process may have moved them too.
    with suppress(OSError):
        stored.database_path.rename(stored.backup_path)
    return destination

"""Finds the ratings database of a voice, also after its sources were moved or renamed."""

from collections.abc import Callable, Sequence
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
lazy from engine.storage.matching import Match, VoiceMatcher


class DatabaseLocator:
    """Opens the ratings of `config`. The other parameters describe the text that was read."""

    def __init__(
        self,
        config: VoiceConfig,
        word_count: int,
        speaker_aliases: Sequence[str],
        contains_text: Callable[[str], bool],
    ) -> None:
        self._config, self._options = config, config.settings.options
        speaker = _format_selection(config, "speaker")
        # In a mashup, a speaker from one voice's voice.toml is not part of the key.
        has_own_speaker = any(source.settings.options.speaker for source in config.sources)
        if SOURCE_SEPARATOR in speaker or (has_own_speaker and not speaker):
            speaker_aliases = ()
        speakers = list(dict.fromkeys(filter(None, (speaker, *speaker_aliases)))) or [""]
        column = _format_selection(config, "column")
        paths, is_detected = list(map(str, config.paths)), bool(speaker_aliases and not speaker)
        self._identity = Identity(paths, speakers, column, word_count, is_detected)
        self._contains_text = contains_text
        self._is_sample = config.paths == [get_sample_directory()]
        self._key = compute_key([*config.paths, speakers[0], column])
        self._copied_records: list[Records] = []
        self.notices: list[Message] = []
        """One for each database that may belong to the voice but was not used."""

    @cached_property
    def _matcher(self) -> VoiceMatcher:
        return VoiceMatcher(self._config, self._identity, self._contains_text)

    def open_repository(self) -> RatingRepository:
        is_stream = any(source.is_stream for source in self._config.sources)
        repository = RatingRepository(None) if is_stream else self._find_repository()
        if self._options.attach_ratings:
            path = expand_user(self._options.attach_ratings)
            path = path / DATABASE_NAME if path.is_dir() else path
            if not path.is_file():
                raise StorageError(t"{'attach_ratings':option}: {path} is not a file.", path)
            self._copied_records, self.notices = [_load_records(path)], []
        for records in self._copied_records:
            try:
                repository.load()
                repository.add_missing(records)
            except StorageError:
                repository.close()
                raise
        return repository

    def _find_repository(self) -> RatingRepository:
        voices, key = list_stored_voices(), SAMPLE_KEY if self._is_sample else self._key
        keyed = [voice for voice in voices if voice.key == key and voice.database_path.exists()]
        stored = next(filter(self._is_owner, keyed), None)
        directory_database = self._config.paths[0] / DATABASE_NAME
        has_database = len(self._config.paths) == 1 and directory_database.exists()
        if not (stored or has_database or self._is_sample):
            stored = self._find_stored_voice(voices)
        if not self._is_sample and (self._config.directory or (has_database and not stored)):
            return RatingRepository(_move_ratings(stored, directory_database))
        if stored and self._is_outdated(stored):
            stored.write_identity(self._matcher.full_identity)
        name = format_name(self._config.paths[0].name, self._options)
        target = stored or allocate_stored_voice("sample" if self._is_sample else name, key, keyed)

        def create_directory() -> None:
            target.create_directory()
            if not self._is_sample:
                target.write_identity(self._matcher.full_identity)

        return RatingRepository(target.database_path, create_directory)

    def _is_owner(self, stored: StoredVoice) -> bool:
        """Return False if ratings with this voice's key have followed their text elsewhere."""
        return not stored.identity or set(stored.identity.paths) >= set(self._identity.paths)

    def _is_outdated(self, stored: StoredVoice) -> bool:
        identity, current = stored.identity, self._identity
        if not identity:
            return not self._is_sample
        if stored.key == self._key and identity.paths != current.paths:
            return not self._is_owner(stored)
        return (identity.paths, identity.word_count) != (current.paths, current.word_count)

    def _find_stored_voice(self, voices: list[StoredVoice]) -> StoredVoice | None:
        """Return the only stored voice that is this one, or else add notices."""
        voices = [voice for voice in voices if voice.key != SAMPLE_KEY]
        for voice in voices:
            is_linked = voice.identity and voice.identity.paths == self._identity.paths
            if is_linked and self._match_voice(voice) is Match.SAME:
                return voice
        matches = {voice: match for voice in voices if (match := self._match_voice(voice))}
        same = [voice for voice, match in matches.items() if match is Match.SAME]
        if len(same) == 1:
            return same[0]
        for voice, match in matches.items():
            is_narrowed = match is Match.ALL_SPEAKERS and self._identity.is_speaker_detected
            is_extended = match is Match.OWNER or (match is Match.FIRST_FILE and len(matches) == 1)
            # A copy, unlike a shared database, keeps other people's text out of the smaller voice.
            if is_narrowed or is_extended:
                with suppress(StorageError):
                    records = _load_records(voice.database_path)
                    if not is_narrowed or self._matcher.contains_all(records.entries):
                        choices = () if is_narrowed else records.choices
                        self._copied_records.append(records._replace(choices=choices))
                        continue
            self.notices.append(self._describe_candidate(voice, match))
        return None

    def _match_voice(self, stored: StoredVoice) -> Match | None:
        try:
            match = self._matcher.match_voice(stored)
        except OSError:
            return None
        return match if match and stored.ratings.total != 0 else None

    def _describe_candidate(self, stored: StoredVoice, match: Match) -> Message:
        count = stored.ratings.total
        ratings = "Ratings" if count is None else f"{count:,} rating{'s' * (count != 1)}"
        path = shlex.quote(str(stored.database_path))
        attach = t"To copy them to this voice, use {'attach_ratings':option} {path}"
        if match is Match.ALL_SPEAKERS:
            return t"{ratings} of this source can be opened with {'all_speakers':option}. {attach}"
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

"""Lists, previews and mixes voices without opening them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from engine.common.errors import SourceError, SpeakerRequiredError, StorageError
from engine.common.paths import get_sample_directory
from engine.common.progress import ProgressCallback, ignore_progress
from engine.common.quote import Rating
from engine.common.sanitize import sanitize_text
from engine.config.names import format_name
from engine.config.options import ALL_SPEAKERS, Options
from engine.config.sources import SAMPLE_NAME, Source, SourcePath, resolve_config, scale_weights
from engine.readers import ReadResult
from engine.storage.catalog import SAMPLE_KEY, SOURCE_SEPARATOR, StoredVoice, list_stored_databases
from engine.storage.repository import RatingRepository
from engine.storage.usage import Usage, iter_usages
lazy from engine.corpus.build import build_text_corpus
lazy from engine.text.tokenizer import ProtectedPatterns

_PREVIEW_SENTENCES = 8
_PREVIEW_PARAGRAPHS = 30
_PREVIEW_PARAGRAPH_CHARS = 5_000
_PREVIEW_BYTES = 1 << 20
_TRUNCATABLE_SUFFIXES = ("", ".txt", ".md", ".mbox")
_get_last_used = attrgetter("last_used")


@dataclass(frozen=True)
class VoiceSummary:
    """A voice that was opened or rated. `Voice.open(*sources, options=options)` reopens it.

    Attributes:
        name: The display name of the sources, with any speakers.
        sources: The absolute source paths. They are unknown for unopened ratings of release 0.1.0.
        options: The speakers, columns, language, weights and byline that it was opened with.
        ratings: The counts of "good", "bad" and "neutral" ratings.
        queue_length: The number of good quotes that are not yet posted.
        last_used: When it was last opened or its ratings changed.
        ledger: The path of the ratings database, which may not exist yet.
        is_available: Whether the sources are known and exist, and last opened this database.
        error: Why the database cannot be read, in which case the counts are 0.
    """

    name: str
    sources: tuple[str, ...]
    options: Options
    ratings: dict[str, int]
    queue_length: int
    last_used: datetime
    ledger: str
    is_available: bool
    error: str | None


@dataclass(frozen=True)
class SourcePreview:
    """What `Voice.open` would read.

    Attributes:
        name, byline: As in `Voice`.
        sentences: The first few sentences, cleaned and redacted.
        speakers: The turn count of each speaker, highest first. Of a large text file or mailbox,
            only the first megabyte is counted.
        needs_speaker: The source is private and has no known owner, so `sentences` is empty.
    """

    name: str
    byline: str
    sentences: tuple[str, ...]
    speakers: dict[str, int]
    needs_speaker: bool = False


class MixPart(NamedTuple):
    """A voice, as the arguments of `Voice.open`, and its share of a mashup."""

    sources: Sequence[SourcePath]
    options: Options = Options()
    weight: float = 1


def list_voices() -> list[VoiceSummary]:
    """Return the voices that were opened or rated, most recently used first.

    A voice that is not available is listed only if it has ratings.

    Raises:
        StorageError: The data directory is unreadable.
    """
    usages = {usage.database_path: usage for usage in _iter_stored_usages()}
    for usage in iter_usages():
        # In 0.2.0, one database could be opened with several sets of sources.
        stored = usages.get(usage.database_path)
        if not (stored and stored.sources) or sorted(usage.sources) == list(stored.sources):
            usages[usage.database_path] = usage
    listed, reopened = [], set()
    for voice in sorted(map(_summarize_voice, usages.values()), key=_get_last_used, reverse=True):
        # Once their text is replaced, the same sources open a newer database.
        key = voice.name, voice.sources
        is_available = voice.is_available and key not in reopened
        reopened.add(key)
        if is_available or voice.error or any(voice.ratings.values()):
            listed.append(replace(voice, is_available=is_available))
    return listed


def preview_source(
    source: SourcePath, options: Options | None = None, progress: ProgressCallback = ignore_progress
) -> SourcePreview:
    """Read the start of `source`. Nothing is indexed or stored. Arguments are as in `Voice.open`.

    Raises:
        SourceError: The source is a stream, or is missing, unreadable or has no text.
        OptionError: A setting is invalid.
    """
    config = resolve_config([source], options or Options())
    byline, first = sanitize_text(config.settings.options.byline or ""), config.sources[0]
    try:
        result = _read_start(first, progress)
    except SpeakerRequiredError as error:
        return SourcePreview(config.name, byline, (), dict(error.speakers), needs_speaker=True)
    paragraphs = islice((*each.paragraphs for each in result.documents), _PREVIEW_PARAGRAPHS)
    corpus = build_text_corpus(
        config.name,
        [paragraph[:_PREVIEW_PARAGRAPH_CHARS] for paragraph in paragraphs],
        first.settings.options.language,
        ProtectedPatterns(first.settings.marker, first.settings.units),
    )
    sentences = tuple(islice(corpus.iter_sentences(), _PREVIEW_SENTENCES))
    return SourcePreview(config.name, byline, sentences, result.speakers)


def mix_voices(parts: Iterable[MixPart]) -> tuple[list[SourcePath], Options]:
    """Return the sources and options that open a mashup of `parts`.

    Each part keeps its speakers, columns and byline, and divides its weight among its sources.

    Raises:
        OptionError: A weight or setting is invalid.
    """
    sources: list[SourcePath] = []
    speakers, columns, weights, bylines = [], [], [], []
    for part in parts:
        config, options = resolve_config(part.sources, part.options), part.options
        config.check_weights(config.settings.options)
        count = len(config.sources)
        speaker = options.speaker or (ALL_SPEAKERS if options.all_speakers else "")
        sources += part.sources
        speakers += [each or speaker for each in options.source_speaker or [""] * count]
        columns += [each or options.column or "" for each in options.source_column or [""] * count]
        shares = scale_weights(config.settings.options.weight, count)
        weights += [part.weight * share / count for share in shares]
        bylines.append(config.settings.options.byline or "")
    return sources, Options(
        source_speaker=tuple(speakers) if any(speakers) else (),
        source_column=tuple(columns) if any(columns) else (),
        weight=tuple(weights),
        exclude=tuple(dict.fromkeys([*part.options.exclude for part in parts])),
        byline=" & ".join(dict.fromkeys(bylines)),
    )


def _read_start(source: Source, progress: ProgressCallback) -> ReadResult:
    if source.is_stream or not (path := source.path):
        raise SourceError(
            "A stream can be read only once, so it has no preview.", source.path or ""
        )
    # An error may come from the truncation, so only the whole source's error is reported.
    with suppress(OSError, SourceError):
        if path.suffix.lower() in _TRUNCATABLE_SUFFIXES and path.stat().st_size > _PREVIEW_BYTES:
            with path.open("rb") as file:
                return source.read_data(file.read(_PREVIEW_BYTES).rpartition(b"\n")[0])
    return source.read(progress)


def _iter_stored_usages() -> Iterator[Usage]:
    """Yield a default record, with a time of 0, for each database in the data directory."""
    for stored in list_stored_databases():
        yield Usage(*_describe_stored_voice(stored), stored.database_path, 0)


def _describe_stored_voice(stored: StoredVoice) -> tuple[str, tuple[str, ...], Options]:
    if stored.key == SAMPLE_KEY:
        return SAMPLE_NAME, (str(get_sample_directory()),), Options()
    if not (identity := stored.identity):
        return stored.database_path.parent.name.rpartition("-")[0], (), Options()
    values: dict[str, Any] = {}
    speaker = "" if identity.is_speaker_detected else next(iter(identity.speakers), "")
    for name, value in (("speaker", speaker), ("column", identity.column)):
        if SOURCE_SEPARATOR in value:
            values[f"source_{name}"] = tuple(value.split(SOURCE_SEPARATOR))
        elif value:
            values[name] = value
    name = " & ".join(format_name(Path(path).name, Options()) for path in identity.paths)
    return name, tuple(identity.paths), Options(**values)


def _summarize_voice(usage: Usage) -> VoiceSummary:
    counts, queue_length, message, used_at = Counter[str](), 0, None, usage.used_at
    with suppress(OSError):
        used_at = max(used_at, usage.database_path.stat().st_mtime)
    try:
        with closing(RatingRepository(usage.database_path)) as repository:
            counts, queue_length = repository.count_entries()
    except StorageError as error:
        message = str(error)
    options = usage.options
    speakers = (options.speaker, *options.source_speaker, options.all_speakers and ALL_SPEAKERS)
    parts = [*("all speakers" if each == ALL_SPEAKERS else each for each in speakers)]
    parts += (options.column, *options.source_column)
    selection = ", ".join(format_name(str(part), Options()) for part in parts if part)
    return VoiceSummary(
        sanitize_text(f"{usage.name} ({selection})" if selection else usage.name),
        usage.sources,
        options,
        {rating.value: counts[rating] for rating in Rating},
        queue_length,
        datetime.fromtimestamp(used_at, UTC),
        str(usage.database_path),
        bool(usage.sources) and all(map(os.path.exists, usage.sources)),
        message,
    )

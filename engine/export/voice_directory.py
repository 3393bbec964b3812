"""Writes a voice as a voice directory."""

import stat
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from engine.common.atomic_write import create_directory, wrap_write_errors, write_files
from engine.common.errors import SourceError
from engine.common.progress import ignore_progress
from engine.common.sanitize import sanitize_text
from engine.config.options import READ_OPTIONS, Options, resolve_options
from engine.config.settings import DEFAULT_LENGTHS, format_settings
from engine.config.sources import Source, VoiceConfig
from engine.corpus.collection import CorpusCollection
from engine.corpus.guests import list_guest_files
from engine.preferences.state import RatingState
from engine.readers import format_input_file, redact_contacts
from engine.storage.catalog import encode_text_identity
from engine.storage.records import Records
from engine.storage.repository import DATABASE_NAME, RatingRepository
from engine.storage.signature import compute_signatures
from engine.text.normalization import find_first_word, normalize_case


def write_voice_directory(
    directory: Path,
    collection: CorpusCollection,
    options: Options,
    state: RatingState | None,
    posts: Mapping[str, str],
    merge_ratings: bool,
) -> Path:
    """Write the text, the settings and the ratings of `state` with their `posts`.

    Return the absolute `directory`.
    With `merge_ratings`, `input`, `starters` and `lengths` include the effect of the ratings.
    """
    config, settings = collection.config, collection.config.settings
    if collection.is_count_table:
        message = f"{config.name} is a table of counts, which has no text to write to input."
        raise SourceError(message, config.name)
    config.check_weights(options)
    texts = [_read_paragraphs(source, settings.marker) for source in config.sources]
    # Sources need separate files only if they are weighted.
    if not options.weight:
        texts = [[*text for text in texts]]
    starters, lengths, entries = settings.starters, settings.lengths, state.entries if state else []
    if state and merge_ratings:
        redact = str if options.keep_contacts else redact_contacts
        texts[0] += [redact(e.text) for e in state.good if not (e.is_merged or e.has_guest)]
        # A starter that was part of a redacted contact is not in the text.
        first_words = [*map(find_first_word, map(redact, each)) for each in state.good_sentences]
        known = set(map(normalize_case, [*first_words, *(starters or collection.count_starters())]))
        counts, lengths = state.starters.counts, state.lengths.counts
        starters = Counter({word: counts[word] for word in counts if normalize_case(word) in known})
        entries = [replace(entry, id=index) for index, entry in enumerate(entries, -len(entries))]
    names = ["input", *(f"input-{number}.txt" for number in range(2, len(texts) + 1))]
    files: dict[str, str | bytes] = dict(zip(names, map(format_input_file, texts), strict=True))
    files["byline"] = sanitize_text(options.byline or "") + "\n"
    options = resolve_options(options, dict.fromkeys((*READ_OPTIONS, "byline")))
    files["voice.toml"] = format_settings(
        replace(settings, options=options, sources=list(map(Path, names[1:])))
    )
    if starters:
        files["starters"] = _format_counts(starters)
    if merge_ratings or lengths != DEFAULT_LENGTHS:
        files["lengths"] = _format_counts(lengths)
    if state and any(records := Records(entries, state.choices, posts)):
        files[DATABASE_NAME] = _serialize_records(records, collection)
    directory, is_private = directory.absolute(), _is_private(config, options)
    # These two make it a voice directory, so a kill leaves no voice without its ratings.
    file_names = sorted(files, key=lambda name: (name == "input", name == "voice.toml"))
    with wrap_write_errors(directory), create_directory(directory, is_private):
        write_files(
            ((directory / name, files[name]) for name in file_names),
            overwrite=False,
            private=is_private or {DATABASE_NAME},
        )
    return directory


def _serialize_records(records: Records, collection: CorpusCollection) -> bytes:
    identity = encode_text_identity(compute_signatures(collection.corpora))
    with closing(RatingRepository(None)) as repository:
        repository.encode_text_identity = lambda: identity
        repository.add_missing(records)
        return repository.serialize()


def _read_paragraphs(source: Source, marker: str) -> list[str]:
    documents = source.read(ignore_progress).documents
    paragraphs = [*document.paragraphs for document in documents]
    return [paragraph.replace(source.settings.marker, marker) for paragraph in paragraphs]


def _format_counts(counts: Counter[str] | Counter[int]) -> str:
    return "".join(f"{item}\n" for item in sorted(counts.elements()))


def _is_private(config: VoiceConfig, options: Options) -> bool:
    """Return whether other users cannot read some source or guest. A stream counts as private."""
    files = [*config.list_files(), *list_guest_files(options.guest)]
    paths = filter(Path.exists, [*config.paths, *files])
    required = stat.S_IRGRP | stat.S_IROTH
    return any(source.is_stream for source in config.sources) or any(
        path.stat().st_mode & required != required for path in paths
    )

"""Resolves source arguments and options to the configuration of one voice."""

import hashlib
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
lazy import filecmp

lazy from xxhash import xxh3_128

from engine import readers
from engine.common.errors import OptionError, SourceError, format_message
from engine.common.paths import expand_user, get_sample_directory
from engine.common.progress import ProgressCallback
from engine.config.names import format_byline, format_name, join_bylines
from engine.config.options import ALL_SPEAKERS, Options, get_set_options, resolve_options
from engine.config.settings import (
    SETTINGS_FILE_NAMES,
    Settings,
    is_voice_directory,
    merge_settings,
    read_settings,
)
lazy from engine.common.provenance import is_own_export

STANDARD_INPUT = "-"
SAMPLE_NAME = "the sample"
type SourcePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    """A file, a directory of files, or standard input, with the settings of its own voice."""

    path: Path | None
    settings: Settings

    @property
    def is_stream(self) -> bool:
        """Whether the source can be read only once."""
        return self.path is None or self.path.is_fifo() or self.path.is_char_device()

    @property
    def directory_name(self) -> str:
        """The name of the directory that its file names are relative to."""
        path = (self.path or Path()).resolve()
        return format_name((path if path.is_dir() else path.parent).name, self.settings.options)

    def read(self, progress: ProgressCallback) -> readers.ReadResult:
        if self.path and not self.is_stream:
            result = readers.read_source(self.path, self._content_filter, progress)
            return self._format_document_names(result)
        return self.read_data(self._stream_data)

    def read_data(self, data: bytes) -> readers.ReadResult:
        """Read `data` as the source's content."""
        name = self.path.name if self.path else "standard input"
        return self._format_document_names(readers.read_bytes(data, name, self._content_filter))

    def _format_document_names(self, result: readers.ReadResult) -> readers.ReadResult:
        for document in result.documents:
            document.name = format_name(document.name, self.settings.options)
        return result

    def list_files(self) -> list[Path]:
        return self._build_listing().files

    def compute_fingerprint(self) -> object:
        """Return everything that determines the source's corpus, as JSON values."""
        settings, (files, skip_reasons, companions) = self.settings, self._build_listing()
        return (
            [(str(file), hash_file(file, xxh3_128)) for file in (*files, *companions)],
            {name: format_message(reason) for name, reason in skip_reasons.items()},
            vars(self._content_filter),
            (settings.options.language, settings.marker, settings.units),
        )

    def _build_listing(self) -> readers.FileListing:
        if self.path and not self.is_stream:
            return readers.list_source(self.path)
        return readers.FileListing([], {})

    @property
    def _content_filter(self) -> readers.ContentFilter:
        options = self.settings.options
        return readers.ContentFilter(
            options.speaker,
            options.column,
            bool(options.all_speakers),
            bool(options.keep_contacts),
            options.encoding,
            options.exclude,
        )

    @cached_property
    def _stream_data(self) -> bytes:
        with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as stream:
            return stream.read(readers.MAX_SOURCE_BYTES + 1)


@dataclass(frozen=True)
class VoiceConfig:
    name: str
    sources: list[Source]
    settings: Settings
    """The settings in force, with the caller's options applied."""
    file_options: Options
    """The options without the caller's: those of voice.toml, and the default byline."""
    argument_paths: list[Path]
    """The source arguments, resolved."""
    directory: Path | None = None
    """The voice directory, if that is the only argument."""
    notices: Sequence[str] = ()

    @cached_property
    def paths(self) -> list[Path]:
        return sorted(self.argument_paths)

    def check_weights(self, options: Options) -> None:
        if options.weight and len(options.weight) != len(self.sources):
            raise OptionError(
                t"{'weight':option} needs one number for each source, in order: "
                t"{len(self.sources)} here, not {len(options.weight)}.",
                "weight",
                options.weight,
            )

    def list_files(self) -> list[Path]:
        """Return the source files, and the settings files whether or not they exist."""
        directories = filter(is_voice_directory, self.paths)
        settings_files = [path / name for path in directories for name in SETTINGS_FILE_NAMES]
        return [*source.list_files() for source in self.sources] + settings_files


def resolve_config(arguments: Sequence[SourcePath], options: Options) -> VoiceConfig:
    """Return the configuration of the voice that `arguments` name, or of the default voice."""
    if not arguments:
        arguments = [Path() if is_voice_directory(Path()) else get_sample_directory()]
    voices = [_resolve_argument(argument, options) for argument in arguments]
    # A shell pattern also matches the exports that were saved beside the sources.
    file_paths = [*voice.paths for voice in voices if len(voices) > 1]
    exports = {path for path in file_paths if is_own_export(path)}
    source_directories = {path.parent for path in file_paths if path not in exports}
    exports = {path for path in exports if path.parent in source_directories}
    notices = [
        f"Skipped {format_name(path.name, options)}: fast-markov exported it."
        for path in sorted(exports)
    ]
    voices = _select_parts([v for v in voices if exports.isdisjoint(v.paths)], options)
    config = voices[0] if len(voices) == 1 else _merge_configs(voices, options)
    return replace(config, notices=notices)


def _merge_configs(voices: Sequence[VoiceConfig], options: Options) -> VoiceConfig:
    settings = merge_settings(
        [replace(voice.settings, options=voice.file_options) for voice in voices],
        get_set_options(options),
    )
    byline = join_bylines(voice.file_options.byline or "" for voice in voices)
    has_weights = any(voice.file_options.weight for voice in voices)
    weight = tuple(
        [*scale_weights(v.file_options.weight, len(v.sources)) for v in voices if has_weights]
    )
    file_options = resolve_options(settings.options, {"byline": byline, "weight": weight})
    return VoiceConfig(
        " & ".join(voice.name for voice in voices),
        [*voice.sources for voice in voices],
        replace(settings, options=resolve_options(file_options, options)),
        file_options,
        [*voice.argument_paths for voice in voices],
    )


def hash_file(path: Path, algorithm: str | Callable[[], Any] = "sha256") -> str:
    """Return the digest of the file, or "" if it is unreadable, which its reader reports."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, algorithm).hexdigest()
    except OSError:
        return ""


def _resolve_argument(argument: SourcePath, options: Options) -> VoiceConfig:
    text = os.fspath(argument)
    if not text.strip() or "\0" in text:
        raise SourceError(f"The source {text!r} is not a path. Name a file or a directory.", text)
    path = None if text == STANDARD_INPUT else expand_user(text)
    directory = path if path and is_voice_directory(path) else None
    settings = read_settings(directory) if directory else Settings()
    if path is None:
        name = "standard input"
    elif directory and _is_sample(directory):
        name = SAMPLE_NAME
    else:
        absolute_path = Path(os.path.abspath(path))  # noqa: PTH100
        name = format_name(absolute_path.name, resolve_options(settings.options, options))
    source_paths = [path]
    if directory:
        has_input = (directory / "input").exists() or not settings.sources
        source_paths = [*[directory / "input"] * has_input, *settings.sources]
    # The caller's speaker or column overrides every one in voice.toml.
    overridden = {
        "source_speaker": options.speaker or options.all_speakers,
        "source_column": options.column,
    }
    file_options = resolve_options(settings.options, {k: () for k in overridden if overridden[k]})
    settings = replace(settings, options=resolve_options(file_options, options))
    sources = _apply_source_options([Source(p, settings) for p in source_paths], file_options)
    paths = [path.resolve()] if path else []
    return VoiceConfig(name, sources, settings, file_options, paths, directory)


def _is_sample(directory: Path) -> bool:
    """A clone of the repository has its own copy of the installed sample's files."""
    sample = get_sample_directory()
    with suppress(OSError):
        return directory.samefile(sample) or (
            not (directory / "voice.toml").exists()
            and all(filecmp.cmp(directory / name, sample / name) for name in ("input", "byline"))
        )
    return False


def _select_parts(voices: Sequence[VoiceConfig], options: Options) -> list[VoiceConfig]:
    """Apply the caller's speaker and column to each source, and derive the default bylines."""
    sources = iter(_apply_source_options([*voice.sources for voice in voices], options))
    result = []
    for voice in voices:
        own_sources = list(islice(sources, len(voice.sources)))
        default = Options(byline=_get_default_byline(own_sources, voice))
        settings = replace(voice.settings, options=resolve_options(default, voice.settings.options))
        file_options = resolve_options(default, voice.file_options)
        result.append(
            replace(voice, sources=own_sources, settings=settings, file_options=file_options)
        )
    return result


def _get_default_byline(sources: Sequence[Source], voice: VoiceConfig) -> str:
    if not (path := voice.directory or sources[0].path):
        return voice.name
    path = Path(os.path.abspath(path))  # noqa: PTH100
    return join_bylines(format_byline(path, source.settings.options) for source in sources)


def _apply_source_options(sources: list[Source], options: Options) -> list[Source]:
    """Return `sources` with their elements of `source_speaker` and `source_column`."""
    for name in ("speaker", "column"):
        option, values = f"source_{name}", getattr(options, f"source_{name}")
        if values and len(values) != len(sources):
            raise OptionError(
                t'{option:option} needs one name or "" for each source, in order: '
                t"{len(sources)} here, not {len(values)}.",
                option,
                values,
            )
        for index, value in enumerate(values):
            if value:
                is_all_speakers = (name, value) == ("speaker", ALL_SPEAKERS)
                change = {"all_speakers": True} if is_all_speakers else {name: value}
                path, settings = sources[index].path, sources[index].settings
                changed = resolve_options(settings.options, change)
                sources[index] = Source(path, replace(settings, options=changed))
    return sources


def scale_weights(weights: Sequence[float], source_count: int) -> list[float]:
    """Return a voice's `weights` with a mean of 1, so that voices are comparable."""
    weights = weights or (1,) * source_count
    return [weight / sum(weights) * len(weights) for weight in weights]

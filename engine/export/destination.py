"""The overwrite policy: which paths an export may be written to."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.common.atomic_write import encode_text, is_stream, wrap_write_errors, write_atomically
from engine.common.errors import VoiceError, WriteError
from engine.common.provenance import is_own_export, is_unmodified_export, log_export
from engine.config.settings import SETTINGS_FILE_NAMES, is_voice_directory, read_settings
from engine.storage.repository import DATABASE_NAME

type SourcePredicate = Callable[[Path], bool]

_SQLITE_HEADER = b"SQLite format 3\0"
_JOURNAL_SUFFIX = re.compile(r"-(journal|wal|shm)$")


def check_destination(path: Path, is_source: SourcePredicate, *, force: bool = False) -> None:
    """Check that an export may be written to `path`.

    Args:
        path: The destination file.
        is_source: Tells whether a path is a file of the exported voice: `Voice.uses_file`.
        force: Allow replacing a file other than an unmodified export.

    Raises:
        WriteError: `path` is a source or a database, or is the user's file and `force` is false.
    """
    with wrap_write_errors(path):
        # The link and its target are both checked, because either name can belong to a voice.
        aliases = {Path(os.path.realpath(path.parent), path.name), Path(os.path.realpath(path))}
        if any(map(_is_database, aliases)):
            raise WriteError(f"{path} is a database file, which an export never replaces.", path)
        if is_source(path) or any(map(_is_voice_file, aliases)):
            raise WriteError(
                f"{path} is a source or settings file of a voice, which an export never writes. "
                "Choose another path.",
                path,
            )
        if force or is_stream(path) or not path.exists() or not path.stat().st_size:
            return
    if not is_unmodified_export(path):
        cause = "was edited" if is_own_export(path) else "is not an unmodified fast-markov export"
        raise WriteError(
            t"{path} already exists and {cause}. Choose another path, "
            t"or use {'force':option} to replace it.",
            path,
        )


def write_export(
    path: Path, content: str | bytes, is_source: SourcePredicate, *, force: bool = False
) -> Path:
    """Write `content` atomically if `check_destination` allows it, and record it as an export.

    Returns:
        The absolute path.

    Raises:
        WriteError: The destination is refused, or the write failed. No file has changed.
    """
    check_destination(path, is_source, force=force)
    try:
        log_export(encode_text(content))
    except OSError as error:
        # An unrecorded file in a source directory would be read as the author's text.
        if not is_stream(path):
            raise WriteError(
                f"Cannot write {path}, because the export log in the data directory is not "
                f"writable: {error.strerror}. Free some space, or set FAST_MARKOV_HOME.",
                path,
            ) from error
    return write_atomically(path, content)


def record_export(content: str | bytes) -> None:
    """Record `content` as an export that the caller writes, if the data directory is writable."""
    with suppress(OSError):
        log_export(encode_text(content))


def _is_database(path: Path) -> bool:
    database_path = path.parent / _JOURNAL_SUFFIX.sub("", path.name)
    if database_path.name.casefold() == DATABASE_NAME:
        return True
    for candidate in {path, database_path}:
        if candidate.is_file():
            with candidate.open("rb") as file:
                if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                    return True
    return False


def _is_voice_file(path: Path) -> bool:
    """Return whether `path` belongs to a voice directory above it, or would create one."""
    name = path.name.casefold()
    if name in ("input", "voice.toml"):
        return True
    if name in SETTINGS_FILE_NAMES and is_voice_directory(path.parent):
        return True
    for directory in filter(is_voice_directory, path.parents):
        with suppress(VoiceError):
            for source in map(Path.resolve, read_settings(directory).sources):
                is_member = source in path.parents and path.is_file() and not is_own_export(path)
                if source == path or is_member:
                    return True
    return False

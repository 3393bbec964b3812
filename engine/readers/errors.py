"""Per-file read errors, and their conversion to a `SourceError` that names the source."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.common.errors import Message, SourceError, VoiceError

_MAX_LISTED_NAMES = 40


class ReadError(VoiceError):
    """A file yields no prose. The message follows "NAME: " and has no final period."""


def format_names(names: Collection[str], template: str = '"{}"') -> str:
    """Return `names` as a comma-separated list, truncated to `_MAX_LISTED_NAMES`."""
    listed = ", ".join(map(template.format, list(names)[:_MAX_LISTED_NAMES]))
    omitted_count = len(names) - _MAX_LISTED_NAMES
    return f"{listed} and {omitted_count:,} more" if omitted_count > 0 else listed


def describe_error(error: ReadError | OSError) -> Message:
    """Return the cause of `error` and a remedy."""
    if isinstance(error, ReadError):
        return error.message
    if isinstance(error, FileNotFoundError):
        return "there is no such file or directory. Check the path"
    return f"{(error.strerror or str(error)).lower()}. Check the path and its permissions"


@contextmanager
def wrap_read_errors(source: str | Path) -> Iterator[None]:
    """Convert `ReadError` and `OSError` to a `SourceError` for `source`."""
    try:
        yield
    except (ReadError, OSError) as error:
        raise SourceError(t"Cannot read {source}: {describe_error(error)}.", source) from error
